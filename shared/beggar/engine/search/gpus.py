"""Which GPUs can search here, and why not if none can."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

from beggar.engine.search import selftest
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.engines import GPU, Engine, engines_for, fits, uses_cores
from beggar.engine.search.searcher import SieveSearcher
from beggar.engine.sieves.interface import NoDeviceError
from beggar.errors import BeggarError, InputError
from beggar.game.rules import Setup
from beggar.text import brief

log = logging.getLogger(__name__)

_TESTED_PER_THREAD = 16
_TRIAL_SECONDS, _TRIAL_THRESHOLD = 0.1, 10**6


class _Passed(NamedTuple):
    """A GPU that has passed its self-test with one engine."""

    searcher: SieveSearcher
    release: Callable[[], None]

    @property
    def model(self) -> str:
        """Its name, without what one of NVIDIA's drivers adds and another does not."""
        return self.searcher.name.casefold().removeprefix("nvidia ")


class _Tested(NamedTuple):
    """What came of testing one engine's GPUs."""

    passed: tuple[_Passed, ...] = ()
    faults: tuple[str, ...] = ()  # of GPUs that are there
    absence: str = ""  # why none is


@cache
def _tested(engine: Engine, setup: Setup) -> _Tested:
    try:
        openers = engine.sieves.openers(setup)
    except NoDeviceError as reason:
        return _Tested(absence=brief(reason))
    passed, faults = [], []
    for sieve in (opened() for opened in openers):
        gpu = SieveSearcher.of(engine, setup, sieve)
        try:
            if selftest.passes_at_scale(gpu, best_searcher(setup), _TESTED_PER_THREAD * sieve.width):
                passed.append(_Passed(gpu, sieve.release))
                continue
            fault = "it gave a wrong answer"
        except (BeggarError, OSError) as error:
            fault = brief(error)
        faults.append(f"{gpu.name} failed the {engine.name} engine's self-test ({fault})")
        sieve.release()
    return _Tested(tuple(passed), tuple(faults))


@cache
def _trial_speed(gpu: SieveSearcher) -> float:
    """Deals a second, over ever more seeds until they take long enough to time."""
    count, speed, seconds = 2**10, 0.0, 0.0
    with suppress(BeggarError):
        while seconds < _TRIAL_SECONDS:
            count, began = 4 * count, time.perf_counter()
            gpu.sieve(0, min(count, gpu.piece), _TRIAL_THRESHOLD)
            seconds = time.perf_counter() - began
            speed = min(count, gpu.piece) / seconds
    return speed


def _each_once(passed: list[_Passed]) -> list[SieveSearcher]:
    """A model that several engines see goes to the one that searches fastest with it."""
    chosen: list[SieveSearcher] = []
    for model in dict.fromkeys(gpu.model for gpu in passed):
        offers: dict[Engine, list[_Passed]] = {}
        for gpu in passed:
            if gpu.model == model:
                offers.setdefault(gpu.searcher.engine, []).append(gpu)
        ranked = list(offers.values())
        if len(ranked) > 1:
            ranked.sort(key=lambda gpus: -sum(_trial_speed(gpu.searcher) for gpu in gpus))
        chosen += [gpu.searcher for gpu in ranked[0]]
        for gpu in chain.from_iterable(ranked[1:]):
            gpu.release()
    return chosen


@cache
def _say_once(level: int, text: str) -> None:
    log.log(level, "%s.", text)


@cache
def _usable(engines: tuple[Engine, ...], setup: Setup) -> tuple[tuple[SieveSearcher, ...], str]:
    """The GPUs, or else the reason why there are none."""
    tested = [_tested(engine, setup) for engine in engines]
    faults = [fault for each in tested for fault in each.faults]
    chosen = _each_once([gpu for each in tested for gpu in each.passed])
    gpus = tuple(replace(gpu, name=f"GPU {number} ({gpu.name})") for number, gpu in enumerate(chosen))
    for gpu in gpus:
        _say_once(logging.INFO, f"{gpu.name} passed the {gpu.engine.name} engine's self-test")
    for fault in faults if gpus else ():
        _say_once(logging.WARNING, fault)
    absences = [each.absence for each in tested if each.absence]
    return gpus, "; ".join(faults + absences) or f"no GPU engine plays {setup}"


def check_fits(setup: Setup, device: str) -> None:
    if not (uses_cores(device) or fits(setup, device)):
        raise InputError(f"--device {device} plays only {engines_for(device, GPU)[-1].sieves.PLAYS}")


def gpu_searchers(setup: Setup, device: str, required: bool = True) -> tuple[SieveSearcher, ...]:
    """One for each GPU that `device` asks for and that passes its self-test.

    Having none is an error if they are `required` and the device has no cores. Otherwise the log says why.
    """
    if not (engines := engines_for(device, GPU)):
        return ()
    if required := required and not uses_cores(device):
        check_fits(setup, device)
    gpus, reason = _usable(tuple(engine for engine in engines if engine.sieves.fits(setup)), setup)
    if required and not gpus:
        raise BeggarError(f"cannot use --device {device}: {reason}")
    if not gpus:
        _say_once(logging.INFO, f"Using no GPU: {reason}")
    return gpus
