"""An exhaustive search of a small deck: its finds, its distinct cycles and its longest games."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from beggar.engine.exact.dealing import as_debts
from beggar.engine.exact.study import check_exhaustible, distinct_rows
from beggar.engine.search import exhaustive
from beggar.engine.search.crew import Crew
from beggar.engine.search.wanted import Wanted
from beggar.game import reference
from beggar.game.cards import read_deal, write_deal
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.text import counted
from beggar_client.study.checkpoints import checkpoints
from beggar_client.study.describe import cycle_line, measures_line
from beggar_client.study.journal import Bookmark, Fields, Journal

_OF_OTHER_COMMANDS = {"seed", "relative_of", "even_deals"}  # fields of lines that may share a census's file


def _as_row(game: Fields) -> bytes:
    return as_debts("".join(read_deal(game["deal"]))).tobytes()


class _Counted(NamedTuple):
    """The census of the first `searched` deals. It is replaced whole, so a stop never finds it half done."""

    searched: int
    finds: int
    cycles: dict[str, tuple[int, str]]  # by name: how many deals run into it, and the first
    longest: exhaustive.PlayedRows


class Census:
    """A search of every deal. It resumes the same one in a journal, unless finds have gone from the file."""

    def __init__(self, setup: Setup, wanted: Wanted, journal: Journal | None, crew: Crew) -> None:
        check_exhaustible(setup, crew.most_deals)
        self._setup, self._wanted, self._journal, self.crew = setup, wanted, journal, crew
        self._game = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.name}
        self._search = self._game | {
            "exhaustive": True,
            "min_cards": wanted.cards,
            "min_tricks": wanted.tricks,
        }
        self.size = setup.deck.distinct_deals
        self._so_far = _Counted(0, 0, {}, exhaustive.PlayedRows.of(setup, ()))
        if journal:
            for game in journal.games():
                journal.skip(game)
            if (saved := journal.resume(self._search, 0)) and saved.census:
                with suppress(ValueError, LookupError, TypeError, AttributeError):  # edited by hand
                    self._take_up(saved, saved.census)
        self.resumed = self.searched

    @property
    def searched(self) -> int:
        return self._so_far.searched

    def _take_up(self, saved: Bookmark, census: Fields) -> None:
        if 0 <= saved.searched <= self.size and sum(1 for _ in self.written(saved.searched)) >= saved.finds:
            cycles = {name: (int(deals), str(first)) for name, (deals, first) in census["cycles"].items()}
            longest = exhaustive.PlayedRows.of(self._setup, map(read_deal, census["longest"]))
            self._so_far = _Counted(saved.searched, saved.finds, cycles, longest)

    def written(self, deals: int) -> Iterator[Fields]:
        """The finds that its file holds among the first `deals`, which come in the order of their cards."""
        end = distinct_rows(self._setup.deck, deals, 1).tobytes() if deals < self.size else b"\xff"
        for game in self._journal.games() if self._journal else ():
            is_ours = self._game.items() <= game.items() and not game.keys() & _OF_OTHER_COMMANDS
            is_long = game["cards"] >= self._wanted.cards and game["tricks"] >= self._wanted.tricks
            if is_ours and (is_long or not game["winner"]) and _as_row(game) < end:
                yield game

    def _save(self) -> None:
        searched, finds, cycles, longest = self._so_far
        if self._journal and searched > self.resumed:
            census = {
                "cycles": cycles,
                "longest": [write_deal(game.deal) for game in longest.games(self._setup)],
            }
            self._journal.note_progress(self._search, Bookmark(0, searched, finds, census=census))

    def run(self) -> Generator[list[Game], None, None]:
        """Yield the new finds of each step, which may be none."""
        steps = exhaustive.steps(self._setup, self._wanted, self.crew, self.searched, self._so_far.longest)
        with checkpoints(self._save) as checkpoint, closing(steps):
            for step in steps:
                finds, cycles = step.finds.games(self._setup), self._so_far.cycles
                if loops := [game for game in finds if game.is_loop]:
                    cycles = dict(cycles)
                for game in loops:
                    deals, first = cycles.get(game.family, (0, write_deal(game.deal)))
                    cycles[game.family] = deals + 1, first
                if self._journal:
                    for game in finds:
                        self._journal.add(game.as_json())
                self._so_far = _Counted(step.searched, self._so_far.finds + len(finds), cycles, step.longest)
                checkpoint()
                yield finds

    def as_json(self) -> Fields:
        searched, _, cycles, longest = self._so_far
        games = [game.as_json() for game in longest.games(self._setup)]
        return {
            "cycles": len(cycles),
            "longest": games,
            "deals": str(searched),
            "complete": searched == self.size,
        }

    def lines(self) -> Iterator[str]:
        searched, _, cycles, longest = self._so_far
        played = f"all {searched:,}" if searched == self.size else f"{searched:,} of {self.size:,}"
        loops = counted(sum(deals for deals, _ in cycles.values()), "loop")
        yield f"Played {played} deals: " + (
            f"{loops}, on {counted(len(cycles), 'distinct cycle')}." if cycles else "none loops."
        )
        if cycles:
            yield "The length of each cycle, and one deal that runs into it:"
        for deals, first in sorted(cycles.values(), key=lambda cycle: -cycle[0]):
            yield cycle_line(
                reference.play(read_deal(first), self._setup.rules), f"of {counted(deals, 'deal')}"
            )
        yield "The longest games that end:"
        yield from map(measures_line, longest.games(self._setup))
