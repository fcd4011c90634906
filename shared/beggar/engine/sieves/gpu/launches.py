"""What passes between the host and a GPU's driver.

A driver is a module that runs in the GPU's own process, and has two functions:

    adapters() -> list[Adapter]
    play(number, deck, keys, launches, room) -> list[Report]

`play` submits the launches one by one to the adapter of that number, and waits for them without spinning.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

REPORT_HEADER = 2  # words before the offsets: the games finished, and the games passed


class Adapter(NamedTuple):
    """A GPU, as its driver lists it."""

    name: str
    width: int  # about how many games it plays at once
    is_nvidia: bool
    is_software: bool = False


class Launch(NamedTuple):
    """One short run of a kernel. A game passes if it lays `least_cards` while undecided."""

    first_seed: int  # within its block
    seeds: int
    least_cards: int


class Report(NamedTuple):
    """What a launch wrote. If more games passed than there was room for, some offsets are missing."""

    finished: int
    passed: int
    offsets: NDArray[np.uint32]

    @classmethod
    def of(cls, words: NDArray[np.uint32]) -> "Report":
        finished, passed = words[:REPORT_HEADER].tolist()
        return cls(finished, passed, words[REPORT_HEADER : REPORT_HEADER + passed].copy())
