"""What walking families gains over seeds 0 to 2^30 - 1, and what walking and replaying cost."""

import time
from collections.abc import Callable
from math import exp

import numpy as np

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.sweep import sweep
from beggar.game.rules import Setup
from beggar.game.tail import STANDARD_TAIL
from beggar.protocol.messages import Unit, seed_bytes
from beggar.work.kind import UnitFinds
from beggar.work.random_deals.relatives import FamilyWalker
from beggar.work.random_deals.walk_threshold import walk_gain
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_coordinator.kinds.random_deals import thresholds
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import Settings

SETUP, SEEDS = Setup(), 2**30
CORES = 16  # of the machine whose unit the range stands for, and whose threshold it takes
THRESHOLD = thresholds.fit_unit(
    STANDARD_TAIL, round(CORES * thresholds.nominal_speed(SETUP) * Settings.unit_seconds)
)[1]
TARGETS, GROWTHS = (4000, 4400, 4800), (200, 400, 600, 800, 1000)
_SLICE, _PAIRS, _BATCH = 2**21, 50, 100


class RecordingWalker(FamilyWalker):
    def __init__(self) -> None:
        self.walked: list[tuple[int, int, bool]] = []
        super().__init__(SETUP, 0)
        self.walked.clear()  # of what a new walker tries itself on

    def walk(self, finds: UnitFinds) -> None:
        self.walked += finds
        super().walk(finds)


def seconds_of(work: Callable[[], object]) -> float:
    began = time.thread_time()
    work()
    return time.thread_time() - began


def walking_cost() -> float:
    """As a share of the time, from pairs of the same slice searched with walks and without."""
    searcher, walker, ratios = best_searcher(SETUP), FamilyWalker(SETUP, 0), []
    for first in range(0, _PAIRS * _SLICE, _SLICE):
        walking = seconds_of(lambda: walker.search(searcher, first, _SLICE, THRESHOLD))  # noqa: B023
        ratios.append(seconds_of(lambda: searcher.search(first, _SLICE, THRESHOLD)) / walking)  # noqa: B023
        walker.relatives(first + _SLICE)
    return 1 - float(np.median(ratios))


def replay_seconds(walked: UnitFinds, walker: FamilyWalker) -> float:
    """For one result of a thousand candidates, with every family walk that a young scoreboard asks for."""
    unit = Unit.model_construct(
        id="0" * 16,
        machine=bytes(16),
        rules="classic",
        players=2,
        deck=SETUP.deck.counts,
        deal_function="beggar-deal-1",
        start=seed_bytes(0),
        count=SEEDS,
        threshold=1,
    )
    longest = tuple(sorted(sorted(walked, key=lambda find: find[1])[-1000:]))
    result = HeldUnit(unit, Progress(SEEDS, longest, walker.relatives(SEEDS))).as_result()
    if replay(unit, result).fault:
        raise SystemExit("an honest result failed its replay")
    return seconds_of(lambda: replay(unit, result))


def print_gains(walked: UnitFinds, threshold: float) -> None:
    """A result holds only 16 relatives, so the games are walked again to count them all."""
    seeds, cards, _ = np.array(walked).T
    batches = (slice(first, first + _BATCH) for first in range(0, len(seeds), _BATCH))
    longer = [family.longer_relatives(SETUP, 0, seeds[batch], cards[batch], 0)[0] for batch in batches]
    best = np.maximum(cards, np.concatenate(longer))
    for target in TARGETS:
        reached, expected = best >= target, SEEDS * STANDARD_TAIL.share(target) * walk_gain(threshold, target)
        print(
            f"At least {target:,} cards: {sum(cards >= target)} by search,"
            f" {sum(reached & (cards >= THRESHOLD))} by walking candidates,"
            f" {sum(reached)} by walking from the threshold ({expected:.1f} expected)"
        )
    shares = (np.mean(best - cards >= growth) * exp(growth / STANDARD_TAIL.scale) for growth in GROWTHS)
    print(f"Chance to grow by {GROWTHS} cards, over the tail's:", *(f"{share:.2f}" for share in shares))


def print_whole_walks(walked: UnitFinds) -> None:
    games = [general.game_of(SETUP, seed) for seed, cards, _ in walked if cards >= 2400][:2000]
    bests, positions = [], []
    for game in games:
        whole = family.walk(game)
        bests.append((whole.best or game).cards)
        positions.append(whole.positions)
    seconds = seconds_of(lambda: list(map(family.walk, games))) / len(games)
    print(f"A whole walk: {1e6 * seconds:.0f} µs, for {np.mean(positions):,.0f} positions")
    quick = [family.longer_relatives(SETUP, game.seed or 0, [0], [game.cards], 0)[0][0] for game in games]
    missed = sum(best > max(game.cards, cards) for best, game, cards in zip(bests, games, quick, strict=True))
    print(f"Starting from the middle missed the best deal of {missed} families in {len(games):,}")


def main() -> None:
    settling = FamilyWalker(SETUP, SEEDS)  # as in a client's earlier units
    for first in range(SEEDS, SEEDS + _PAIRS * _SLICE, _SLICE):
        settling.search(best_searcher(SETUP), first, _SLICE, THRESHOLD)
        settling.relatives(SEEDS)
    walker, candidates = RecordingWalker(), []
    for searched, finds in sweep(best_searcher(SETUP), 0, SEEDS, THRESHOLD, usable_cores(), walker=walker):
        walker.relatives(searched)
        candidates += [find.cards for find in finds]
    effort, walked = walker.effort, tuple(walker.walked)
    threshold = effort.mean_threshold
    print(f"{len(candidates)} candidates of at least {THRESHOLD:,} cards:", *candidates)
    print(
        f"{effort.walks:,} walks from {threshold:,.0f} cards on average,"
        f" at {1e6 * effort.walk_seconds / effort.walks:.0f} µs each"
    )
    print(f"Walking, and counting the games for it, takes {walking_cost():.1%} of the time")
    print("Best relatives:", *(relative.cards for relative in walker.relatives(SEEDS)))
    print_gains(walked, threshold)
    print_whole_walks(walked)
    print(f"Replaying a result: {1000 * replay_seconds(walked, walker):.0f} ms")


if __name__ == "__main__":
    main()
