"""Telling the published families from the project's own, in SQL."""

from functools import cache

from beggar.game import records, reference
from beggar.game.cards import read_deal
from beggar_coordinator.store import names


@cache
def _publishers(are_loops: bool) -> dict[str, str]:
    """Who published each family."""
    published = (each for each in records.PUBLISHED if (each in records.LOOPS) == are_loops)
    played = (reference.play(read_deal(each.deal)) for each in published)
    return {game.family: records.publisher_of(game) or "" for game in played}


def by(publisher: str, are_loops: bool) -> str:
    """SQL for whether a row's family was published by someone whose name holds `publisher`."""
    part = names.searchable(publisher)
    families = (family for family, name in _publishers(are_loops).items() if part in names.searchable(name))
    listed = ", ".join(f"'{family}'" for family in families)  # they hold only cards and slashes
    return f"family IN ({listed})"


def condition(are_loops: bool) -> str:
    """SQL for whether a row is published. A deal of more than two hands is its finder's, whatever its end."""
    return f"({by('', are_loops)} AND campaign IN (SELECT id FROM campaigns WHERE players = 2))"
