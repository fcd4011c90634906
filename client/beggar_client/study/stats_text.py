"""A study's report, for a terminal."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from beggar.text import counted, short_time
from beggar_client.study.summary import MEASURES, Summary

_BARS, _BAR_WIDTH = 12, 46
_ROWS = {
    "Mean": "{mean:,.2f}",
    "  95% interval": "{mean_interval[0]:,.2f} to {mean_interval[1]:,.2f}",
    "Median": "{median:,g}",
    "Std deviation": "{std:,.2f}",
    "Quartiles": "{quartiles[0]:,g} to {quartiles[1]:,g}",
    "Extremes": "{min:,} to {max:,}",
    "Outliers": "{outliers:,}",
}


def _table(title: str, figures: dict[str, Any]) -> Iterator[str]:
    yield ""
    yield f"{title:<18}" + "".join(f"{measure.replace('_', ' ').capitalize():>20}" for measure in MEASURES)
    for label, form in _ROWS.items():
        yield f"{label:<18}" + "".join(f"{form.format(**figures[measure]):>20}" for measure in MEASURES)


def _histogram(lengths: Counter[int], whisker: int) -> Iterator[str]:
    width = next(
        step * 10**power
        for power in range(9)
        for step in (1, 2, 5, 8)
        if step * 10**power * _BARS > whisker * 1.2
    )
    bars = Counter[int]()
    for cards, games in lengths.items():
        bars[min(cards // width, _BARS)] += games
    yield "\nCards in a game"
    for bar in range(min(bars), max(bars) + 1):
        span = f"{bar * width:,} or more" if bar == _BARS else f"{bar * width:,} to {(bar + 1) * width - 1:,}"
        length = round(_BAR_WIDTH * bars[bar] / max(bars.values()))
        yield f"{span:>18} {bars[bar] / lengths.total():6.1%} {'#' * length}"


def report_lines(summary: Summary, report: dict[str, Any]) -> Iterator[str]:
    source = "every deal" if report["seed"] is None else f"seed {report['seed']}"
    starter = "a coin picks who starts" if report["first"] == "coin" else "seat 1 starts"
    yield f"{counted(report['games'], 'game')}: {summary.study.setup}; {source}; {starter}"
    loops = f", {report['loops']:,} of them proved to be loops" if report["loops"] else ""
    yield f"{report['hit_limit']:,} reached the limit of {report['limit']:,} cards{loops}."
    if report["cards"]:
        yield from _table("Finished games", report)
    if report["hit_limit"]:
        yield from _table("With the limited", report["with_limited"])
    if report["cards"]:
        yield "\nWins       " + ", ".join(
            f"seat {seat} {rate:.2%}" for seat, rate in enumerate(report["win_rates"], 1)
        )
        yield "Comebacks  " + ", ".join(
            f"{rate:.2%} from behind at {mark}%" for mark, rate in report["comebacks"].items()
        )
        for pace, times in report["playing_seconds"].items():
            yield f"At {pace} s a card: " + ", ".join(
                f"{name} {short_time(seconds)}" for name, seconds in times.items()
            )
        yield from _histogram(summary.games_by("cards"), report["cards"]["whiskers"][1])
