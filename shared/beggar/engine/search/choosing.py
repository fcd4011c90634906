"""Choosing the fastest engine that works on this machine."""

import logging
from collections.abc import Iterable
from functools import lru_cache

from beggar.engine.search import selftest
from beggar.engine.search.searcher import SieveSearcher, searchers
from beggar.errors import BeggarError
from beggar.game.rules import Setup

log = logging.getLogger(__name__)


def first_correct(setup: Setup, choices: Iterable[SieveSearcher]) -> SieveSearcher:
    selftest.answer(setup)  # if this fails, it is no fault of the engines below
    for searcher in choices:
        try:
            if selftest.passes(searcher):
                return searcher
            fault = "gave a wrong answer"
        except Exception as error:  # a compiler that fails on this processor can raise anything
            fault = f"failed ({type(error).__name__})"
        log.warning("The %s %s in its self-test; trying a slower one.", searcher.name, fault)
    raise BeggarError("every engine failed its self-test, so this machine's results cannot be trusted")


@lru_cache(maxsize=32)
def best_searcher(setup: Setup) -> SieveSearcher:
    """The fastest engine that passes its self-test."""
    return first_correct(setup, searchers(setup))
