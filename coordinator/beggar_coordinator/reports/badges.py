"""Badges, and the next ones to come. They are worked out from what a volunteer has done, and never stored."""

from collections.abc import Iterator

from beggar.game import records
from beggar.game.tail import STANDARD_TAIL
from beggar.text import short_number
from beggar.work.random_deals.walk_threshold import walk_gain
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.store.achievements import Achievements, Speed

_WALKED_FROM = 2300  # cards: about where a processor's walk settles
# A client announces each name once, so these never change.
_FOR_CREDIT = {10**power: f"{short_number(10**power).replace('.0', '')} credit" for power in range(9, 24)}
_FOR_PASSING = {each.cards: f"Passed {each.finder} ({each.cards:,} cards)" for each in records.RECORDS}
_FOR_A_LOOP = "Built a loop"


def seconds_to_pass(cards: int, deals_per_second: float) -> float:
    """The expected wait for a longer standard game, with families walked, as `beggar bench` works it out."""
    return 1 / (STANDARD_TAIL.share(cards + 1) * walk_gain(_WALKED_FROM, cards + 1) * deals_per_second)


def held(done: Achievements) -> list[Json]:
    return [
        *({"name": name, "kind": "credit"} for goal, name in _FOR_CREDIT.items() if done.credit >= goal),
        *([{"name": _FOR_A_LOOP, "kind": "loop"}] if done.has_built_loop else []),
        *({"name": name, "kind": "record"} for cards, name in _FOR_PASSING.items() if done.longest > cards),
    ]


def coming(done: Achievements, speed: Speed) -> Iterator[Json]:
    """The next for credit and the next for a record, each with the seconds of work that it should take."""
    if goal := next((each for each in _FOR_CREDIT if each > done.credit), None):
        seconds = (goal - done.credit) / speed.credit if speed.credit else None
        yield {"name": _FOR_CREDIT[goal], "kind": "credit", "seconds": seconds, "credit": str(goal)}
    if cards := next((each for each in _FOR_PASSING if each >= done.longest), None):
        seconds = seconds_to_pass(cards, speed.standard_deals) if speed.standard_deals else None
        yield {"name": _FOR_PASSING[cards], "kind": "record", "seconds": seconds}
