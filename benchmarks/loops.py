"""What the loop hunt finds on one core, by processor time and with compiling excluded. See docs/loops.md."""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from beggar.engine.loops.hunt import Hunt
from beggar.engine.search.crew import LocalCrew
from beggar.game.cards import CAMICIA, STANDARD, Deal, Deck, read_deal
from beggar.game.records import LOOPS

CASELLA = next(read_deal(loop.deal) for loop in LOOPS if loop.finder.startswith("Casella"))


class Trial(NamedTuple):
    deck: Deck
    starts: list[Deal]
    seconds: float
    counted: str
    count: Callable[[Hunt], int]
    target: int
    most: int | None = None  # that there are to find


TRIALS = {
    "camicia": Trial(CAMICIA, [], 120, "even cycles", lambda hunt: len(hunt.even), 7, most=9),
    "standard": Trial(STANDARD, [], 60, "full cycles", lambda hunt: len(hunt.full), 1000),
    "casella": Trial(STANDARD, [CASELLA], 120, "other even cycles", lambda hunt: len(hunt.even) - 1, 3),
}


def run(name: str, seed: int, stop_at_target: bool) -> bool:
    """Print one line, and return whether the target was met. A round that ends late is not counted."""
    trial = TRIALS[name]
    hunt = Hunt(trial.deck, seed, trial.starts)
    hunt.compile()
    count, even, seconds, seconds_to_target, seconds_to_even = 0, 0, 0.0, None, None
    began = time.process_time()
    for _ in hunt.run(LocalCrew(1)):
        if (now := time.process_time() - began) > trial.seconds:
            break
        count, even, seconds = trial.count(hunt), len(hunt.even), now
        if even and seconds_to_even is None:
            seconds_to_even = seconds
        if count >= trial.target and seconds_to_target is None:
            seconds_to_target = seconds
        if count == trial.most or (stop_at_target and count >= trial.target):
            break
    verdict = "MISSED" if seconds_to_target is None else f"met in {seconds_to_target:.1f} s"
    line = f"{name}, seed {seed}: {count:,} {trial.counted} in {seconds:.1f} s; {trial.target:,} {verdict}"
    if even:
        lengths = Counter(sorted(find.game.cycle_tricks for find in hunt.even[:even]))
        line += f"; {even:,} even, the first in {seconds_to_even:.1f} s, by tricks {dict(lengths)}"
    print(line, flush=True)
    return seconds_to_target is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--quick", action="store_true", help="stop each run once its target is met")
    asked = parser.parse_args()
    met = [run(name, seed, asked.quick) for name in asked.trials for seed in asked.seeds]
    if not all(met):
        raise SystemExit("a target was missed")


if __name__ == "__main__":
    main()
