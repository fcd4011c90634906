"""A picture of why a loop never ends: its cards, a row for each pass or trick of the cycle."""

from itertools import accumulate, pairwise
from math import lcm
from typing import cast

from matplotlib.axes import Axes

from beggar.engine.loops.explaining import Explanation, cycle_positions
from beggar.engine.loops.short_hand import ShortHand
from beggar.game.cards import PLAIN, Deal, Deck, write_deal
from beggar.game.outcome import Game
from beggar.game.reference import CardTable

_MOST_ROWS = 61
_COLOURS = {PLAIN: "0.85", "J": "#0072b2", "Q": "#cc79a7", "K": "#009e73", "A": "#d55e00"}


class _Card(str):
    """A card that `is` and `id` can tell from others of its rank."""


def _passes(explanation: Explanation) -> list[list[str]]:
    """The row of pieces before each pass, and as it comes round."""
    short = ShortHand(Deck.of("".join(explanation.position)))
    table = CardTable(cast(Deal, [list(map(_Card, hand)) for hand in explanation.position]))
    rows = [list(table.hands[0])[: sum(len(piece.cards) for piece in explanation.pieces)]]
    for _ in range(min(lcm(*(piece.passes for piece in explanation.pieces)), _MOST_ROWS - 1)):
        won = short.play_pass(table, len(rows[-1])) or ""
        rows.append(list(table.hands[0])[: len(won)])
    return rows


def rows_of(loop: Game, explanation: Explanation) -> list[list[str]]:
    if explanation.pieces:
        return _passes(explanation)
    positions = cycle_positions(loop)
    return [list(write_deal(hands)) for hands in [*positions, positions[0]][:_MOST_ROWS]]


def _follow_court_cards(axes: Axes, rows: list[list[str]]) -> None:
    for number, (row, next_row) in enumerate(pairwise(rows)):
        places = {id(card): place for place, card in enumerate(next_row)}
        for place, card in enumerate(row):
            if card != PLAIN and id(card) in places:
                axes.plot(
                    [place, places[id(card)]], [number, number + 1], color=_COLOURS[card], linewidth=0.8
                )


def draw_rows(axes: Axes, rows: list[list[str]], explanation: Explanation) -> None:
    for card, colour in _COLOURS.items():
        places = [(x, y) for y, row in enumerate(rows) for x, each in enumerate(row) if each == card]
        axes.plot([x for x, _ in places], [y for _, y in places], "s", color=colour, markersize=9, zorder=3)
        for x, y in places if card != PLAIN else ():
            axes.text(x, y, card, color="white", fontsize=7, weight="bold", ha="center", va="center_baseline")
    axes.set(xticks=[], xlim=(-1, max(map(len, rows))), ylim=(len(rows) - 0.5, -0.5), frame_on=False)
    axes.set_yticks(range(0, len(rows), 1 + len(rows) // 20))
    if explanation.pieces:
        _follow_court_cards(axes, rows)
        for end in accumulate(len(piece.cards) for piece in explanation.pieces[:-1]):
            axes.axvline(end - 0.5, color="0.3", linewidth=0.8)
        title, step = f"The long hand's pieces, against {explanation.position[1]}", "Passes"
    else:
        title, step = "The hands as each trick begins, the leading one first", "Tricks"
    axes.set(title=title, ylabel=f"{step} after trick {explanation.trick} begins")
