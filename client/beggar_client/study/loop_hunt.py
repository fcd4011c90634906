"""A hunt for loops with no coordinator: when it stops, what it keeps on disk, and what it reports."""

import json
import secrets
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from beggar import __version__
from beggar.engine.loops.hunt import EvenCycle
from beggar.engine.loops.knockout_hunt import new_hunt
from beggar.engine.search.crew import Crew
from beggar.errors import BeggarError
from beggar.files import write_whole
from beggar.game.cards import Deal, write_deal
from beggar.game.rules import CLASSIC, Setup
from beggar.text import counted, short_number
from beggar_client.study.cycle_groups import CycleGroups
from beggar_client.study.journal import Fields, Journal

_CHECKPOINT_SECONDS = 30.0


class LoopHunt:
    """A lone hunt. It resumes its output file's latest of the same setup, starts and any stated seed."""

    def __init__(self, setup: Setup, starts: Sequence[Deal], seed: int | None, output: Path | None) -> None:
        self.journal = Journal(output) if output else None
        self._state_file = output and output.with_name(f"{output.name}.hunts")
        self.setup, game = setup, {"rules": setup.rules, "players": setup.players, "deck": setup.deck.name}
        self._subject: Fields = game | {"from": list(map(write_deal, starts))}
        self._other_hunts: list[Fields] = []
        self.groups, self._begun_by = CycleGroups(), __version__
        self.hunt = new_hunt(setup, secrets.randbelow(10**9) if seed is None else seed, starts)
        self.hunt.compile()
        if self._state_file and self._state_file.exists():
            try:
                self._resume(json.loads(self._state_file.read_bytes())["hunts"], seed)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                self.close()
                raise BeggarError(
                    f"{self._state_file} is damaged: delete it to hunt from the start"
                ) from None
        if self.journal:
            for game in self.journal.games():
                self.journal.skip(game)
        self.resumed_rounds, self._resumed_mutants, self.seconds = self.hunt.rounds, self.hunt.mutants, 0.0

    def _resume(self, hunts: list[Fields], seed: int | None) -> None:
        for saved in reversed(hunts):
            subject = {"rules": CLASSIC, "players": 2} | saved  # 0.2.0 had no others, and noted neither
            if self._subject.items() <= subject.items() and seed in (None, int(saved["seed"])):
                self.hunt.seed = int(saved["seed"])
                self.hunt.restore(saved)
                self._begun_by = saved.get("begun_by", "0.2.0")  # which noted no version
                hunts.remove(saved)
                break
        self._other_hunts = hunts

    def _checkpoint(self) -> None:
        if self._state_file:
            ours = (
                self._subject | {"seed": str(self.hunt.seed), "begun_by": self._begun_by} | self.hunt.saved()
            )
            hunts = {"format": 1, "hunts": [*self._other_hunts, ours]}
            write_whole(self._state_file, json.dumps(hunts, separators=(",", ":")).encode())

    def _written(self, finds: list[EvenCycle]) -> list[EvenCycle]:
        for find in finds:
            fields = self.groups.add(find)
            if self.journal:
                self.journal.add(fields)
        return finds

    def run(self, crew: Crew, seconds: float, rounds: float) -> Generator[list[EvenCycle], None, None]:
        """Yield the finds from before a stop, and then each round's, for `seconds` or up to round `rounds`.

        A round that is cut short by an exception leaves the last checkpoint as it was.
        """
        began = checkpointed = time.perf_counter()
        try:
            yield self._written(list(self.hunt.even))
            with closing(self.hunt.run(crew)) as played:
                while self.seconds < seconds and self.hunt.rounds < rounds:
                    finds = self._written(next(played))
                    self.seconds = time.perf_counter() - began
                    if time.perf_counter() - checkpointed > _CHECKPOINT_SECONDS:
                        self._checkpoint()
                        checkpointed = time.perf_counter()
                    yield finds
        except GeneratorExit:  # the reader has stopped between rounds
            pass
        self._checkpoint()

    def close(self) -> None:
        if self.journal:
            self.journal.close()

    def progress_text(self) -> str:
        hunt = self.hunt
        speed = (hunt.mutants - self._resumed_mutants) / self.seconds if self.seconds else 0
        pace = f", {short_number(speed)} mutants a second" if speed else ""
        return (
            f"Round {hunt.rounds:,}{pace}: {counted(len(hunt.full), 'full cycle')}, {len(hunt.even):,} even"
        )

    def closing_lines(self) -> list[str]:
        lines = [*self.groups.lines(), f"{self.progress_text()}."]
        if self._begun_by != __version__:
            lines.append(f"Beggar {self._begun_by} began this hunt, so a fresh one may find other cycles.")
        if longest := max(self.hunt.even, key=lambda find: find.game.cycle_tricks, default=None):
            tricks = counted(longest.game.cycle_tricks, "trick")
            lines.append(f"The longest even cycle has {tricks}: {write_deal(longest.game.deal)}")
        elif (nearest := self.hunt.example()) and nearest.unevenness:
            miss = counted(nearest.unevenness, "card")
            lines.append(f"The nearest misses an even deal by {miss}: {nearest.name}")
        return lines

    def as_json(self) -> Fields:
        hunt, example = self.hunt, self.hunt.example()
        return {
            **self.groups.as_json(),
            "full_cycles": len(hunt.full),
            "example": example and example.name,
            "unevenness": example and example.unevenness,
            **self._subject,
            "seed": str(hunt.seed),
            "rounds": hunt.rounds,
            "begun_by": self._begun_by,
            "mutants": str(hunt.mutants),
            "seconds": self.seconds,
        }
