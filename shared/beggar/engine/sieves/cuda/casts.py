"""Integer widths for the kernel.

numba widens arithmetic to 64 bits, which a GPU does in two halves, so the kernel casts each result back.
The simulator runs the kernel as Python, where the same casts have to wrap round by themselves.
"""

from collections.abc import Callable
from typing import Any

from numba.cuda import config, types

Cast = Callable[[Any], int]
IS_SIMULATED = bool(config.ENABLE_CUDASIM)


def _cast(bits: int, signed: bool) -> Cast:
    least, mask = -(signed << bits - 1), 2**bits - 1
    compiled: Cast = types.Integer.from_bitwidth(bits, signed)
    return (lambda number: ((int(number) - least) & mask) + least) if IS_SIMULATED else compiled


i32, u32, u64 = _cast(32, True), _cast(32, False), _cast(64, False)
