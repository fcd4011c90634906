"""Replaying in a child process, which leaves the server's GIL to requests and the database.

The server writes tasks to the child's standard input, and reads their outcomes, in order, from its output.
Each comes after its size. The child ends when its input does, so it cannot outlive a killed server.
"""

import asyncio
import os
import signal
import struct
import subprocess
import sys
from collections import deque
from contextlib import suppress

from beggar.work.kind import Verdict
from beggar_coordinator.results import wire
from beggar_coordinator.results.replay import ReplayTask, warm_up

_SIZE = struct.Struct("<I")
_NICE = 8


def yield_to_requests() -> None:
    """Lower this thread's priority. Elsewhere than on Linux that would lower the whole process's."""
    if sys.platform == "linux":
        os.nice(_NICE)


def _sized(data: bytes) -> bytes:
    return _SIZE.pack(len(data)) + data


class ReplayProcess:
    def __init__(self) -> None:
        self._tasks: asyncio.StreamWriter | None = None  # while it is ready
        self._owed: deque[asyncio.Future[bytes]] = deque()

    @property
    def is_ready(self) -> bool:
        return self._tasks is not None

    @property
    def tasks_in_hand(self) -> int:
        return len(self._owed)

    async def replay(self, task: ReplayTask) -> Verdict:
        assert self._tasks, "only a process that is ready is given tasks"
        self._tasks.write(_sized(wire.pack_task(task)))
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._owed.append(answer)
        return wire.unpack_answer(await answer)

    def _answer(self, outcome: bytes) -> None:
        if not (answer := self._owed.popleft()).cancelled():
            answer.set_result(outcome)

    async def run(self) -> None:
        """Start the child, and return when it has ended."""
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert child.stdout
        try:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                await child.stdout.readexactly(1)
                self._tasks = child.stdin
                while True:
                    (size,) = _SIZE.unpack(await child.stdout.readexactly(_SIZE.size))
                    self._answer(await child.stdout.readexactly(size))
        finally:
            self._tasks = None
            while self._owed:
                self._answer(wire.pack_answer("the process that was replaying it ended"))
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()


def _outcome_of(task: bytes) -> Verdict | str:
    try:
        return wire.unpack_task(task).run()
    except Exception as error:
        return str(error) or type(error).__name__


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the server too, which then ends this
    warm_up()
    yield_to_requests()
    tasks, outcomes = sys.stdin.buffer, sys.stdout.buffer
    outcomes.write(b"\n")  # it is ready
    while True:
        outcomes.flush()
        (size,) = _SIZE.unpack(tasks.read(_SIZE.size))
        outcomes.write(_sized(wire.pack_answer(_outcome_of(tasks.read(size)))))


if __name__ == "__main__":
    with suppress(struct.error, OSError):  # the server has gone
        _serve()
    os._exit(0)  # with no flush to a closed pipe
