"""The real commands, as child processes."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

PATIENCE = 120  # a bound on hanging, never a measure of speed
CHECKOUT = Path(__file__).parents[2]
CLIENT, COORDINATOR = ("-m", "beggar_client"), ("-m", "beggar_coordinator")
CHEAT, SET_BACK = (str(Path(__file__).with_name(name)) for name in ("cheat.py", "set_back.py"))


def start(program, arguments, env=None, fresh=False, separate_errors=False):
    """`env` holds variables to add. Only our own commands are forked, and only where forking is safe."""
    command, environment = [*program, *map(str, arguments)], os.environ | (env or {})
    is_read_on_import = any(name.startswith(("NUMBA_", "PYTHON", "BEGGAR_CACHE")) for name in env or ())
    if sys.platform == "linux" and program[0] in ("-m", CHEAT, SET_BACK) and not (fresh or is_read_on_import):
        from support.forking import Forked

        return Forked(command, environment, separate_errors)
    errors = subprocess.PIPE if separate_errors else subprocess.STDOUT
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": errors}
    return subprocess.Popen([sys.executable, *command], text=True, env=environment, **streams)


def run(*arguments, program=CLIENT, env=None, fresh=False, **options):
    """`options` are those of `subprocess.run`."""
    if options:
        command, environment = [sys.executable, *program, *map(str, arguments)], os.environ | (env or {})
        return subprocess.run(
            command, capture_output=True, text=True, timeout=PATIENCE, env=environment, **options
        )
    process = start(program, arguments, env, fresh, separate_errors=True)
    with process.stdout, process.stderr, ThreadPoolExecutor(2) as readers:
        texts = [readers.submit(stream.read) for stream in (process.stdout, process.stderr)]
        try:
            return subprocess.CompletedProcess(
                arguments, process.wait(PATIENCE), *(text.result() for text in texts)
            )
        finally:
            process.kill()


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def eventually(condition, what=None):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, what() if what else "it never happened"
        time.sleep(0.03)
    return value


class Process:
    def __init__(self, program, *arguments, env=None, fresh=False):
        self.popen = start(program, arguments, env, fresh)
        self._lines = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.popen.stdout:
            for line in self.popen.stdout:
                self._lines.append(line)

    @property
    def output(self):
        return "".join(self._lines)

    def says(self, pattern, times=1):
        """Wait for the output to match, and return the last match."""

        def matches():
            was_alive = self._reader.is_alive()
            found = re.findall(pattern, self.output)
            assert was_alive or len(found) >= times, f"it ended without saying {pattern!r}:\n{self.output}"
            return len(found) >= times and found

        return eventually(matches, lambda: f"no {pattern!r} in:\n{self.output}")[-1]

    def wait(self):
        status = self.popen.wait(PATIENCE)
        self._reader.join()
        return status

    def stop(self):
        self.popen.terminate()
        return self.wait()

    def kill(self):
        self.popen.kill()
        return self.wait()


class Coordinator(Process):
    def __init__(self, home, *options, port=0, unit_seconds=0.1, program=COORDINATOR, **how):
        self.home, self._env = home, how.get("env")
        super().__init__(
            program,
            "serve",
            "--home",
            home,
            "--port",
            port,
            "--unit-seconds",
            unit_seconds,
            *options,
            **how,
        )

    @property
    def join_url(self):
        return self.says("beggar join '(.+)'")

    @property
    def url(self):
        return self.join_url.partition("/#")[0]

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def command(self, *arguments):
        return run_json(*arguments, "--home", self.home, program=COORDINATOR, env=self._env)

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.home / "beggar.db")) as database:
            return database.execute(query, values).fetchall()


class Processes:
    def __init__(self, folder):
        self.folder, self._started = folder, []

    def _keep(self, process):
        self._started.append(process)
        return process

    def start(self, *arguments, program=CLIENT, **how):
        return self._keep(Process(program, *arguments, **how))

    def coordinator(self, *options, home="coordinator", **settings):
        return self._keep(Coordinator(self.folder / home, *options, **settings))

    def client(self, url, name, *options, cheat=None, **how):
        program = (CHEAT, cheat) if cheat else CLIENT
        arguments = (
            "join",
            url,
            "--home",
            self.folder / name,
            "--name",
            name,
            "--cores",
            1,
            *options,
        )
        return self.start(*arguments, program=program, **how)

    def kill_all(self):
        for process in self._started:
            process.kill()
        assert not [process.output for process in self._started if "Traceback" in process.output]
