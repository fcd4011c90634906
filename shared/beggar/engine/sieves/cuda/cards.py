"""The NVIDIA cards of this machine, as the table of engines sees them. This loads no CUDA until it must."""

import ctypes
import os
import sys
from collections.abc import Sequence
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from beggar.engine.sieves.early_exit import MAX_COURTS
from beggar.engine.sieves.interface import NoDeviceError, Opener, Sieve
from beggar.game.rules import CLASSIC, Setup

if TYPE_CHECKING:
    from beggar.engine.sieves.cuda.gpu import Gpu

_MAX_CARDS, _MAX_PLAIN = 63, 60  # the kernel sees no further than 32 cards into a hand
PLAYS = f"classic, on up to {_MAX_CARDS} cards: 1 to {MAX_COURTS} court cards and up to {_MAX_PLAIN} plain"


def fits(setup: Setup) -> bool:
    deck = setup.deck
    small_enough = deck.size <= _MAX_CARDS and deck.plain <= _MAX_PLAIN
    return setup.rules == CLASSIC and 1 <= len(deck.courts) <= MAX_COURTS and small_enough


def _has_driver() -> bool:
    """Asked before numba's CUDA target is loaded, which takes a second."""
    if os.environ.get("NUMBA_ENABLE_CUDASIM", "0") != "0":
        return True
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


@cache
def _gpu(number: int) -> "Gpu":
    from beggar.engine.sieves.cuda.gpu import Gpu

    return Gpu(number)


def _open(number: int, setup: Setup) -> Sieve:
    from beggar.engine.sieves.cuda.gpu import MAX_SEEDS

    gpu = _gpu(number)
    return Sieve(gpu.name, partial(gpu.sieve, setup.deck), MAX_SEEDS, gpu.width)


def openers(setup: Setup, in_use: Sequence[str]) -> list[Opener]:
    if not _has_driver():
        raise NoDeviceError("no NVIDIA driver is installed")
    if not find_spec("numba_cuda"):
        raise NoDeviceError("the cuda extra is not installed; in Beggar's folder, run pip install '.[cuda]'")
    try:
        from beggar.engine.sieves.cuda import gpu

        count = gpu.count()
    except Exception as error:
        if "NO_DEVICE" not in str(error):
            raise NoDeviceError(f"CUDA did not start ({error})") from None
        count = 0
    if not count:
        raise NoDeviceError("the NVIDIA driver sees no GPU")
    return [partial(_open, number, setup) for number in range(count)]
