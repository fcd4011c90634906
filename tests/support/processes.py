"""The real commands, as child processes."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

PATIENCE = 120  # a bound on hanging, never a measure of speed
CLIENT, COORDINATOR = ("-m", "beggar_client"), ("-m", "beggar_coordinator")


def run(*arguments, program=CLIENT, **options):
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False, **options)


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
    def __init__(self, program, *arguments, env=None):
        self.popen = subprocess.Popen(
            [sys.executable, *program, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | (env or {}),
        )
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
    def __init__(self, home, *options, port=0, unit_seconds=0.1, env=None):
        self.home = home
        super().__init__(
            COORDINATOR,
            "serve",
            "--home",
            home,
            "--port",
            port,
            "--unit-seconds",
            unit_seconds,
            *options,
            env=env,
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
        return run_json(*arguments, "--home", self.home, program=COORDINATOR)

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.home / "beggar.db")) as database:
            return database.execute(query, values).fetchall()


class Processes:
    def __init__(self, folder):
        self.folder, self._started = folder, []

    def _keep(self, process):
        self._started.append(process)
        return process

    def start(self, *arguments, program=CLIENT, env=None):
        return self._keep(Process(program, *arguments, env=env))

    def coordinator(self, *options, home="coordinator", **settings):
        return self._keep(Coordinator(self.folder / home, *options, **settings))

    def client(self, url, name, *options, cheat=None, env=None):
        program = (str(Path(__file__).with_name("cheat.py")), cheat) if cheat else CLIENT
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
        return self.start(*arguments, program=program, env=env)

    def kill_all(self):
        for process in self._started:
            process.kill()
        assert not [process.output for process in self._started if "Traceback" in process.output]
