"""`beggar stats` against the baseline of speed.py, and its memory. POSIX only."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from speed import compiled, general_engine

GAMES = 10**6


def study(games: int, *options: str) -> tuple[float, int]:
    """The whole command's seconds, start-up included, and its peak memory."""
    command = [sys.executable, "-m", "beggar_client", "stats", "--games", str(games), "--json", *options]
    began, child = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit("the study failed")
    return time.perf_counter() - began, usage.ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="FILE.c")
    source = parser.parse_args().baseline
    study(1)
    with tempfile.TemporaryDirectory() as folder:
        baseline = compiled(source, Path(folder)) if source else general_engine
        for options in (("--cores", "1"), ("--cores", "1", "--rules", "shuffled"), ()):
            ratio = median(study(GAMES, *options)[0] * baseline() / GAMES for _ in range(3))
            print(f"{ratio:.2f} times the baseline's time: {' '.join(options) or 'all cores'}", flush=True)
    print(f"Peak memory for 10^8 games over that for 10^6: {study(100 * GAMES)[1] / study(GAMES)[1]:.3f}")


if __name__ == "__main__":
    main()
