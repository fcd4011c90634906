"""Starting the real commands by forking a process that has the engine loaded.

A fresh Python spends two or three seconds on imports, which would be half the time of the whole suite.
Tests of starting up, and those whose variables are read on import, ask `processes` for a fresh one.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import warnings
from functools import cache
from multiprocessing import forkserver
from multiprocessing.connection import wait
from pathlib import Path
from unittest.mock import patch


@cache
def _context():
    forkserver.set_forkserver_preload(["support.preloaded"])
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)):  # the server is not told sys.path
        forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")


def _become(command, environment, folder, output, errors):
    for connection, descriptor in ((output, 1), (errors or output, 2)):
        os.dup2(connection.fileno(), descriptor)
    sys.stdout, sys.stderr = (os.fdopen(descriptor, "w", buffering=1) for descriptor in (1, 2))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    warnings.filterwarnings("error", category=DeprecationWarning, module="beggar")
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if command[0] == "-m":
        sys.argv = command[1:]
        runpy.run_module(command[1], run_name="__main__")
    else:
        sys.argv = command
        runpy.run_path(command[0], run_name="__main__")


def _as_file(connection):
    with connection:
        return os.fdopen(os.dup(connection.fileno()))


class Forked:
    """As much of `subprocess.Popen` as the tests use. `command` is what would follow `python`."""

    def __init__(self, command, environment, separate_errors=False):
        (out, their_out), (err, their_err) = (_context().Pipe(duplex=False) for _ in range(2))
        with their_out, their_err:
            streams = their_out, their_err if separate_errors else None
            self._process = _context().Process(
                target=_become, args=(command, environment, Path.cwd(), *streams)
            )
            self._process.start()
        self.args, self.pid, self.stdout = command, self._process.pid, _as_file(out)
        self.stderr = _as_file(err) if separate_errors else err.close()

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout):
        if self.poll() is None and not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()
