"""A study's figures. Only histograms are kept, so memory does not grow with the number of games."""

from collections import Counter
from math import sqrt
from typing import Any

import numpy as np

from beggar.engine.exact.study import COMEBACK_MARKS, Records, Study

MEASURES = ("cards", "tricks", "leader_changes")
_Z_95 = 1.959964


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


def _counted(values: Any) -> Counter[int]:
    return Counter(
        dict(zip(*(column.tolist() for column in np.unique(values, return_counts=True)), strict=True))
    )


class Summary:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.finished = {measure: Counter[int]() for measure in MEASURES}
        self._limited = {measure: Counter[int]() for measure in MEASURES}
        self._wins, self._loops = Counter[int](), 0
        self._comebacks = np.zeros(len(COMEBACK_MARKS), np.int64)

    def add(self, records: Records) -> None:
        is_finished = records["winner"] > 0
        for measure in MEASURES:
            self.finished[measure].update(_counted(records[measure][is_finished]))
            self._limited[measure].update(_counted(records[measure][~is_finished]))
        self._wins.update(_counted(records["winner"]))
        self._loops += int(records["is_loop"].sum())
        self._comebacks += records["comebacks"].sum(axis=0, dtype=np.int64)

    def report(self, paces: tuple[float, ...]) -> dict[str, Any]:
        study, setup, is_exact = self.study, self.study.setup, self.study.games is None
        figures = {measure: describe(self.finished[measure], is_exact) for measure in MEASURES}
        finished, cards = max(1, self.finished["cards"].total()), figures["cards"]
        return {
            **{"rules": setup.rules, "players": setup.players, "deck": setup.deck.name},
            **{"games": study.size, "seed": None if is_exact else str(study.seed), "limit": study.limit},
            "first": "coin" if study.coin_flip else "seat1",
            **figures,
            "win_rates": [self._wins[seat + 1] / finished for seat in range(setup.players)],
            "comebacks": {
                str(mark): int(games) / finished
                for mark, games in zip(COMEBACK_MARKS, self._comebacks, strict=True)
            },
            "hit_limit": self._wins[0],
            "loops": self._loops,
            "with_limited": {
                name: describe(self.finished[name] + self._limited[name], is_exact) for name in MEASURES
            },
            "playing_seconds": {
                f"{pace:g}": {name: cards[name] * pace for name in ("mean", "median", "max")}
                for pace in paces
                if cards
            },
        }
