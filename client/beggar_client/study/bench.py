"""This machine's speed, and what it means."""

import time
from collections.abc import Sequence
from typing import Any

from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.engines import AUTO, GPU, uses_cores
from beggar.engine.search.gpus import gpu_searchers
from beggar.engine.search.searcher import Searcher
from beggar.engine.search.sweep import sweep
from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.game.tail import STANDARD_TAIL
from beggar.text import counted, short_number, short_time
from beggar.work.random_deals.relatives import FamilyWalker
from beggar.work.random_deals.walk_threshold import walk_gain

_THRESHOLD, _GPU_THRESHOLD = 2600, 4000  # about those of a full-sized unit
_TARGETS = (5000, 6000, 7000, WORLD_RECORD.cards + 1)
_WARM_UP_SECONDS = 0.3
_SETTLING_SECONDS = 1.5  # for the walk's threshold to come down from a unit's


def deals_per_second(
    setup: Setup,
    cores: int,
    seconds: float,
    gpus: Sequence[Searcher] = (),
    device: str = AUTO,
    walker: FamilyWalker | None = None,
) -> float:
    searcher = best_searcher(setup)
    threshold = (_GPU_THRESHOLD if gpus else _THRESHOLD) * max(1, round((setup.deck.size / 52) ** 2))
    warm, began = (0, time.perf_counter()), time.perf_counter()
    for searched, _ in sweep(searcher, 0, 2**62, threshold, cores, gpus, device, walker):
        if walker:
            walker.relatives(searched)  # as a client does, which tells it what to beat
        now = time.perf_counter()
        if now - began < _WARM_UP_SECONDS:
            warm = searched, now
        elif now - warm[1] >= seconds:
            break
    return (searched - warm[0]) / (now - warm[1])


def _expected_seconds(cards: int, speed: float) -> float:
    return 1 / STANDARD_TAIL.share(cards) / speed


def _measure_walking(cores: int, seconds: float, gpus: Sequence[Searcher], device: str) -> dict[str, Any]:
    """Search the standard game as a volunteer does."""
    deals_per_second(Setup(), cores, min(seconds, _SETTLING_SECONDS), gpus, device, FamilyWalker(Setup(), 0))
    walker = FamilyWalker(Setup(), 0)
    speed = deals_per_second(Setup(), cores, seconds, gpus, device, walker)
    threshold = round(walker.effort.mean_threshold)
    gains = {cards: walk_gain(threshold, cards) for cards in _TARGETS}
    return {
        "threshold": threshold,
        "deals_per_second": speed,
        "gain": {str(cards): gain for cards, gain in gains.items()},
        "expected_seconds": {
            str(cards): _expected_seconds(cards, speed * gain) for cards, gain in gains.items()
        },
    }


def measure(setup: Setup, cores: int, seconds: float, device: str) -> dict[str, Any]:
    """One core is always measured, as the yardstick."""
    gpus, cores = gpu_searchers(setup, device), cores * uses_cores(device)
    one_core = deals_per_second(setup, 1, seconds)
    on_gpus = [deals_per_second(setup, 1, seconds, [gpu], GPU) for gpu in gpus]
    alone = on_gpus + [one_core] * cores
    speed = deals_per_second(setup, max(1, cores), seconds, gpus, device) if len(alone) > 1 else alone[0]
    report = {
        "engine": best_searcher(setup).name,
        "cores": cores,
        "deals_per_second": speed,
        "deals_per_second_one_core": one_core,
        "gpus": [
            {"name": gpu.name, "deals_per_second": rate} for gpu, rate in zip(gpus, on_gpus, strict=True)
        ],
    }
    if setup == Setup():
        report["expected_seconds"] = {str(cards): _expected_seconds(cards, speed) for cards in _TARGETS}
        report["walking"] = _measure_walking(max(1, cores), seconds, gpus, device)
    return report


def bench_lines(report: dict[str, Any]) -> list[str]:
    lines = [f"{report['engine'].capitalize()}"]
    lines.append(f"  1 core    {short_number(report['deals_per_second_one_core'])} deals a second")
    speed, gpus = f"{short_number(report['deals_per_second'])} deals a second", report["gpus"]
    lines += [f"{gpu['name']}: {short_number(gpu['deals_per_second'])} deals a second" for gpu in gpus]
    if len(gpus) + report["cores"] > 1:
        cores = counted(report["cores"], "core")
        lines.append(
            f"{counted(len(gpus), 'GPU')} and {cores} together: {speed}" if gpus else f"  {cores}   {speed}"
        )
    if "expected_seconds" in report:
        walking = report["walking"]
        lines.append(
            f"Families are walked from {walking['threshold']:,} cards, as a volunteer's would be here."
        )
        lines.append("Expected time to a game of at least")
        for cards, seconds in walking["expected_seconds"].items():
            alone = f"{short_time(report['expected_seconds'][cards])} without walking"
            note = "; a world record" if int(cards) > WORLD_RECORD.cards else ""
            lines.append(f"  {int(cards):,} cards   {short_time(seconds)} ({alone}{note})")
    return lines
