"""A crowd of browser tabs arrives at a new project, and half of them vanish mid-unit. Linux only.

They use the real protocol on loopback. Each returns a unit when a tab of its speed would have finished it.
Meanwhile a visitor keeps loading the front page's data. Everything shares the server's cores.
"""

import argparse
import asyncio
import gc
import random
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import uvloop

import versions
from load_fleet import Fleet, Machine
from load_server import Server, spread
from versions import Version

_SPEEDS = 5e6, 4e7  # deals a second; in the time of a run, none can search more than the real unit
_STAYS_SECONDS = 1, 20  # for one that vanishes
_AFTERWARDS_SECONDS = 50


class _Crowd:
    def __init__(self, port: int) -> None:
        self.fleet = Fleet(port)
        self.first_unit_seconds: list[float] = []
        self.page_seconds: list[float] = []
        self.is_searching = True

    async def _search(self, machine: Machine) -> None:
        speed = random.uniform(*_SPEEDS)
        while await machine.has_unit.wait():
            await asyncio.sleep(machine.units[0].count / speed)
            if not (self.is_searching and await machine.finish_a_unit(time.perf_counter())):
                return

    async def visit(self, number: int, due: float) -> None:
        """Its wait counts from when it was due to connect, so it includes the handshake and the hello."""
        machine = Machine(self.fleet, number, in_hand=1, is_tab=True)
        running = asyncio.create_task(machine.run())
        try:
            await machine.has_unit.wait()
            self.first_unit_seconds.append(time.perf_counter() - due)
            if number % 2:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._search(machine), random.uniform(*_STAYS_SECONDS))
            else:
                await self._search(machine)
                await running
        finally:
            machine.vanish()
            running.cancel()

    async def read_the_page(self, client: httpx.AsyncClient) -> None:
        while True:
            began = time.perf_counter()
            for path in ("/", "/api/project", "/api/games", "/api/volunteers"):
                (await client.get(path)).raise_for_status()
            self.page_seconds.append(time.perf_counter() - began)
            await asyncio.sleep(0.5)


async def _gauge(client: httpx.AsyncClient, name: str) -> float | None:
    lines = (await client.get("/metrics")).text.splitlines()
    return next((float(line.split()[1]) for line in lines if line.startswith(f"beggar_{name} ")), None)


async def _measure(server: Server, size: int, seconds: float) -> None:
    await server.start()
    crowd, client = (
        _Crowd(server.port),
        httpx.AsyncClient(base_url=f"http://127.0.0.1:{server.port}", timeout=90, trust_env=False),
    )
    await asyncio.sleep(3)  # the server loads its replayer
    gc.disable()  # the crowd's own pauses are not the server's
    tasks, began, tally = (
        [asyncio.create_task(crowd.read_the_page(client))],
        time.perf_counter(),
        crowd.fleet.tally,
    )
    try:
        for number, moment in enumerate(began + np.sort(np.random.default_rng().uniform(0, seconds, size))):
            await asyncio.sleep(moment - time.perf_counter())
            tasks.append(asyncio.create_task(crowd.visit(number, moment)))
        print(f"  {size:,} have come. Results waiting: {await _gauge(client, 'results_waiting'):,.0f}")
        await asyncio.sleep(_AFTERWARDS_SECONDS)
        waiting, factor = await _gauge(client, "results_waiting"), await _gauge(client, "unit_lengthening")
        print(f"  {_AFTERWARDS_SECONDS} s later: {waiting:,.0f}. Units are lengthened {factor or 1:g} times")
        crowd.is_searching, waits = False, crowd.first_unit_seconds
        soon = sum(wait <= 2 for wait in waits) / size
        print(f"  Served      {soon:.2%} within 2 s; {size - len(waits):,} still have no unit")
        print(f"  First unit  {spread(waits)}")
        print(f"  Requests    {spread(tally.request_seconds)}")
        print(f"  Receipts    {spread(tally.receipt_seconds)}")
        print(f"  Front page  {spread(crowd.page_seconds)}, for its four requests")
        print(f"  Answers     {dict(tally.answers)}")
        print(f"  Memory      {server.peak_megabytes:,.0f} MB at its peak", flush=True)
        stopped = time.perf_counter()
        while await _gauge(client, "results_waiting"):
            await asyncio.sleep(0.25)
        print(f"  Drained     {time.perf_counter() - stopped:.1f} s after the last result was sent")
        if tasks[0].done():
            tasks[0].result()  # the page failed
    finally:
        gc.enable()
        for task in tasks:
            task.cancel()
        await client.aclose()
        await server.stop()


def _run(version: Version, options: argparse.Namespace) -> None:
    print(version.name, flush=True)
    size = options.newcomers
    one_address = ["--connections-per-address", str(2 * size), "--new-keys-per-address", str(2 * size)]
    with tempfile.TemporaryDirectory() as folder:
        server = Server(version, Path(folder), "crowd", one_address)
        uvloop.run(_measure(server, size, options.seconds))
        version.check(Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--newcomers", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=60, help="within which they arrive")
    versions.add_option(parser)
    options = parser.parse_args()
    for version in filter(None, (versions.CURRENT, options.beside)):
        _run(version, options)


if __name__ == "__main__":
    main()
