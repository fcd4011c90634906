"""One `beggar join --cluster` before hundreds of nodes, whose workers only sleep for their tasks' time.

The client, the Dask scheduler, the workers and the coordinator are real. Only the games are made up: a seed's
length is drawn from the standard tail, and the coordinator checks each claim against the same draw.
"""

import argparse
import asyncio
import logging
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from math import ceil, exp, log
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import psutil

from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.crew import LocalCrew
from beggar.engine.search.engines import CPU
from beggar.engine.search.searcher import Find
from beggar.game.tail import STANDARD_TAIL
from first_start import wait_for

_CORES, _CORE_SPEED = 64, 4e7
_BAND, _LONGEST = 200, 11_000  # in cards
_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def made_up_finds(start: int, count: int, threshold: int) -> list[Find]:
    """The same for every range and threshold. Each band of lengths is drawn in blocks of about four games."""
    finds, scale = [], STANDARD_TAIL.scale
    for least in range(threshold - threshold % _BAND, _LONGEST, _BAND):
        density = STANDARD_TAIL.share(least) - STANDARD_TAIL.share(least + _BAND)
        size = ceil(4 / density) if density else 0
        for block in range(start // size, (start + count) // size + 1) if size else ():
            random, offset = Random(f"{least} {block}"), 0
            while (offset := offset + ceil(random.expovariate(density))) <= size:
                seed = block * size + offset - 1
                cards = least + int(-scale * log(1 - random.random() * (1 - exp(-_BAND / scale))))
                if start <= seed < start + count and cards >= threshold:
                    finds.append(Find(seed, cards, False))
    return sorted({find.seed: find for find in finds}.values())


def serve_as_coordinator() -> None:
    from beggar.protocol.messages import Code, Result, Unit
    from beggar.work.kind import FaultError, Verdict
    from beggar_coordinator.cli import main

    def lengths(first: int, seeds: range, threshold: int) -> dict[int, int | None]:
        return {
            seed - first: cards
            for seed, cards, _ in made_up_finds(first + seeds.start, len(seeds), threshold)
        }

    def check(unit: Unit, result: Result, _least_listed: int) -> Verdict:
        least = min([unit.threshold, *(cards for _, cards in result.candidates)])  # a part's may be lower
        found = lengths(unit.first_seed, range(result.count), least)
        if found != dict(result.candidates):
            raise FaultError(Code.WRONG_LENGTH, "these are not the range's games")
        return Verdict(result.count, found)

    with (
        patch("beggar.work.random_deals.checking.check_result", check),
        patch("beggar_coordinator.results.replay_process.ReplayProcess.run", lambda _: asyncio.Future()),
        patch(
            "beggar_coordinator.results.auditing.OwnAudit.search",
            lambda own: lengths(own.base_seed, own.seeds, own.audit.threshold),
        ),
    ):
        main(sys.argv[2:])


async def serve_as_workers(address: str, nodes: int) -> None:
    """For each line that it reads, it prints the seconds that its workers have been busy in all."""
    import dask
    from distributed import Worker

    from beggar.engine.cluster import tasks
    from beggar.game.rules import Setup
    from beggar.work.random_deals.relatives import FamilyWalker

    # Load the kernels once, or every worker's thread would at the same moment.
    tasks.search(best_searcher(Setup()), 0, 1, 1, partial(FamilyWalker, Setup(), 0), LocalCrew(1, CPU))
    tasks.prove_general_player()
    logging.disable(logging.WARNING)
    sleeps: list[tuple[float, float]] = []

    def sweep(
        crew: Any, _searcher: Any, start: int, count: int, threshold: int, _walker: Any
    ) -> Iterator[Any]:
        seconds = count / (crew.cores * _CORE_SPEED)
        sleeps.append((time.monotonic(), seconds))
        time.sleep(seconds)
        yield count, made_up_finds(start, count, threshold)

    # Hundreds of workers in one process would spend it all on watching it, and on waking idle threads.
    timers = "admin.system-monitor.interval", "admin.tick.interval", "admin.tick.cycle", "admin.tick.limit"
    quiet = {f"distributed.{name}": "1h" for name in timers}
    quiet_too = {
        "distributed.worker.profile.enabled": False,
        "distributed.admin.system-monitor.gil.enabled": False,
    }
    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with dask.config.set(quiet | quiet_too), patch("beggar.engine.search.crew.LocalCrew.sweep", sweep):
        workers = [
            await Worker(address, nthreads=_CORES, memory_limit=0, executor=ThreadPoolExecutor(2), **where)
            for _ in range(nodes)
        ]
        print(len(workers), "ready", flush=True)
        while await asyncio.to_thread(sys.stdin.readline):
            now = time.monotonic()
            print("busy", sum(min(seconds, now - began) for began, seconds in sleeps[:]), flush=True)


@contextmanager
def _running(*arguments: object, output: Any = subprocess.PIPE) -> Iterator["subprocess.Popen[str]"]:
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _said(pattern: str, log_file: Path) -> str:
    while pattern.partition("(")[0] not in log_file.read_text():
        time.sleep(0.2)
    return wait_for(pattern, iter(log_file.read_text().splitlines()))[1]


def measure(folder: Path, stack: ExitStack, options: argparse.Namespace) -> None:
    def start(name: str, *arguments: object) -> "subprocess.Popen[str]":
        return stack.enter_context(
            _running(*arguments, output=stack.enter_context((folder / name).open("w")))
        )

    scheduler = start("scheduler.log", "-m", "dask", "scheduler", "--port", 0, *_LOOPBACK)
    serving = "serve", "--home", folder / "project", "--port", 0, "--unit-seconds", options.unit_seconds
    coordinator = start("coordinator.log", __file__, "coordinator", *serving)
    address = _said(r"Scheduler at:(.+)", folder / "scheduler.log").strip()
    workers = stack.enter_context(_running(__file__, "workers", address, options.nodes))
    assert workers.stdin and workers.stdout
    wait_for("ready", workers.stdout)
    url = _said("beggar join '(.+)'", folder / "coordinator.log")
    joining = "join", url, "--home", folder / "client", "--cluster", address
    client = start("client.log", "-m", "beggar_client", *joining, "--normal-priority", "--run-on-battery")
    watched = {"client": client, "scheduler": scheduler, "coordinator": coordinator, "workers": workers}
    processes = {name: psutil.Process(each.pid) for name, each in watched.items()}
    print("Seconds  Busy", *(f"{name:>16}" for name in processes), " (processor, memory)")
    began = before = time.monotonic()
    was_busy, _ = 0.0, [each.cpu_percent() for each in processes.values()]
    while before - began < options.seconds:
        time.sleep(options.every)
        print(file=workers.stdin, flush=True)
        busy, now = float(wait_for(r"busy (.+)", workers.stdout)[1]), time.monotonic()
        uses = (
            f"{each.cpu_percent():8.0f}% {each.memory_info().rss / 1e6:3.0f} MB"
            for each in processes.values()
        )
        print(
            f"{now - began:7.0f}  {(busy - was_busy) / (now - before) / options.nodes:4.0%}",
            *uses,
            flush=True,
        )
        was_busy, before = busy, now
    client.terminate()
    status = client.wait()
    with closing(sqlite3.connect(folder / "project" / "beggar.db")) as database:
        deals, units = database.execute("SELECT sum(deals), sum(units) FROM credits").fetchone()
        (faults,) = database.execute("SELECT count(*) FROM refusals WHERE is_fault").fetchone()
    print(f"{deals or 0:.2e} deals were credited in {units} units, with {faults} faults.")
    if status or faults or not deals:
        raise SystemExit((folder / "client.log").read_text()[-2000:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=900)
    parser.add_argument("--every", type=float, default=60, help="seconds between lines")
    parser.add_argument("--unit-seconds", type=float, default=300)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its processes end with it
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        measure(Path(folder), stack, options)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["coordinator", *_]:
            serve_as_coordinator()
        case ["workers", address, nodes]:
            asyncio.run(serve_as_workers(address, int(nodes)))
        case _:
            main()
