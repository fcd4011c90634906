"""The results a second that a coordinator credits, on loopback through the real protocol. Linux only.

This checkout's are credited during a challenge. The fleet runs on the same cores.
repeating_server.py says how the server differs from the one shipped.
"""

import argparse
import asyncio
import gc
import os
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import uvloop

import versions
from load_fleet import Fleet, Machine, Tally
from load_server import Server, seconds_until, spread
from versions import Version

_PAST_UNITS = 11  # each: all are established and audit one another, and a hundred units a second settle
_WARM_UP_SECONDS = 4
_UNANSWERED = 200  # results at once, when they are sent as fast as the server takes them


async def _send_at_rate(machines: list[Machine], rate: float, seconds: float) -> None:
    """At random moments, as independent machines would, and whether or not the server keeps up."""
    moments = time.perf_counter() + np.sort(np.random.default_rng().uniform(0, seconds, int(rate * seconds)))
    for machine, moment in zip(cycle(machines), moments.tolist()):
        await asyncio.sleep(moment - time.perf_counter())
        await machine.finish_a_unit(moment)


async def _send_flat_out(fleet: Fleet, machines: list[Machine], seconds: float) -> None:
    places, end = asyncio.Semaphore(_UNANSWERED), time.perf_counter() + seconds
    fleet.on_receipt = places.release
    for machine in cycle(machines):
        await places.acquire()
        if time.perf_counter() > end:
            return
        if not await machine.finish_a_unit(time.perf_counter()):
            asyncio.get_running_loop().call_later(0.01, places.release)


async def _send_results(
    fleet: Fleet, machines: list[Machine], server: Server, options: argparse.Namespace
) -> float:
    fleet.tally = tally = Tally()
    began, used, own = time.perf_counter(), server.core_seconds, time.process_time()
    idle = psutil.cpu_times().idle
    if options.rate:
        await _send_at_rate(machines, options.rate, options.seconds)
    else:
        await _send_flat_out(fleet, machines, options.seconds)
    await seconds_until(lambda: len(tally.receipt_seconds) == tally.sent)
    took, credited = time.perf_counter() - began, tally.answers["credited"]
    print(f"  Sent      {tally.sent:,} results of {tally.candidates / tally.sent:,.0f} candidates")
    print(f"  Credited  {credited / took:.1f} a second; answers: {dict(tally.answers)}")
    print(f"  Requests  {spread(tally.request_seconds)}")
    print(f"  Receipts  {spread(tally.receipt_seconds)}")
    each = 1000 * (server.core_seconds - used) / credited, 1000 * (time.process_time() - own) / credited
    print("  Processor {:.1f} ms a result for the server, {:.1f} for the fleet".format(*each))
    spare = psutil.cpu_times().idle - idle
    others = (os.cpu_count() or 1) - (sum(each) * credited / 1000 + spare) / took
    print(f"  Cores     {spare / took:.2f} idle, and {others:.2f} taken by the system and other programs")
    print(f"  Memory    {server.peak_megabytes:,.0f} MB at its peak", flush=True)
    return credited / took


async def _restart(machines: list[Machine], server: Server) -> None:
    began = time.perf_counter()
    print(f"  SIGTERM   exit status {await server.stop()} after {time.perf_counter() - began:.1f} s")
    await server.start()
    await seconds_until(lambda: all(machine.is_ready for machine in machines))
    print(f"  All back  {time.perf_counter() - began:.0f} s after it")


async def _measure(server: Server, options: argparse.Namespace) -> float:
    await server.start()
    fleet = Fleet(server.port)
    machines = [Machine(fleet, number) for number in range(options.machines)]
    tasks = [asyncio.create_task(machine.run()) for machine in machines]
    try:
        took = await seconds_until(lambda: all(machine.is_ready for machine in machines))
        print(f"  Connected {len(machines):,} machines, with their units, in {took:.0f} s", flush=True)
        gc.collect()
        gc.disable()  # the fleet's own pauses are not the server's
        await _send_flat_out(fleet, machines, _WARM_UP_SECONDS)
        await seconds_until(lambda: len(fleet.tally.receipt_seconds) == fleet.tally.sent)
        rate = await _send_results(fleet, machines, server, options)
        gc.enable()
        if options.restart:
            await _restart(machines, server)
        return rate
    finally:
        for machine, task in zip(machines, tasks, strict=True):
            machine.vanish()
            task.cancel()
        await server.stop()


def _rate_of(version: Version, options: argparse.Namespace, others: list[str]) -> float:
    print(version.name, flush=True)
    size, scene = options.machines, "new" if options.new_project else "full"
    with tempfile.TemporaryDirectory() as folder:
        version.run(
            f"import history, pathlib; home = pathlib.Path({folder!r}); "
            f"history.make_home(home, {size}, {_PAST_UNITS * size}, 7); history.fill_scoreboard(home)"
        )
        server = Server(version, Path(folder), scene, ["--connections-per-address", str(2 * size), *others])
        rate = uvloop.run(_measure(server, options))
        version.check(Path(folder))
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the server.")
    parser.add_argument("--machines", type=int, default=10_000)
    parser.add_argument("--rate", type=float, help="results a second; without it, as many as are taken")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--new-project", action="store_true", help="walk the families of every result")
    parser.add_argument("--restart", action="store_true", help="then time the fleet's return after SIGTERM")
    versions.add_option(parser)
    options, others = parser.parse_known_args()
    rate = _rate_of(versions.CURRENT, options, others)
    if options.beside:
        print(
            f"{rate / _rate_of(options.beside, options, others):.2f} times as many as {options.beside.name}"
        )


if __name__ == "__main__":
    main()
