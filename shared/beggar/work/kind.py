"""What makes a kind of work: how its seeds become deals, how it is searched, and how a result is checked."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from beggar.engine.loops.cycles import Cycle
from beggar.engine.search.walker import Walker
from beggar.game.cards import Deal
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.protocol.messages import Code, Relative, Result, Unit

if TYPE_CHECKING:
    from beggar.engine.search.searcher import Searcher

UnitFinds = tuple[tuple[int, int, bool], ...]  # offset, cards, and whether it is a loop; by rising offset
FinishedGame = tuple[int, int, str]  # cards, offset, and the deal if it is a relative of that seed's


@dataclass(frozen=True)
class Verdict:
    """What replaying a result proved."""

    searched: int = 0
    found: dict[int, int | None] = field(default_factory=dict)  # cards by offset in the unit; None for a loop
    games: list[Game] = field(default_factory=list)  # those that may be listed, one for each family
    loops: dict[Deal, int | None] = field(default_factory=dict)  # each with its seed, if it has one
    fault: tuple[Code, str] | None = None  # with the reason
    cycles: list[Cycle] = field(default_factory=list)  # for a loop hunt to breed from


class FaultError(Exception):
    """A result claims something false, or breaks a rule of the protocol."""

    def __init__(self, code: Code, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class UnitWalker(Walker, Protocol):
    """A unit's `Walker`. Its `search` gives just what the searcher's does, in little more time."""

    def relatives(self, searched: int) -> tuple[Relative, ...]:
        """The best from the unit's first `searched` seeds, a number that never falls."""


class WorkKind(Protocol):
    """A kind imports its engine only when it is used, so that a client can connect while that loads."""

    deal_function: str  # its tag, in a unit and in a campaign
    counts: str  # what its sizes and speeds are numbers of, in the plural
    most_relatives: int  # in a result

    def title(self, setup: Setup) -> str:
        """A campaign of this kind, in words."""

    def check_unit(self, unit: Unit) -> None:
        """Raise InputError if the fields that are this kind's own make no sense."""

    def searcher(self, unit: Unit) -> "Searcher":
        """The fastest engine for this unit that has passed its self-test."""

    def walker(self, unit: Unit, finds: UnitFinds, relatives: tuple[Relative, ...]) -> UnitWalker | None:
        """One that carries on from these finds and relatives; None if the unit has no families to walk."""

    def finished_games(self, finds: UnitFinds, relatives: tuple[Relative, ...]) -> set[FinishedGame]:
        """The games that end among what a unit has given, which its volunteer may like to see."""

    def summary(self, result: Result) -> str:
        """What a credited result held, in words for its volunteer."""

    def check(self, unit: Unit, result: Result, least_listed: int) -> Verdict:
        """Replay a well-formed result, and raise FaultError if any claim in it is false.

        Games of under `least_listed` cards cannot reach the scoreboard, and may be left out of the verdict.
        """
