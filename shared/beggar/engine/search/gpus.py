"""Which GPUs can search here, and why not if none can."""

import logging
from functools import cache
from textwrap import shorten
from typing import NamedTuple

from beggar.engine.search import selftest
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.engines import GPU, Engine, engines_for, fits, uses_cores
from beggar.engine.search.searcher import SieveSearcher
from beggar.engine.sieves.interface import NoDeviceError
from beggar.errors import BeggarError, InputError
from beggar.game.rules import Setup

log = logging.getLogger(__name__)

_TESTED_PER_THREAD = 16


class _Tested(NamedTuple):
    """The GPUs that have passed their self-test, and why there are no more."""

    passed: tuple[SieveSearcher, ...] = ()
    cards: tuple[str, ...] = ()  # their makers' names for them
    reasons: tuple[str, ...] = ()


def _brief(error: Exception) -> str:
    return shorten(str(error), 300) or type(error).__name__


@cache
def _with_gpus_of(engine: Engine, setup: Setup, earlier: _Tested) -> _Tested:
    passed, cards, faults = list(earlier.passed), list(earlier.cards), []
    try:
        openers = engine.sieves.openers(setup, earlier.cards)
    except NoDeviceError as reason:
        return earlier._replace(reasons=(*earlier.reasons, _brief(reason)))
    if not engine.sieves.fits(setup):
        return earlier._replace(reasons=(*earlier.reasons, f"the {engine.name} engine does not play {setup}"))
    for number, opened in enumerate(openers, len(passed)):
        try:
            sieve = opened()
            gpu = SieveSearcher.of(engine, setup, sieve._replace(name=f"GPU {number} ({sieve.name})"))
            if selftest.passes_at_scale(gpu, best_searcher(setup), _TESTED_PER_THREAD * sieve.width):
                log.info("%s passed its self-test.", gpu.name)
                passed.append(gpu)
                cards.append(sieve.name)
            else:
                faults.append(f"{gpu.name} gave a wrong answer in its self-test")
        except Exception as error:  # a driver or a compiler can raise anything
            faults.append(f"GPU {number} failed its self-test ({_brief(error)})")
    for fault in faults if passed else ():
        log.warning("%s, and is left out.", fault)
    return _Tested(tuple(passed), tuple(cards), (*earlier.reasons, *faults))


@cache
def _say_once(reason: str) -> None:
    log.info("Using no GPU: %s.", reason)


def check_fits(setup: Setup, device: str) -> None:
    if not (uses_cores(device) or fits(setup, device)):
        raise InputError(f"--device {device} plays only {engines_for(device, GPU)[-1].sieves.PLAYS}")


def gpu_searchers(setup: Setup, device: str, required: bool = True) -> tuple[SieveSearcher, ...]:
    """One for each GPU that `device` asks for and that passes its self-test.

    Having none is an error if they are `required` and the device has no cores. Otherwise the log says why.
    """
    engines, tested, required = engines_for(device, GPU), _Tested(), required and not uses_cores(device)
    if required:
        check_fits(setup, device)
    for engine in engines:
        tested = _with_gpus_of(engine, setup, tested)
    if engines and not tested.passed:
        if required:
            raise BeggarError(f"cannot use --device {device}: {'; '.join(tested.reasons)}")
        _say_once("; ".join(tested.reasons))
    return tested.passed
