"""Pictures of a study and of a game."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from beggar.engine.loops.explaining import Explanation
from beggar.files import writing
from beggar.game import trace
from beggar.game.cards import write_deal
from beggar.game.outcome import Game
from beggar_client.study import loop_plot


def _draw_hand_sizes(axes: Axes, game: Game) -> None:
    axes.plot(
        trace.hand_sizes(game), linewidth=0.8, label=[f"Seat {seat + 1}" for seat in range(len(game.deal))]
    )
    if game.is_loop:
        axes.axvspan(game.cards - game.cycle_cards, game.cards, color="0.92", label="Repeats for ever")
    axes.set(xlabel="Cards laid", ylabel="Cards in hand", xlim=(0, game.cards), ylim=(0, None))
    axes.set_title(write_deal(game.deal)[:100], family="monospace", fontsize=9)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def plot_game(game: Game, path: Path, explanation: Explanation | None = None) -> None:
    """The sizes of the hands, and under them the cards of an explained loop."""
    rows = loop_plot.rows_of(game, explanation) if explanation else []
    inches = [3.5, max(2, len(rows) * (0.5 if explanation.pieces else 0.17))] if explanation else [3.5]
    figure = Figure(figsize=(9, sum(inches)), layout="constrained")
    panels = figure.subfigures(len(inches), height_ratios=inches, squeeze=False)[:, 0]
    _draw_hand_sizes(panels[0].subplots(), game)
    if explanation:
        loop_plot.draw_rows(panels[1].subplots(), rows, explanation)
    with writing(path):
        figure.savefig(path)


def plot_study(title: str, lengths: Counter[int], report: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(9, 6), layout="constrained")
    figure.suptitle(title)
    (histogram, box), (tail, comebacks) = figure.subplots(2, 2)
    cards, figures = np.array(sorted(lengths)), report["cards"]
    shares = np.array([lengths[length] for length in cards]) / lengths.total()
    low, high = figures["whiskers"]

    end = min(figures["max"], 2 * high)
    histogram.hist(cards, bins=np.arange(0, end + 2 + end // 60, 1 + end // 60), weights=shares)
    histogram.set(title="Lengths", xlabel="Cards", ylabel="Share of games")
    first, third = figures["quartiles"]
    summary = {"med": figures["median"], "q1": first, "q3": third, "whislo": low, "whishi": high}
    fliers = {"fliers": cards[(cards < low) | (cards > high)], "mean": figures["mean"]}
    box.bxp(
        [summary | fliers], orientation="horizontal", showmeans=True, widths=0.4, flierprops={"marker": "|"}
    )
    box.set(title=f"Box plot, with {figures['outliers']:,} outliers", xlabel="Cards", yticks=[])
    tail.semilogy(cards, np.cumsum(shares[::-1])[::-1], drawstyle="steps-pre")
    tail.set(title="The tail", xlabel="Cards", ylabel="Share at least this long")
    bars = comebacks.bar([f"{mark}%" for mark in report["comebacks"]], list(report["comebacks"].values()))
    comebacks.bar_label(bars, fmt="{:.1%}")
    comebacks.set(
        title="Comebacks", xlabel="Point in the game", ylabel="Share whose winner was behind", ymargin=0.12
    )
    with writing(path):
        figure.savefig(path)
