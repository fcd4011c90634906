"""A find in words, which the log, the feed and a notice share."""

from collections.abc import Iterator
from urllib.parse import urlencode

from beggar.game import records
from beggar.game.cards import write_deal
from beggar.game.rules import Setup
from beggar.text import counted, public_name
from beggar_coordinator.reports.figures import setup_of
from beggar_coordinator.store.finds import Kind, NotableFind


def _source(find: NotableFind) -> str:
    if find.volunteer:
        return f"found by {public_name(find.name, find.volunteer)}"
    return f"submitted by {find.name} (name unverified)" if find.name else "submitted with no name"


def headline(find: NotableFind) -> str:
    """It names any setup but the standard one, as their lengths do not compare."""
    game, setup = find.game, setup_of(find.game)
    if find.kind == Kind.LOOP:
        published = "A published loop" if len(game.deal) == 2 else "A way into a published loop"
        what = published if records.publisher_of(game) else "A new loop"
        length = f"a cycle of {counted(game.cycle_cards, 'card')} in {counted(game.cycle_tricks, 'trick')}"
    else:
        best = "A new project best" if setup == Setup() else "A campaign's new best"
        what = "A new world record" if find.kind == Kind.RECORD else best
        length = counted(game.cards, "card")
    return f"{what}: {length}{'' if setup == Setup() else f' ({setup})'}, {_source(find)}"


def details(find: NotableFind) -> Iterator[str]:
    yield f'The deal is "{write_deal(find.game.deal)}".'
    if text := records.publication_text(find.game):
        yield text
    if find.kind == Kind.RECORD:
        yield records.WHERE_TO_REPORT


def replay_link(find: NotableFind) -> str:
    """Relative to the site."""
    return "?" + urlencode({"view": "game", "rules": find.game.rules, "deal": write_deal(find.game.deal)})
