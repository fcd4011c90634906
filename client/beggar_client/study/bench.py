"""This machine's speed, and what it means."""

import time
from typing import Any

from beggar.engine.crew import sweep
from beggar.engine.selftest import best_searcher
from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.game.tail import STANDARD_TAIL
from beggar.text import short_number, short_time

_THRESHOLD = 2600  # about that of a full-sized unit
_TARGETS = (5000, 6000, 7000, WORLD_RECORD.cards + 1)
_WARM_UP_SECONDS = 0.3


def deals_per_second(setup: Setup, cores: int, seconds: float) -> float:
    searcher = best_searcher(setup)
    threshold = _THRESHOLD * max(1, round((setup.deck.size / 52) ** 2))
    warm, began = (0, time.perf_counter()), time.perf_counter()
    for searched, _ in sweep(searcher, 0, 2**62, threshold, cores):
        now = time.perf_counter()
        if now - began < _WARM_UP_SECONDS:
            warm = searched, now
        elif now - warm[1] >= seconds:
            break
    return (searched - warm[0]) / (now - warm[1])


def measure(setup: Setup, cores: int, seconds: float) -> dict[str, Any]:
    one_core = deals_per_second(setup, 1, seconds)
    speed = deals_per_second(setup, cores, seconds) if cores > 1 else one_core
    report = {
        "engine": best_searcher(setup).name,
        "cores": cores,
        "deals_per_second": speed,
        "deals_per_second_one_core": one_core,
    }
    if setup == Setup():
        report["expected_seconds"] = {
            str(cards): 1 / STANDARD_TAIL.share(cards) / speed for cards in _TARGETS
        }
    return report


def bench_lines(report: dict[str, Any]) -> list[str]:
    lines = [f"{report['engine'].capitalize()}"]
    lines.append(f"  1 core    {short_number(report['deals_per_second_one_core'])} deals a second")
    if report["cores"] > 1:
        lines.append(f"  {report['cores']} cores   {short_number(report['deals_per_second'])} deals a second")
    if "expected_seconds" in report:
        lines.append("Expected time to a game of at least")
        for cards, seconds in report["expected_seconds"].items():
            note = " (a world record)" if int(cards) > WORLD_RECORD.cards else ""
            lines.append(f"  {int(cards):,} cards   {short_time(seconds)}{note}")
        lines.append(
            "That is for random deals alone. Walking families, as volunteers do, is many times quicker."
        )
    return lines
