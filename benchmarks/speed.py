"""`beggar search` against a baseline, in alternating runs. Each ratio is the median over the rounds.

The baseline is the general engine, or a C program given with --baseline that takes a number of
deals and prints its deals a second first. With --against, it is one core of `classic` at another commit.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from beggar.engine.exact import general
from beggar.engine.jit import lanes
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.searcher import general_searcher
from beggar.game.rules import Setup
from versions import of_commit

AVX2_ONLY = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi2,+bmi,+fma"}
DEALS, BASELINE_DEALS = 30_000_000, 400_000


def report(deals: float, *options: object, environment: dict[str, str] | None = None) -> dict[str, Any]:
    arguments = (
        "--device",
        "cpu",
        "--start",
        0,
        "--count",
        int(deals),
        "--min-cards",
        2600,
        "--json",
        *options,
    )
    command = [sys.executable, "-m", "beggar_client", "search", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | (environment or {}))
    return dict(json.loads(done.stdout))


def search(deals: float, *options: object, environment: dict[str, str] | None = None) -> float:
    return deals / float(report(deals, *options, environment=environment)["seconds"])


def compare(commit: str, rounds: int) -> None:
    """Set each run of this tree against the commit's runs before and after. All must find the same."""
    processors: dict[str, dict[str, str]] = {f"{lanes.host_width()} lanes": {}}
    if lanes.host_width() == 64:
        processors["AVX2 only"] = AVX2_ONLY
    older = of_commit(commit).variables
    for name, processor in processors.items():
        turns = [processor | older, *[processor, processor | older] * rounds]
        runs = [report(DEALS, "--cores", 1, environment=turn) for turn in turns]
        finds = [[(game["seed"], game["cards"]) for game in run["games"]] for run in runs]
        if not finds[0] or any(found != finds[0] for found in finds):
            raise SystemExit(f"{name}: this tree and {commit} do not find the same games")
        speeds = [DEALS / run["seconds"] for run in runs]
        theirs, ours = speeds[::2], speeds[1::2]
        ratios = [2 * speed / sum(pair) for speed, pair in zip(ours, pairwise(theirs), strict=True)]
        print(
            f"{name}: {median(ours) / 1e6:.1f} million a second against {median(theirs) / 1e6:.1f},"
            f" {median(ratios):.2f} x ({min(ratios):.2f} to {max(ratios):.2f}),"
            f" and the same {len(finds[0])} games"
        )


def general_engine() -> float:
    began = time.perf_counter()
    general_searcher(Setup()).search(0, BASELINE_DEALS, 2600)
    return BASELINE_DEALS / (time.perf_counter() - began)


def compiled(source: Path, folder: Path) -> Callable[[], float]:
    program = folder / "baseline"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return lambda: float(subprocess.check_output([program, str(BASELINE_DEALS)]).split()[0])


def mean_cards(setup: Setup) -> float:
    return float(general.play_seeds(setup, 0, range(50_000))["cards"].mean())


def knockout(players: int, environment: dict[str, str] | None = None) -> Callable[[], float]:
    """Scaled to classic deals, so that its ratio is by the card."""
    scale = mean_cards(Setup("knockout", players)) / mean_cards(Setup())
    options = "--cores", 1, "--rules", "knockout", "--players", players
    return lambda: scale * search(DEALS if players == 2 else 4e6, *options, environment=environment)


def race(
    contestants: Mapping[str, Callable[[], float]], baseline: Callable[[], float], rounds: int
) -> dict[str, list[tuple[float, float]]]:
    """Print and return each one's speeds, with their ratios to the baseline just before and after."""
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in contestants}
    before = baseline()
    for _ in range(rounds):
        for name, contestant in contestants.items():
            speed, after = contestant(), baseline()
            results[name].append((speed, 2 * speed / (before + after)))
            before = after
    for name, runs in results.items():
        speeds, ratios = zip(*runs, strict=True)
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(f"{name:<28}{median(speeds) / 1e6:6.2f} million a second {median(ratios):6.1f} x ({spread})")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="FILE.c")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--against", metavar="COMMIT")
    arguments = parser.parse_args()
    if arguments.against:
        compare(arguments.against, arguments.rounds)
        return
    one_core = f"{lanes.host_width()} lanes, 1 core"
    contestants: dict[str, Callable[[], float]] = {one_core: lambda: search(DEALS, "--cores", 1)}
    if usable_cores() > 1:
        contestants["2 cores"] = lambda: search(2 * DEALS, "--cores", 2)
    if lanes.host_width() == 64:
        contestants["AVX2 only, 1 core"] = lambda: search(DEALS, "--cores", 1, environment=AVX2_ONLY)
    contestants |= {f"knockout for {players}, by the card": knockout(players) for players in (2, 3, 4, 8)}
    if lanes.host_width() == 64:
        contestants |= {
            f"knockout for {players}, AVX2 only": knockout(players, AVX2_ONLY) for players in (2, 3, 4, 8)
        }

    with tempfile.TemporaryDirectory() as folder:
        baseline = compiled(arguments.baseline, Path(folder)) if arguments.baseline else general_engine
        results = race(contestants, baseline, arguments.rounds)
    if "2 cores" in results:
        pairs = zip(results["2 cores"], results[one_core], strict=True)
        print(f"2 cores over 1: {median(two[0] / one[0] for two, one in pairs):.2f}")


if __name__ == "__main__":
    main()
