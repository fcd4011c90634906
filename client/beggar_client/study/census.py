"""An exhaustive search of a small deck: its finds, its distinct cycles and its longest games."""

from collections import Counter
from collections.abc import Generator, Iterator

from beggar.engine.search import exhaustive
from beggar.engine.search.wanted import Wanted
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.game.trace import cycle_name
from beggar.text import counted
from beggar_client.study.describe import cycle_line, measures_line
from beggar_client.study.journal import Fields, Journal


class Census:
    def __init__(self, setup: Setup, wanted: Wanted, journal: Journal | None) -> None:
        self._setup, self._wanted, self._journal = setup, wanted, journal
        self.size, self.searched = setup.deck.distinct_deals, 0
        self._loops = Counter[str]()  # by the name of their cycle
        self._first_loops: dict[str, Game] = {}
        self._longest: list[Game] = []
        if journal:
            for game in journal.games():
                journal.skip(game)

    def run(self, cores: int) -> Generator[list[Game], None, None]:
        """Yield the new finds of each step, which may be none."""
        for step in exhaustive.steps(self._setup, self._wanted, cores):
            self.searched, finds = step.searched, step.finds.games(self._setup)
            for game in finds:
                if self._journal:
                    self._journal.add(game.as_json())
                if game.is_loop:
                    self._loops[name := cycle_name(game)] += 1
                    self._first_loops.setdefault(name, game)
            yield finds
        self._longest = step.longest.games(self._setup)

    def as_json(self) -> Fields:
        longest = [game.as_json() for game in self._longest]
        return {"cycles": len(self._loops), "longest": longest, "deals": str(self.searched)}

    def lines(self) -> Iterator[str]:
        loops, cycles = counted(self._loops.total(), "loop"), counted(len(self._loops), "distinct cycle")
        yield f"Played all {self.searched:,} deals: " + (
            f"{loops}, on {cycles}." if self._loops else "none loops."
        )
        if self._loops:
            yield "The length of each cycle, and one deal that runs into it:"
        for name, deals in self._loops.most_common():
            yield cycle_line(self._first_loops[name], f"of {counted(deals, 'deal')}")
        yield "The longest games that end:"
        yield from map(measures_line, self._longest)
