"""What a sieve's module gives to the table of engines, `search/engines.py`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from beggar.engine.exact.dealing import Numbers
from beggar.errors import BeggarError
from beggar.game.rules import Setup

Sift = Callable[[int, int, int], Numbers]
"""From a start, a count and a threshold to rising offsets, which include every loop and every game of
`threshold` cards or more. The range lies within one block of seeds."""


class Sieve(NamedTuple):
    """A sieve that is ready to play one setup on one device."""

    name: str  # a GPU's is its maker's name for it
    sift: Sift
    most_seeds: int  # in one call
    width: int  # the games that it plays at once
    release: Callable[[], None] = lambda: None  # frees the device until the sieve is next used


Opener = Callable[[], Sieve]


class NoDeviceError(BeggarError):
    """This machine has nothing that the sieve can run on. Its text is the reason."""


class BusyError(BeggarError):
    """Another program wants the device, so the sieve takes no seeds for a while."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"another program wants it; try again in {seconds:.0f} s")
        self.seconds = seconds


class SieveModule(Protocol):
    PLAYS: str  # the setups that it fits, in words

    def fits(self, setup: Setup) -> bool: ...

    def openers(self, setup: Setup) -> Sequence[Opener]:
        """One for each GPU, or for each way to use a core, fastest first. With none, raise NoDeviceError."""
