"""Choosing a sieve and giving it its memory, as `search/engines.py` and each `sieve` do for a processor."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.engine.exact.dealing import Cards
from beggar.engine.jit import lanes
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.wasm.memory import static
from beggar.engine.sieves import early_exit, knockout
from beggar.engine.sieves.vector import sieve as vector
from beggar.engine.sieves.vector import state
from beggar.engine.sieves.vector.dealing import new_lane_numbers
from beggar.engine.sieves.vector.pool import new_pool
from beggar.game.rules import MAX_PLAYERS

_WIDTH = 16
_MOST_COURTS = knockout._MAX_CARDS + 1  # they are drawn in pairs

_vector_workspace = static(vector.new_workspace(_WIDTH))
_shapes = (_MOST_COURTS, np.int8), (MAX_PLAYERS, np.uint8), (1, np.uint32), (1, np.uint8)
_knockout_games = static(knockout._Games(*(lanes.rows(rows, element, _WIDTH) for rows, element in _shapes)))
_knockout_scratch = static(
    (new_lane_numbers(_WIDTH), lanes.rows(_MOST_COURTS, np.int8, _WIDTH), new_pool(_WIDTH, _MOST_COURTS))
)
_hand_ends = static(np.zeros(MAX_PLAYERS, np.uint8))


class Piece(NamedTuple):
    """Consecutive seeds of one block, and the game that they are dealt for."""

    players: int
    plain: int
    debts: Cards
    keys: NDArray[np.uint32]
    first: int
    seeds: int


_least_cards: Callable[..., int] = inline(early_exit.least_cards)  # it reads only a deck's `plain`


@inline
def _sift_knockout(piece: Piece, threshold: int, passed: NDArray[np.uint32]) -> int:
    players, plain, debts, keys, first, count = piece
    courts, ends, offsets, marks = _knockout_games()
    share, extras = divmod(plain + debts.size, players)
    for seat in range(players):
        _hand_ends()[seat] = knockout._CARD * ((seat + 1) * share + min(seat + 1, extras))
        lanes.store(ends, seat, 0)  # no lane has a game yet
    games = knockout._Games(courts[: debts.size], ends[:players], offsets, marks)
    lane_numbers, draws, pool = _knockout_scratch()
    deals = knockout._Deals(keys, plain, debts, _hand_ends()[:players], first, lane_numbers, draws, pool)
    least = min(threshold, knockout._LONGEST)
    return knockout._sieve(games, deals, count, least, passed)  # type: ignore[arg-type]  # any integers do


@kernel
def sift(piece: Piece, is_knockout: bool, threshold: int, passed: NDArray[np.uint32]) -> int:
    """Put in `passed` the offsets that may be finds, and return how many there are."""
    players, plain, debts, keys, first, count = piece
    least, size = _least_cards(piece, threshold), plain + debts.size
    if least and players == 2 and 1 <= debts.size <= state.MAX_COURTS and size <= state.MAX_CARDS:
        return vector._sieve(
            _vector_workspace(), keys, plain, debts, first, count, least, vector.ROUNDS, passed
        )
    if is_knockout and size <= knockout._MAX_CARDS:
        return _sift_knockout(piece, threshold, passed)
    for offset in range(count):
        passed[offset] = offset
    return count
