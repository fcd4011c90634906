"""Where results are replayed: here in threads, or wherever a broker takes them."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import NamedTuple, Protocol

from beggar.protocol.codec import Envelope
from beggar.protocol.messages import Result, Unit
from beggar_coordinator.replay import Verdict, prove_replayer, replay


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


class Threads:
    verifiers: int | None = None

    def __init__(self, threads: int) -> None:
        self.capacity = 4 * threads  # so that none idles while others are read and judged
        self._pool = ThreadPoolExecutor(threads, "replay")

    async def replay(self, job: Job) -> Verdict:
        return await asyncio.wrap_future(self._pool.submit(job.run))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._pool.shutdown(wait=False, cancel_futures=True)
