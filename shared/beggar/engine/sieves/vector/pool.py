"""The pool, where deals wait for an idle lane. Each row of a deal is GROUPS rows of lanes, end to end."""

from typing import NamedTuple

import numpy as np

from beggar.engine.jit import lanes
from beggar.engine.jit.lanes import Lanes, Rows, count_before, i8, pick_bytes, store, within_window
from beggar.engine.jit.tracing import traced
from beggar.engine.sieves.vector.state import DEAL_ROWS

GROUPS = 8


class Newcomers(NamedTuple):
    """The lanes that begin a game, and where in the pool their deals are."""

    lanes: Lanes
    pool: Rows
    first: int
    picks: Lanes


def new_pool(width: int, rows: int = DEAL_ROWS) -> Rows:
    return lanes.rows(rows * GROUPS + 1, np.int8, width)  # the last window reaches past the end


@traced
def put(pool: Rows, row: int, group: int, value: Lanes) -> None:
    store(pool, row * GROUPS + group, i8(value))


@traced
def next_deals(pool: Rows, first: int, waiting: int, idle: Lanes) -> Newcomers:
    """Give the deals from place `first` on to the idle lanes, in order, as far as they go."""
    picks = count_before(idle)
    return Newcomers(idle & (picks < within_window(pool, waiting)), pool, first, picks)


@traced
def dealt(newcomers: Newcomers, row: int) -> Lanes:
    """One row of their deals."""
    return pick_bytes(newcomers.pool, row * GROUPS, newcomers.first, newcomers.picks)
