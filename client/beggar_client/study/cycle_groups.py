"""A hunt's even cycles, in groups that differ only in which court card is where."""

from collections.abc import Iterator

from beggar.engine.loops.explaining import pattern_of
from beggar.engine.loops.hunt import EvenCycle
from beggar.game.cards import write_deal
from beggar.text import counted
from beggar_client.study.describe import cycle_line
from beggar_client.study.journal import Fields


class CycleGroups:
    """Groups are numbered from 1, in the order found."""

    def __init__(self) -> None:
        self._groups: dict[str, list[EvenCycle]] = {}  # by pattern
        self._patterns: dict[EvenCycle, str] = {}

    def add(self, find: EvenCycle) -> Fields:
        """Return the find as JSON, with its group's `pattern`."""
        pattern = self._patterns[find] = pattern_of(find.game)
        self._groups.setdefault(pattern, []).append(find)
        return self._fields(find)

    def _fields(self, find: EvenCycle) -> Fields:
        return find.as_json() | {"pattern": self._patterns[find]}

    def line(self, find: EvenCycle) -> str:
        group = list(self._groups).index(self._patterns[find]) + 1
        source = "not among the published loops that we list"
        if find.published:
            source = f"{'its cycle ' if len(find.game.deal) > 2 else ''}published by {find.published}"
        deals = f"{'' if find.complete else 'at least '}{counted(find.even_deals, 'even deal')}"
        return cycle_line(find.game, f"group {group}, {deals}, {source}")

    def _summaries(self) -> Iterator[Fields]:
        for pattern, finds in self._groups.items():
            tricks = sorted({find.game.cycle_tricks for find in finds})
            longest = max(finds, key=lambda find: find.game.cycle_tricks).game
            yield {
                "pattern": pattern,
                "cycles": len(finds),
                "cycle_tricks": tricks,
                "deal": write_deal(longest.deal),
            }

    def lines(self) -> Iterator[str]:
        if self._groups:
            yield "The cycles of a group differ only in which court card is where:"
        for number, group in enumerate(self._summaries(), start=1):
            tricks = ", ".join(map(str, group["cycle_tricks"]))
            yield f"{number:>6}  {group['deal']}  {counted(group['cycles'], 'cycle')}, of {tricks} tricks"

    def as_json(self) -> Fields:
        return {"games": list(map(self._fields, self._patterns)), "groups": list(self._summaries())}
