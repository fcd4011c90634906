"""Which GPUs can search here, and why not if none can."""

import ctypes
import logging
import os
import sys
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from beggar.engine.search import selftest
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.searcher import SieveSearcher
from beggar.engine.sieves import early_exit
from beggar.errors import BeggarError, InputError
from beggar.game.rules import CLASSIC, Setup

if TYPE_CHECKING:
    from beggar.engine.sieves.cuda.gpu import Gpu

log = logging.getLogger(__name__)

_MAX_CARDS, _MAX_PLAIN = 63, 60  # the kernel sees no further than 32 cards into a hand
_TESTED_PER_THREAD = 16


class NoGpuError(BeggarError):
    """Its text is the reason."""


def fits(setup: Setup) -> bool:
    deck = setup.deck
    small_enough = deck.size <= _MAX_CARDS and deck.plain <= _MAX_PLAIN
    return setup.rules == CLASSIC and 1 <= len(deck.courts) <= early_exit.MAX_COURTS and small_enough


def _has_driver() -> bool:
    """Asked before numba's CUDA target is loaded, which takes a second."""
    if os.environ.get("NUMBA_ENABLE_CUDASIM", "0") != "0":
        return True
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__


def _count_gpus() -> int:
    if not _has_driver():
        raise NoGpuError("no NVIDIA driver is installed")
    if not find_spec("numba_cuda"):
        raise NoGpuError("the cuda extra is not installed; in Beggar's folder, run pip install '.[cuda]'")
    try:
        from beggar.engine.sieves.cuda import gpu

        number = gpu.count()
    except Exception as error:
        reason = (
            "the NVIDIA driver sees no GPU"
            if "NO_DEVICE" in str(error)
            else f"CUDA did not start ({_brief(error)})"
        )
        raise NoGpuError(reason) from None
    if not number:
        raise NoGpuError("the NVIDIA driver sees no GPU")
    return number


@cache
def _open(number: int) -> "Gpu":
    from beggar.engine.sieves.cuda.gpu import Gpu

    return Gpu(number)


def cuda_searcher(gpu: "Gpu", setup: Setup, number: int = 0) -> SieveSearcher:
    from beggar.engine.sieves.cuda.gpu import MAX_SEEDS

    return SieveSearcher(f"GPU {number} ({gpu.name})", setup, partial(gpu.sieve, setup.deck), MAX_SEEDS)


def _tested(setup: Setup) -> tuple[tuple[SieveSearcher, ...], list[str]]:
    """Those that pass, and what is wrong with the others."""
    passed, faults = [], []
    for number in range(_count_gpus()):
        try:
            gpu = _open(number)
            searcher = cuda_searcher(gpu, setup, number)
            if selftest.passes_at_scale(searcher, best_searcher(setup), _TESTED_PER_THREAD * gpu.width):
                passed.append(searcher)
            else:
                faults.append(f"{searcher.name} gave a wrong answer in its self-test")
        except Exception as error:  # a driver or a compiler can raise anything
            faults.append(f"GPU {number} failed its self-test ({_brief(error)})")
    return tuple(passed), faults


@cache
def _working_gpus(setup: Setup) -> tuple[SieveSearcher, ...]:
    passed, faults = _tested(setup)
    if not passed:
        raise NoGpuError("; ".join(faults))
    for searcher in passed:
        log.info("%s passed its self-test.", searcher.name)
    for fault in faults:
        log.warning("%s, and is left out.", fault)
    return passed


@cache
def _gpus_if_any(setup: Setup) -> tuple[SieveSearcher, ...]:
    try:
        if fits(setup):
            return _working_gpus(setup)
        _count_gpus()
        raise NoGpuError(f"the GPU engine does not play {setup}")
    except NoGpuError as reason:
        _say_once(str(reason))
        return ()


@cache
def _say_once(reason: str) -> None:
    log.info("Using no GPU: %s.", reason)


def gpu_searchers(setup: Setup, device: str) -> tuple[SieveSearcher, ...]:
    """One for each GPU that passes its self-test. With none, `auto` says why, and `cuda` is an error."""
    if device != "cuda":
        return _gpus_if_any(setup) if device == "auto" else ()
    if not fits(setup):
        courts = f"1 to {early_exit.MAX_COURTS} court cards"
        limits = f"{_MAX_CARDS} cards, with {courts} and up to {_MAX_PLAIN} plain ones"
        raise InputError(f"--device cuda plays only classic, on up to {limits}")
    try:
        return _working_gpus(setup)
    except NoGpuError as reason:
        raise BeggarError(f"cannot use --device cuda: {reason}") from None
