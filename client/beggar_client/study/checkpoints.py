"""Saving a long run every few seconds, and however it ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS = 2.0
_MOST_SHARE = 0.05  # of the time, for a run that has much to save


@contextmanager
def checkpoints(save: Callable[[], None] | None) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each step, which saves if that is due."""
    due = time.monotonic() + _SECONDS

    def checkpoint() -> None:
        nonlocal due
        if save and (began := time.monotonic()) >= due:
            save()
            due = began + max(_SECONDS, (time.monotonic() - began) / _MOST_SHARE)

    try:
        yield checkpoint
    finally:
        if save:
            save()
