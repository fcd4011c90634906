"""Playing `knockout` backwards, and bringing players back in, to reach the even deals that lead to a root.

The leader of a position won the trick before, so its pile is the bottom of the leader's hand. A *step* of the
walk takes one card from there, and gives it back to whoever laid it. That was either the player whom the
rules point to, or one who went out on that very card, and who comes back in just ahead of the later card's
player. So a card has two players at most, however many went out in its trick.

A hand whose bottom is not the end of a pile is *stuck*: it has won nothing since the deal, so going backwards
it only grows. A stuck hand that is larger than an even deal's therefore ends its branch. That loses no even
deal, and leaves about ten times as much to walk for each further player.

As that is still too much for many players, the walk goes by *bands* of depth, counted in cards from the root.
The first pass brings nobody back, and learns how deep the family goes. Each later pass brings its first
player back within one band, the deepest first. So a walk that stops early has looked where the longest deals
are, and one that does every band has met each position once.

Hands grow downwards through one long row each, as in `backwards`. There is a frame for each card taken back.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.families.backwards import ASCII, MAX_DEPTH, UNBEATEN, bottom, is_stuck
from beggar.engine.jit.compiling import inline, kernel
from beggar.game.cards import CARDS
from beggar.game.rules import MAX_PLAYERS

HAND_ENDS = len(CARDS)  # in a root, after the cards of each hand
ANY_REACH = 2 * MAX_DEPTH
_FIRST_BAND = 16  # cards deep; each later one is twice the last

# The marks. First come four for each seat: where its hand starts and ends, and who plays before and after it.
_TOP, _END, _BEFORE, _AFTER = range(0, 4 * MAX_PLAYERS, MAX_PLAYERS)
(
    STEPS, POSITIONS, EVEN_DEALS, LISTED, BEST_CARDS, BEST_TRICKS, TOO_DEEP,  # what the walk has found
    _PLAYERS, _DECK_SIZE, _EVEN_HAND, _REACH,  # what it was asked for
    _DEEPEST, _BAND_FROM, _BAND_TO, _BAND_WIDTH, _ROOT, _ROOT_PLAYERS, _PLAYERS_IN, _DEPTH, _MARKS,
) = range(4 * MAX_PLAYERS, 4 * MAX_PLAYERS + 20)  # fmt: skip

# What a card was to its trick.
_LAST_CARD = 0  # it finished the payment that won the pile
_PAYMENT = 1  # it left some of a debt still owed
_UNOWED = 2  # it finished or followed a payment to a player who was out, so the pile stayed on the table
_COURT = 3
_OPENING = 4  # it came before any court card
# Who may have laid a card, as two bits: a player who stayed in, and one who went out on it.
_STAYED_IN, _WENT_OUT, _EITHER = 1, 2, 3

# A frame. Its card was laid by SEAT, who CAME_BACK for it or not, and had a ROLE in the WINNER's trick.
# The pile stops short of FLOOR in the winner's row. OWNER says who may have laid the next court card up.
# CHOICES has two bits for each role that the card before may have had, and loses each as it is tried.
_SEAT, _CAME_BACK, _ROLE, _WINNER, _FLOOR, _OWNER, _TRICKS, _CHOICES, _FRAME = range(9)


class Walk(NamedTuple):
    """A walk in progress, with all of its memory, as kernels allocate none."""

    hands: Cards
    frames: Numbers
    marks: Numbers
    deal: Cards  # the even deal in hand
    best: Cards  # the longest even deal so far
    listed: Cards  # even deals, a row each; the walk pauses when it is full


def new_walk(deck_size: int, most_listed: int = 0) -> Walk:
    """It serves any smaller deck too."""
    return Walk(
        np.empty((MAX_PLAYERS, MAX_DEPTH + deck_size), np.uint8),
        np.empty((MAX_DEPTH - deck_size, _FRAME), np.int64),
        np.zeros(_MARKS, np.int64),
        np.zeros(deck_size, np.uint8),
        np.zeros(deck_size, np.uint8),
        np.zeros((most_listed, deck_size), np.uint8),
    )


@inline
def _mark(walk: Walk, name: int, seat: int) -> int:
    return int(walk.marks[np.uint8(name + seat)])


@inline
def _holds(walk: Walk, seat: int) -> int:
    return _mark(walk, _END, seat) - _mark(walk, _TOP, seat)


@inline
def _is_hopeless(walk: Walk, seat: int) -> bool:
    top, end = _mark(walk, _TOP, seat), _mark(walk, _END, seat)
    return bool(end - top > walk.marks[_EVEN_HAND] and is_stuck(walk.hands, seat, top, end))


@inline
def _is_even(walk: Walk, seat: int) -> bool:
    players = walk.marks[_PLAYERS]
    if walk.marks[_PLAYERS_IN] < players or _holds(walk, seat) != walk.marks[_EVEN_HAND]:
        return False
    for later in range(1, players):
        seat = _mark(walk, _AFTER, seat)
        if _holds(walk, seat) != (walk.marks[_DECK_SIZE] + players - 1 - later) // players:
            return False
    return True


@inline
def _note_even_deal(walk: Walk, seat: int, cards: int, tricks: int) -> None:
    marks, size = walk.marks, 0
    lead = (cards - marks[BEST_CARDS]) or (tricks - marks[BEST_TRICKS])
    for _ in range(marks[_PLAYERS]):
        for place in range(_mark(walk, _TOP, seat), _mark(walk, _END, seat)):
            walk.deal[size] = walk.hands[seat, place]
            lead = lead or ASCII[walk.best[size]] - ASCII[walk.deal[size]]
            size += 1
        seat = _mark(walk, _AFTER, seat)
    marks[EVEN_DEALS] += 1
    if len(walk.listed):
        for place in range(size):
            walk.listed[marks[LISTED], place] = walk.deal[place]
        marks[LISTED] += 1
    if lead > 0:
        marks[BEST_CARDS], marks[BEST_TRICKS] = cards, tricks
        for place in range(size):
            walk.best[place] = walk.deal[place]


@inline
def _visit(walk: Walk, leader: int, depth: int, tricks: int) -> bool:
    """Count a position, unless the first pass has. Return whether the leader's hand ends as a pile must."""
    marks = walk.marks
    if marks[_BAND_WIDTH] == 0 or marks[_PLAYERS_IN] > marks[_ROOT_PLAYERS]:
        marks[POSITIONS] += 1
        marks[_DEEPEST] = max(marks[_DEEPEST], depth)
        if _is_even(walk, leader):
            _note_even_deal(walk, leader, depth, tricks)
    payment, debt = bottom(walk.hands, leader, _mark(walk, _TOP, leader) + 1, _mark(walk, _END, leader))
    return debt != 0 and debt == payment


@inline
def _possible_players(walk: Walk, depth: int) -> int:
    """Who may have laid the card before this depth, in this pass."""
    marks = walk.marks
    has_brought_back = marks[_PLAYERS_IN] > marks[_ROOT_PLAYERS]
    may_bring_back = marks[_PLAYERS_IN] < marks[_PLAYERS] and (has_brought_back or depth >= marks[_BAND_FROM])
    may_go_deeper = has_brought_back or depth + 1 < marks[_BAND_TO]
    return int(_STAYED_IN * may_go_deeper + _WENT_OUT * may_bring_back)


@inline
def _choices(walk: Walk, frame: Numbers, depth: int, arrival: int) -> int:
    """What the card before the frame's may have been. Visit the position, if a trick could begin here."""
    marks, role, winner, choices = walk.marks, frame[_ROLE], frame[_WINNER], 0
    gap, debt = bottom(walk.hands, winner, frame[_FLOOR], _mark(walk, _END, winner))
    players = _possible_players(walk, depth)
    if role >= _COURT:
        is_on_cycle = depth == arrival and frame[_TRICKS] == 1 and marks[_PLAYERS_IN] == marks[_ROOT_PLAYERS]
        is_wanted = not (is_on_cycle or _is_hopeless(walk, winner))
        if is_wanted and _visit(walk, frame[_SEAT], depth, frame[_TRICKS]):
            choices |= players << 2 * _LAST_CARD
        if gap and (debt < gap or _holds(walk, winner) - gap <= marks[_EVEN_HAND]):  # or it would be hopeless
            choices |= players << 2 * _OPENING
    if role == _OPENING or debt == 0:
        return choices
    if gap == 0:
        return int(choices | (players & frame[_OWNER]) << 2 * _COURT)
    if gap < debt:
        return choices | players << 2 * _PAYMENT
    return choices | players << 2 * _UNOWED if _possible_players(walk, depth + gap) & _WENT_OUT else choices


@inline
def _bring_back(walk: Walk, later: int) -> int:
    """Seat a player with no cards just before `later`."""
    marks, seat, earlier = walk.marks, walk.marks[_PLAYERS_IN], _mark(walk, _BEFORE, later)
    marks[_PLAYERS_IN] += 1
    marks[_TOP + seat] = marks[_END + seat] = MAX_DEPTH
    marks[_BEFORE + seat], marks[_AFTER + seat] = earlier, later
    marks[_AFTER + earlier] = marks[_BEFORE + later] = seat
    return int(seat)


@inline
def _take_back(walk: Walk, later: Numbers, frame: Numbers) -> None:
    """Try the next of the later card's choices, and fill in the frame of the card before it."""
    marks, choice = walk.marks, trailing_zeros(later[_CHOICES])
    later[_CHOICES] &= later[_CHOICES] - 1
    role, came_back = choice >> 1, choice & 1
    seat, winner, floor, tricks = later[_SEAT], later[_WINNER], later[_FLOOR], later[_TRICKS]
    owner = later[_OWNER] if role == _PAYMENT else _WENT_OUT if role == _UNOWED else _EITHER
    if role == _LAST_CARD:  # the winner had stayed in, and so held a card besides the pile
        winner, floor, tricks, owner = seat, _mark(walk, _TOP, seat) + 1, tricks + 1, _STAYED_IN
        seat = _mark(walk, _AFTER, winner)
    if came_back:
        seat = _bring_back(walk, seat)
    elif role > _PAYMENT:
        seat = _mark(walk, _BEFORE, seat)
    marks[np.uint8(_END + winner)] -= 1
    marks[np.uint8(_TOP + seat)] -= 1
    card = walk.hands[np.uint8(winner), np.uint32(_mark(walk, _END, winner))]
    walk.hands[np.uint8(seat), np.uint32(_mark(walk, _TOP, seat))] = card
    frame[_SEAT], frame[_CAME_BACK], frame[_ROLE], frame[_WINNER] = seat, came_back, role, winner
    frame[_FLOOR], frame[_OWNER], frame[_TRICKS] = floor, owner, tricks


@inline
def _lay_again(walk: Walk, frame: Numbers) -> None:
    marks, seat = walk.marks, frame[_SEAT]
    marks[np.uint8(_END + frame[_WINNER])] += 1
    marks[np.uint8(_TOP + seat)] += 1
    if frame[_CAME_BACK]:
        earlier, later = _mark(walk, _BEFORE, seat), _mark(walk, _AFTER, seat)
        marks[np.uint8(_AFTER + earlier)], marks[np.uint8(_BEFORE + later)] = later, earlier
        marks[_PLAYERS_IN] -= 1


@inline
def _set_root(walk: Walk, root: Cards) -> None:
    marks, seats, end = walk.marks, 0, MAX_DEPTH
    for card in root:
        if card == HAND_ENDS:
            marks[_TOP + seats], marks[_END + seats] = MAX_DEPTH, end
            marks[_BEFORE + seats], marks[_AFTER + seats] = seats - 1, seats + 1
            seats, end = seats + 1, MAX_DEPTH
        else:
            walk.hands[seats, end] = card
            end += 1
    marks[_BEFORE], marks[_AFTER + seats - 1] = seats - 1, 0
    marks[_ROOT_PLAYERS] = marks[_PLAYERS_IN] = seats
    frame = walk.frames[0]  # as for the opening of a trick, of which nothing more can be taken back
    frame[_SEAT] = frame[_CAME_BACK] = frame[_WINNER] = frame[_TRICKS] = 0
    frame[_ROLE], frame[_FLOOR] = _OPENING, marks[_END]


@inline
def _next_band(marks: Numbers) -> bool:
    """Return whether there is one that could hold a longer deal, or any deal if the reach is unlimited."""
    deepest, least = min(marks[_BAND_FROM], marks[_DEEPEST] + 1), max(marks[BEST_CARDS] - marks[_REACH], 0)
    if deepest <= least or marks[_ROOT_PLAYERS] == marks[_PLAYERS]:
        return False
    marks[_BAND_WIDTH] = max(2 * marks[_BAND_WIDTH], _FIRST_BAND)
    marks[_BAND_FROM], marks[_BAND_TO] = max(deepest - marks[_BAND_WIDTH], least), marks[_BAND_FROM]
    return True


@kernel
def begin(walk: Walk, players: int, deck_size: int, to_beat: int, reach: int) -> None:
    """Make ready to look for even deals of over `to_beat` cards. The steps and the tallies are not zeroed.

    No first player is brought back more than `reach` cards short of the longest deal so far.
    """
    marks = walk.marks
    marks[_PLAYERS], marks[_DECK_SIZE], marks[_REACH] = players, deck_size, reach
    marks[_EVEN_HAND] = (deck_size + players - 1) // players
    marks[BEST_CARDS], marks[BEST_TRICKS] = to_beat, UNBEATEN
    marks[_BAND_FROM] = marks[_BAND_TO] = ANY_REACH
    marks[_BAND_WIDTH] = marks[_DEEPEST] = 0
    marks[_ROOT] = marks[_DEPTH] = -1


@kernel
def walk_on(walk: Walk, roots: Cards, arrivals: Numbers, until: int) -> bool:
    """Return True when the walk is done. Pause when its STEPS reach `until`, or its list is full.

    `roots` holds one position, or each of a cycle's: the hands of those still in, from the leader's on.
    `arrivals` has the cards of the trick by which the cycle comes to each, and is 0 for a root on no cycle.
    """
    marks, frames, width = walk.marks, walk.frames, roots.size // arrivals.size
    depth = marks[_DEPTH]
    while marks[STEPS] < until and marks[LISTED] < max(len(walk.listed), 1):
        while depth >= 0 and frames[np.uint32(depth), _CHOICES] == 0:
            _lay_again(walk, frames[np.uint32(depth)])
            depth -= 1
        if depth >= 0:
            _take_back(walk, frames[np.uint32(depth)], frames[np.uint32(depth + 1)])
        elif marks[_ROOT] + 1 < arrivals.size or _next_band(marks):
            root = marks[_ROOT] = (marks[_ROOT] + 1) % arrivals.size
            _set_root(walk, roots[root * width : (root + 1) * width])
        else:
            return True
        marks[STEPS] += 1
        depth += 1
        frame = frames[np.uint32(depth)]
        if depth + 1 == len(frames):
            frame[_CHOICES], marks[TOO_DEEP] = 0, 1
        elif frame[_SEAT] != frame[_WINNER] and _is_hopeless(walk, frame[_SEAT]):
            frame[_CHOICES] = 0
        else:
            frame[_CHOICES] = _choices(walk, frame, depth, arrivals[np.uint32(marks[_ROOT])])
    marks[_DEPTH] = depth
    return False
