"""A child process that holds a GPU, as a driver that fails may abort or hang whatever process it is in."""

import atexit
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from itertools import islice
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from beggar.errors import BeggarError

PATIENCE = 10.0  # seconds. A system resets a GPU that spends about two on one launch
_COMPILING_PATIENCE = 120.0
_TICK = 0.25  # waiting is counted in ticks, so that a machine that sleeps uses up only one
_PANIC_LINES = 4


class GpuError(BeggarError):
    """A GPU can no longer be trusted. Its text is the reason."""


class Reply(NamedTuple):
    value: Any = None
    seconds: float = 0.0  # that the driver took
    error: str | None = None


def _read_pickles(stream: IO[bytes], on_each: Callable[[Any], None], on_end: Callable[[], None]) -> None:
    def read() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), stream:
            while True:
                on_each(pickle.load(stream))
        on_end()

    threading.Thread(target=read, daemon=True).start()


def _write_pickle(stream: IO[bytes], value: Any) -> None:
    stream.write(pickle.dumps(value))
    stream.flush()


class _Child:
    """The parent's end of one running process."""

    def __init__(self, driver: str) -> None:
        self.parent = os.getpid()
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({driver!r})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self._requests, self._errors = self.popen.stdin, self.popen.stderr
        self.has_compiled: set[object] = set()
        self._answers: SimpleQueue[Reply | None] = SimpleQueue()
        self._last_words = ""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        _read_pickles(self.popen.stdout, self._answers.put, lambda: self._answers.put(None))

    def _listen(self) -> None:
        """Keep the last line, or else the few in which wgpu says why it is about to abort."""
        with io.TextIOWrapper(self._errors, errors="replace") as lines:
            for line in lines:
                self._last_words = line
                if "panicked at" in line:
                    self._last_words = "".join(islice(lines, _PANIC_LINES))
                    lines.read()

    def ask(self, request: object, patience: float) -> Reply:
        with suppress(OSError):  # if it has ended, its answers say so
            _write_pickle(self._requests, request)
        for _ in range(round(patience / _TICK)):
            with suppress(Empty):
                return self._answers.get(timeout=_TICK) or Reply(error=self._how_it_ended())
        return Reply(error=f"it gave no answer in {patience:g} seconds")

    def _how_it_ended(self) -> str:
        self._listener.join(1)
        self.stop()
        words = " ".join(self._last_words.split())
        return f"its process ended with status {self.popen.returncode}" + (f": {words}" if words else "")

    def stop(self) -> None:
        if self.parent == os.getpid():
            with suppress(OSError):
                self._requests.close()
            self.popen.kill()
            with suppress(subprocess.TimeoutExpired):  # a process inside a hung driver cannot end
                self.popen.wait(1)


class GpuProcess:
    """Calls a driver's functions in a process that starts when it is needed. One failure ends it for good."""

    def __init__(self, driver: str) -> None:
        self._driver = driver
        self._child: _Child | None = None
        self._failure: str | None = None
        self._lock = threading.Lock()
        atexit.register(self.release)

    def call(self, function: str, *arguments: object, compiles: object = None) -> Reply:
        """The first call for each value of `compiles` is given time for a compiler."""
        with self._lock:
            if self._failure:
                raise GpuError(self._failure)
            if not self._child or self._child.parent != os.getpid():  # a fork must not share the pipes
                self._child = _Child(self._driver)
            child = self._child
            patience = PATIENCE if compiles in child.has_compiled else _COMPILING_PATIENCE
            try:
                answer = child.ask((function, arguments), patience)
            except BaseException:  # as on Ctrl-C. Its answer must not be taken for the next call's
                self.release()
                raise
            child.has_compiled.add(compiles)
            if answer.error:
                raise self.fail(answer.error)
            return answer

    def fail(self, reason: str) -> GpuError:
        self._failure = reason
        self.release()
        return GpuError(reason)

    def release(self) -> None:
        """End the process, which frees the GPU's memory."""
        child, self._child = self._child, None
        if child:
            child.stop()


def serve(driver: str) -> None:
    """The child's side. It ends as soon as its parent does, even in the middle of a call."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager signals every process at once
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # drivers print things
    requests: SimpleQueue[tuple[str, tuple[object, ...]]] = SimpleQueue()
    # On Windows, loading a library can wait for ever on a thread that is reading standard input.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _read_pickles(pipe, requests.put, lambda: os._exit(0))
    while True:
        function, arguments = requests.get()
        began = time.perf_counter()
        try:
            answer = Reply(getattr(import_module(driver), function)(*arguments), time.perf_counter() - began)
        except Exception as error:  # a driver or a compiler can raise anything
            answer = Reply(error=" ".join(str(error).split()) or type(error).__name__)
        _write_pickle(answers, answer)
