"""Where results are replayed: here in threads, or wherever a broker takes them."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import NamedTuple, Protocol

from beggar.protocol.codec import Envelope
from beggar.protocol.messages import Result, Unit
from beggar_coordinator.replay import Verdict, prove_replayer, replay

_NICE = 8


class Job(NamedTuple):
    """All that a replay needs."""

    unit: Unit
    frame: bytes  # the result, as it came
    least_listed: int

    def run(self) -> Verdict:
        prove_replayer()
        return replay(self.unit, Envelope.of(self.frame).read(Result), self.least_listed)


class UnansweredError(Exception):
    """No verdict came, through no fault of the result's."""


class Replayers(Protocol):
    capacity: int  # jobs at once
    verifiers: int | None  # the processes at the broker, if there is one

    async def replay(self, job: Job) -> Verdict: ...

    def running(self) -> AbstractAsyncContextManager[None]: ...


def yield_to_requests() -> None:
    """Lower this thread's priority. Elsewhere than on Linux that would lower the whole process's."""
    if sys.platform == "linux":
        os.nice(_NICE)


class Threads:
    verifiers: int | None = None

    def __init__(self, threads: int) -> None:
        self.capacity = 16 * threads  # so that none idles while others are read and judged
        self._pool = ThreadPoolExecutor(threads, "replay", yield_to_requests)

    async def replay(self, job: Job) -> Verdict:
        return await asyncio.wrap_future(self._pool.submit(job.run))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._pool.shutdown(wait=False, cancel_futures=True)
