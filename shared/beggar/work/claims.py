"""The rules that the candidates and loops of any result must keep, whatever its kind of work."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from beggar.protocol.messages import (
    EARLY_STEP,
    MAX_CANDIDATES,
    MAX_REPLAY_CARDS,
    Candidates,
    Code,
    Result,
    Unit,
)
from beggar.work.kind import FaultError


def as_columns(claims: Candidates) -> NDArray[np.int64]:
    """A row of offsets and a row of cards."""
    return np.fromiter(chain.from_iterable(claims), np.int64, 2 * len(claims)).reshape(-1, 2).T


def check_form(unit: Unit, result: Result) -> None:
    """Raise FaultError unless the result is well formed. This plays no game."""
    candidates, loops = as_columns(result.candidates), as_columns(result.loops)
    if result.start != unit.start or result.count > unit.count:
        raise FaultError(Code.WRONG_RANGE, "the range searched is not the unit's, or the first part of it")
    lengths = np.concatenate((candidates[1], loops[1]))
    if lengths.size > MAX_CANDIDATES or lengths.sum() > MAX_REPLAY_CARDS:
        limits = f"{MAX_CANDIDATES:,} games of {MAX_REPLAY_CARDS:,} cards in all"
        raise FaultError(Code.TOO_LARGE, f"a result may hold {limits}")
    for offsets in (candidates[0], loops[0]):
        for offset in offsets[offsets >= result.count].tolist():
            raise FaultError(Code.OUTSIDE_RANGE, f"seed {unit.first_seed + offset} is outside the range")
        for offset in offsets[1:][offsets[1:] <= offsets[:-1]].tolist():
            raise FaultError(Code.NOT_RISING, f"seed {unit.first_seed + offset} is repeated or out of order")
    if result.count * EARLY_STEP <= unit.count:
        return  # so small a part may have a lower threshold
    for offset, cards in candidates.T[candidates[1] < unit.threshold].tolist():
        reason = f"seed {unit.first_seed + offset} has {cards} cards, under the threshold of {unit.threshold}"
        raise FaultError(Code.BELOW_THRESHOLD, reason)
