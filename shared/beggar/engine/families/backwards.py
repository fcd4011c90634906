"""Playing `classic` tricks backwards, to visit every position that leads to a given one: the root.

The leader of a position won the trick before, so its pile is the bottom of the leader's hand.
Reading upwards, a pile is a court card with exactly its debt in plain cards under it, then any
number of court cards whose payment was cut short, then the plain cards that opened the trick.
Each place where the pile could begin gives one predecessor.

Un-laying a card puts it on top of a hand. Hands grow downwards through one long row each and
nothing in use is ever overwritten, so a position is only four indices, and a frame of the
depth-first walk is a few integers: a pile read as far as one of its court cards.

A walk that wants only the longest deal leaves out nearly all of that. A hand whose bottom is not the end
of a pile is *stuck*: it won no earlier trick, so its game cannot go back much further. Of all the places
where a pile could begin, just one leaves its winner unstuck, unless the pile reaches the top of the hand.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import WORD, read_word, write_word
from beggar.game.cards import CARDS, DEBT

MAX_DEPTH = 2**15  # in cards
_MAX_DEBT = max(DEBT.values())

ASCII = np.frombuffer(CARDS.encode(), np.uint8).astype(np.int64)

# A frame. The layer laid the court card that the pile has been read up to; GAP plain cards lie
# above it, and from OPENING to LAST_OPENING of them are still to be tried as the trick's first cards.
_WINNER, _WINNER_TOP, _WINNER_END, _LOSER_END, _LAYER, _LAYER_TOP, _OTHER_TOP = range(7)
_GAP, _OPENING, _LAST_OPENING, _TRICKS, _FRAME = range(7, 12)
# The tally of a walk. Its cards and tricks are counted from the root. UNEVENNESS is the fewest cards by
# which a leading hand has missed an even deal's.
POSITIONS, EVEN_DEALS, BEST_CARDS, BEST_TRICKS, UNEVENNESS, CUT_SHORT, _TALLY = range(7)
UNBEATEN = 2**31  # in place of the best deal's tricks, while no deal has passed the cards to beat


class Workspace(NamedTuple):
    """The memory that a walk uses, as kernels allocate none."""

    hands: Cards
    frames: Numbers
    tally: Numbers
    best: Cards  # the longest even deal so far
    listed: Cards  # the first even deals that are met, a row each


class Walked(NamedTuple):
    """What a walk found, under either rules. Each deal is one row of cards."""

    best: str | None
    even_deals: int
    positions: int
    complete: bool
    listed: list[str]


def new_workspace(deck_size: int, most_listed: int = 0) -> Workspace:
    """It serves any smaller deck too."""
    return Workspace(
        np.empty((2, MAX_DEPTH + deck_size), np.uint8),
        np.empty((MAX_DEPTH // 2, _FRAME), np.int64),
        np.zeros(_TALLY, np.int64),
        np.zeros(deck_size, np.uint8),
        np.zeros((most_listed, deck_size), np.uint8),
    )


class _Position(NamedTuple):
    leader: int  # its row of `hands`
    top: int
    end: int
    other_top: int
    other_end: int
    tricks: int  # from here to the root


@inline
def _card_at(hands: Cards, at: _Position, place: int) -> int:
    """Of the leading hand followed by the other."""
    if at.top + place < at.end:
        return int(hands[at.leader, at.top + place])
    return int(hands[1 - at.leader, at.other_top + at.top + place - at.end])


@inline
def _compare(hands: Cards, at: _Position, row: Cards) -> int:
    """Negative if the position's cards come before the row's in ASCII order, and 0 if they are the same."""
    for place in range(row.size):
        difference = ASCII[_card_at(hands, at, place)] - ASCII[row[place]]
        if difference:
            return int(difference)
    return 0


@inline
def _cards_back(top: int, other_top: int) -> int:
    return 2 * MAX_DEPTH - top - other_top


@inline
def _note_even_deal(space: Workspace, at: _Position, size: int) -> None:
    hands, tally, best, listed = space.hands, space.tally, space.best[:size], space.listed
    if tally[EVEN_DEALS] < len(listed):
        for place in range(best.size):
            listed[tally[EVEN_DEALS], place] = _card_at(hands, at, place)
    tally[EVEN_DEALS] += 1
    cards = _cards_back(at.top, at.other_top)
    lead = (cards - tally[BEST_CARDS]) or (at.tricks - tally[BEST_TRICKS]) or -_compare(hands, at, best)
    if lead > 0:
        tally[BEST_CARDS], tally[BEST_TRICKS] = cards, at.tricks
        for place in range(best.size):
            best[place] = _card_at(hands, at, place)


@inline
def bottom(hands: Cards, seat: int, top: int, end: int) -> tuple[int, int]:
    """The plain cards at the bottom of a hand, and the debt of the court card above them, or 0 if none."""
    row, gap = seat * hands.shape[1], 0
    cards = read_word(hands, row + end - WORD)
    while cards == 0 and gap + WORD < end - top:
        gap += WORD
        cards = read_word(hands, row + end - gap - WORD)
    gap = min(gap + (leading_zeros(cards) >> 3), end - top)
    debt = int(hands[np.uint8(seat), np.uint32(end - gap - 1)])
    return gap, debt if gap < end - top else 0


@inline
def is_stuck(hands: Cards, seat: int, top: int, end: int) -> bool:
    gap, debt = bottom(hands, seat, top, end)
    return gap != debt if debt else gap > _MAX_DEBT


@inline
def _unlay_plain(hands: Cards, seat: int, top: int, count: int) -> None:
    """Whole words are written, which spares a branch: whatever lies above a hand is free."""
    row = seat * hands.shape[1]
    write_word(hands, row + top - WORD, 0)
    for done in range(WORD, count, WORD):
        write_word(hands, row + top - done - WORD, 0)


@inline
def _unlay_courts(
    hands: Cards, frame: Numbers, layer: int, top: int, other_top: int, payment: int, near_best: int
) -> None:
    """Read the pile up to the next court card that the trick may have begun with.

    Each court card is given back, with the plain ones paid for it. Short of `near_best` cards from the
    root, no beginning is tried that leaves the winner stuck.
    """
    winner, end = frame[_WINNER], frame[_WINNER_END]
    while True:
        end -= payment + 1
        _unlay_plain(hands, 1 - layer, other_top, _MAX_DEBT)
        hands[np.uint8(layer), np.uint32(top - 1)] = hands[np.uint8(winner), np.uint32(end)]
        top, other_top = top - 1, other_top - payment
        gap, debt = bottom(hands, winner, frame[_WINNER_TOP], end)
        is_choosy = debt != 0 and _cards_back(top, other_top) + gap < near_best
        if not is_choosy or debt <= gap:
            break
        layer, top, other_top, payment = 1 - layer, other_top, top, gap
    frame[_LAYER], frame[_LAYER_TOP], frame[_OTHER_TOP] = layer, top, other_top
    frame[_WINNER_END], frame[_GAP] = end, gap
    frame[_OPENING], frame[_LAST_OPENING] = (gap - debt, gap - debt) if is_choosy else (0, gap)


@inline
def _open_pile(hands: Cards, at: _Position, frame: Numbers, near_best: int) -> bool:
    """Start a frame for the trick before this position, if the leader's hand ends as a pile must."""
    payment, debt = bottom(hands, at.leader, at.top, at.end)
    if debt == 0 or debt != payment:
        return False
    is_choosy = _cards_back(at.top, at.other_top) < near_best
    if is_choosy and is_stuck(hands, 1 - at.leader, at.other_top, at.other_end):
        return False
    frame[_WINNER], frame[_WINNER_TOP], frame[_WINNER_END] = at.leader, at.top, at.end
    frame[_LOSER_END], frame[_TRICKS] = at.other_end, at.tricks + 1
    _unlay_courts(hands, frame, at.leader, at.top, at.other_top, payment, near_best)
    return True


@inline
def _next_opening(hands: Cards, frame: Numbers) -> _Position:
    """The predecessor whose trick opens with the next number of plain cards."""
    opening, layer = frame[_OPENING], frame[_LAYER]
    frame[_OPENING] = opening + 1
    leader, by_layer, by_other = layer ^ (opening & 1), opening >> 1, (opening + 1) >> 1
    _unlay_plain(hands, layer, frame[_LAYER_TOP], by_layer)
    _unlay_plain(hands, 1 - layer, frame[_OTHER_TOP], by_other)
    layer_top, other_top = frame[_LAYER_TOP] - by_layer, frame[_OTHER_TOP] - by_other
    top, behind = (layer_top, other_top) if leader == layer else (other_top, layer_top)
    winner_end, loser_end = frame[_WINNER_END] - opening, frame[_LOSER_END]
    end, other_end = (winner_end, loser_end) if leader == frame[_WINNER] else (loser_end, winner_end)
    return _Position(leader, top, end, behind, other_end, frame[_TRICKS])


@inline
def _read_on(hands: Cards, frame: Numbers, near_best: int) -> bool:
    """Take the gap as a payment that the layer cut short, if the court card above it demanded more."""
    gap = frame[_GAP]
    court = frame[_WINNER_END] - gap - 1
    if court < frame[_WINNER_TOP] or hands[np.uint8(frame[_WINNER]), np.uint32(court)] <= gap:
        return False
    _unlay_courts(hands, frame, 1 - frame[_LAYER], frame[_OTHER_TOP], frame[_LAYER_TOP], gap, near_best)
    return True


@inline
def _set_root(hands: Cards, root: Cards, leading: int) -> _Position:
    for place in range(root.size):
        seat = np.int64(place >= leading)
        hands[seat, MAX_DEPTH + place - seat * leading] = root[place]
    top = MAX_DEPTH
    return _Position(0, top, top + leading, top, top + root.size - leading, 0)


@kernel
def walk_back(
    space: Workspace, root: Cards, leading: int, skip: Cards, skip_leading: int, limit: int, only_best: bool
) -> None:
    """Visit the root and all that leads to it, but for the position `skip`, where a cycle comes round.

    Each is given as a row of cards, and the size of the leading hand with which that begins.
    The walk adds to the tally, and stops when that has `limit` positions.
    With `only_best`, leave out the positions with a stuck hand that cannot match the best deal so far.
    """
    hands, frames, tally = space.hands, space.frames, space.tally
    # Since an even deal, a stuck hand has won nothing, and so has laid at most half of the deck.
    # Before each of its cards, the other hand laid at most the largest debt.
    reach = (1 + _MAX_DEBT) * ((root.size + 1) // 2) if only_best else 2 * MAX_DEPTH
    at, depth = _set_root(hands, root, leading), 0
    while tally[POSITIONS] < limit:
        leading, near_best = at.end - at.top, tally[BEST_CARDS] - reach
        if at.tricks == 0 or leading != skip_leading or _compare(hands, at, skip):
            tally[POSITIONS] += 1
            unevenness = abs(leading - (root.size + 1) // 2)
            tally[UNEVENNESS] = min(tally[UNEVENNESS], unevenness)
            if unevenness == 0:
                _note_even_deal(space, at, root.size)
            if min(at.top, at.other_top) < root.size + WORD or depth == len(frames):
                tally[CUT_SHORT] = 1
            else:
                depth += _open_pile(hands, at, frames[np.uint32(depth)], near_best)
        while depth:
            frame = frames[np.uint32(depth - 1)]
            if frame[_OPENING] <= frame[_LAST_OPENING] or _read_on(hands, frame, near_best):
                break
            depth -= 1
        if not depth:
            return
        at = _next_opening(hands, frames[np.uint32(depth - 1)])
    tally[CUT_SHORT] = 1
