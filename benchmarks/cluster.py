"""Two one-core workers of a local Dask cluster against `--cores 2`, in alternating runs of each command."""

import argparse
import json
import subprocess
import sys
import time
from statistics import median
from typing import Any

from distributed import LocalCluster

_SEARCH = "search", "--start", 0, "--min-cards", 3500, "--device", "cpu"
_VARYING = "seconds", "engine", "workers"


def _run(*arguments: object) -> tuple[float, dict[str, Any]]:
    """The seconds that a command works for, and the rest of its report."""
    command, began = [sys.executable, "-m", "beggar_client", *map(str, arguments), "--json"], time.monotonic()
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    seconds = report.get("seconds") or time.monotonic() - began
    return seconds, {name: value for name, value in report.items() if name not in _VARYING}


def _compare(name: str, command: tuple[object, ...], address: str, rounds: int) -> None:
    ratios = []
    for _ in range(rounds):
        (alone, expected), (shared, report) = (
            _run(*command, "--cores", 2),
            _run(*command, "--cluster", address),
        )
        if report != expected:
            raise SystemExit(f"{name}: the cluster's answer differs")
        ratios.append(alone / shared)
    spread = f"{min(ratios):.0%} to {max(ratios):.0%}"
    print(
        f"{name}: {median(ratios):.0%} of the speed of --cores 2 ({spread}), in {alone:.0f} s runs",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", help="search, stats or loops; all by default")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="of each run's length")
    options = parser.parse_args()
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        for name, command, size in (
            ("search", (*_SEARCH, "--count"), 1e9),
            ("stats", ("stats", "--seed", 1, "--games"), 2e7),
            ("loops", ("loops", "--seed", 1, "--rounds"), 40),
        ):
            if name in (options.commands or [name]):
                count, address = int(size * options.scale), cluster.scheduler_address
                _run(*command, max(2, count // 20), "--cluster", address)  # the workers load their kernels
                _compare(name, (*command, count), address, options.rounds)


if __name__ == "__main__":
    main()
