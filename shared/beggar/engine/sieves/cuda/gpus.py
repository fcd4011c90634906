"""The GPUs that CUDA sees, for the table of engines. Without a driver, this starts no process."""

import ctypes
import sys
from importlib.util import find_spec

from beggar.engine.sieves.early_exit import MAX_COURTS
from beggar.engine.sieves.gpu import host
from beggar.engine.sieves.interface import NoDeviceError, Opener
from beggar.game.rules import CLASSIC, Setup

DRIVER = "beggar.engine.sieves.cuda.driver"
_MAX_CARDS, _MAX_PLAIN = 63, 60  # the kernel sees no further than 32 cards into a hand
PLAYS = f"classic, on up to {_MAX_CARDS} cards: 1 to {MAX_COURTS} court cards and up to {_MAX_PLAIN} plain"


def fits(setup: Setup) -> bool:
    deck = setup.deck
    small_enough = deck.size <= _MAX_CARDS and deck.plain <= _MAX_PLAIN
    return setup.rules == CLASSIC and 1 <= len(deck.courts) <= MAX_COURTS and small_enough


def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def openers(setup: Setup) -> list[Opener]:
    if not _has_driver():
        raise NoDeviceError("CUDA sees no NVIDIA driver")
    if not find_spec("numba_cuda"):
        raise NoDeviceError("the cuda extra is not installed (see `beggar add-cuda`)")
    if not (adapters := host.adapters(DRIVER)):
        raise NoDeviceError("the NVIDIA driver sees no GPU")
    return [host.opener(DRIVER, number, setup.deck) for number in range(len(adapters))]
