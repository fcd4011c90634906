"""A study's figures. Only histograms are kept, so memory does not grow with the number of games."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from typing import Any

import numpy as np

from beggar.engine.exact.dealing import Numbers
from beggar.engine.exact.study import COMEBACK_MARKS, RECORD, Records, Study

MEASURES = ("cards", "tricks", "leader_changes")
_Z_95 = 1.959964

Counts = dict[str, Numbers]
"""How many games had each value of each measure, each winner, a loop, and each comeback."""


def describe(counts: Counter[int], is_exact: bool) -> dict[str, Any] | None:
    """Quartiles are interpolated as numpy's are. Outliers lie more than 1.5 box lengths outside the box."""
    if not (games := counts.total()):
        return None
    values = sorted(counts)
    ends = np.cumsum([counts[value] for value in values])

    def quantile(share: float) -> float:
        place, part = divmod(share * (games - 1), 1)
        low, high = (
            values[np.searchsorted(ends, min(at, games - 1), side="right")] for at in (place, place + 1)
        )
        return float(low + part * (high - low))

    total, squares = (sum(value**power * counts[value] for value in values) for power in (1, 2))
    std = sqrt((squares * games - total**2) / games / (games if is_exact else max(1, games - 1)))
    mean, margin = total / games, 0 if is_exact else _Z_95 * std / sqrt(games)
    first, third = quantile(0.25), quantile(0.75)
    inside = [
        value for value in values if first - 1.5 * (third - first) <= value <= third + 1.5 * (third - first)
    ]
    return {
        "mean": mean,
        "mean_interval": [mean - margin, mean + margin],
        "median": quantile(0.5),
        "std": std,
        "quartiles": [first, third],
        "whiskers": [inside[0], inside[-1]],
        "min": values[0],
        "max": values[-1],
        "outliers": games - sum(counts[value] for value in inside),
    }


def count(records: Records) -> Counts:
    is_finished, counts = records["winner"] > 0, {"winners": np.bincount(records["winner"])}
    for measure in MEASURES:
        counts[measure] = np.bincount(records[measure][is_finished])
        counts[f"limited_{measure}"] = np.bincount(records[measure][~is_finished])
    counts["loops"] = records["is_loop"].sum(keepdims=True, dtype=np.int64)
    return counts | {"comebacks": records["comebacks"].sum(axis=0, dtype=np.int64)}


def count_batch(study: Study, first: int) -> Counts:
    return count(study.records(first))


def added(parts: Iterable[Counts]) -> Counts:
    total: Counts = {}
    for part in parts:
        for name, numbers in part.items():
            shorter, longer = sorted((total.get(name, numbers[:0]), numbers), key=len)
            total[name] = np.concatenate((longer[: shorter.size] + shorter, longer[shorter.size :]))
    return total


class Summary:
    def __init__(self, study: Study) -> None:
        self.study, self.counts = study, count(np.zeros(0, RECORD))

    @property
    def played(self) -> int:
        return int(self.counts["winners"].sum())

    def add(self, counts: Counts) -> None:
        self.counts = added([self.counts, counts])

    def games_by(self, name: str) -> Counter[int]:
        """One of the counts, as a histogram."""
        return Counter({value: games for value, games in enumerate(self.counts[name].tolist()) if games})

    def report(self, paces: tuple[float, ...]) -> dict[str, Any]:
        study, setup, is_exact = self.study, self.study.setup, self.study.games is None
        figures = {measure: describe(self.games_by(measure), is_exact) for measure in MEASURES}
        finished, cards = max(1, self.games_by("cards").total()), figures["cards"]
        wins = self.games_by("winners")
        return {
            **{"rules": setup.rules, "players": setup.players, "deck": setup.deck.name},
            **{"games": study.size, "seed": None if is_exact else str(study.seed), "limit": study.limit},
            "first": "coin" if study.coin_flip else "seat1",
            **figures,
            "win_rates": [wins[seat + 1] / finished for seat in range(setup.players)],
            "comebacks": {
                str(mark): int(games) / finished
                for mark, games in zip(COMEBACK_MARKS, self.counts["comebacks"], strict=True)
            },
            "hit_limit": wins[0],
            "loops": int(self.counts["loops"][0]),
            "with_limited": {
                name: describe(self.games_by(name) + self.games_by(f"limited_{name}"), is_exact)
                for name in MEASURES
            },
            "playing_seconds": {
                f"{pace:g}": {name: cards[name] * pace for name in ("mean", "median", "max")}
                for pace in paces
                if cards
            },
        }
