"""A unit in this client's hands, from its lease to its receipt."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from beggar.protocol.messages import MAX_CANDIDATES, MAX_REPLAY_CARDS, Relative, Result, Unit
from beggar.work.kind import UnitFinds


class Progress(NamedTuple):
    """How far a unit has been searched. It is replaced whole, so its parts are never out of step."""

    searched: int = 0
    finds: UnitFinds = ()
    relatives: tuple[Relative, ...] = ()  # the best so far

    def within_limits(self) -> "Progress":
        """The longest first part that one result may hold. If that is not all, it has no relatives."""
        cards_in_all = 0
        for number, (offset, cards, _) in enumerate(self.finds):
            cards_in_all += cards
            if number == MAX_CANDIDATES or cards_in_all > MAX_REPLAY_CARDS:
                return Progress(offset, self.finds[:number])
        return self


@dataclass(eq=False)
class HeldUnit:
    unit: Unit
    progress: Progress = field(default_factory=Progress)
    result: Result | None = None
    received: float = field(default_factory=time.time)

    @property
    def is_overdue(self) -> bool:
        """Whether its lease has run out, so that its seeds may have gone to someone else."""
        return time.time() > self.received + self.unit.seconds

    @property
    def left(self) -> int:
        return self.unit.count - self.progress.searched

    def progress_with(self, searched: int, new: UnitFinds) -> Progress:
        """The progress after some more seeds, less the finds that the rising threshold has passed."""
        least = self.unit.threshold_for(searched)
        finds = (
            (offset, cards, is_loop)
            for offset, cards, is_loop in self.progress.finds + new
            if is_loop or cards >= least
        )
        return Progress(searched, tuple(finds)).within_limits()

    def as_result(self) -> Result:
        searched, finds, relatives = self.progress
        return Result(
            unit=self.unit.id,
            machine=self.unit.machine,
            start=self.unit.start,
            count=searched,
            candidates=tuple((offset, cards) for offset, cards, is_loop in finds if not is_loop),
            loops=tuple((offset, cards) for offset, cards, is_loop in finds if is_loop),
            relatives=relatives,
        )
