"""A coordinator under load, as a child process. Linux only."""

import asyncio
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from real_unit import COUNT, START
from versions import Version

_PATIENCE = 600.0


class Server:
    def __init__(self, version: Version, home: Path, scene: str, options: list[str]) -> None:
        """repeating_server.py lists the scenes."""
        self._version = version
        self._environment = version.environment | {"SCENE": scene, "REAL_UNIT": f"{START} {COUNT}"}
        self._options, self.port = ["--home", str(home), *options], 0

    async def start(self) -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, resource.getrlimit(resource.RLIMIT_NOFILE)[1:] * 2)
        script = self._version.folder / "benchmarks" / "repeating_server.py"
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, str(script), "serve", "--port", str(self.port), *self._options),
            stdout=subprocess.PIPE,
            env=self._environment,
        )
        assert self._process.stdout
        self.port = int(re.findall(rb":(\d+)/", await self._process.stdout.readline())[0])

    @property
    def _processes(self) -> list[psutil.Process]:
        server = psutil.Process(self._process.pid)
        return [server, *server.children()]

    @property
    def peak_megabytes(self) -> float:
        """The sum of each process's peak, which counts their shared libraries more than once."""
        statuses = " ".join(Path(f"/proc/{each.pid}/status").read_text() for each in self._processes)
        return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", statuses))) * 1024e-6

    @property
    def core_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in self._processes)

    async def stop(self) -> int:
        if self._process.returncode is None:
            self._process.terminate()
        return await self._process.wait()


async def seconds_until(condition: Callable[[], bool]) -> float:
    began = time.perf_counter()
    async with asyncio.timeout(_PATIENCE):
        while not condition():
            await asyncio.sleep(0.25)
    return time.perf_counter() - began


def spread(seconds: list[float]) -> str:
    return "median {:,.0f} ms, 99th percentile {:,.0f} ms, worst {:,.0f} ms".format(
        *np.percentile(seconds, [50, 99, 100]) * 1000
    )
