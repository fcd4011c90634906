"""Weaving: solving for a cycle card by card, which finds those that lie close to no other.

What a player wins in one pass through the deck is what they lay in the next. A *shuttle* plays one pass: it
lays cards from two *threads*, one for each seat, and adds the piles to two others. One or two shuttles form a
ring, each laying what the one before it wins. They all start at once, on cards that are not yet known, and
the search guesses a card when one is needed. A guess is tested as soon as a pile reaches the same place
of its thread, so only a few are open at a time. Their improbability is the *doubt*, which is kept in bounds.

A card is a set of what it may be, with a bit for each debt: a court card's rank matters only as far as its
payment went. `won` has the cards that piles put on each thread and `laid` those that were taken off it, at
the same places. Thread `2 * shuttle + seat` feeds that seat, and seat 0 leads. Both rows only grow, but for
the court card that is being paid for, so the state of the search is a short row of numbers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import WORD, read_word, write_word
from beggar.game.cards import CARDS, Deck

NAT = 256  # doubt is a negative natural logarithm, in these parts
MAX_LAG = 16
ANY, PLAIN = 2 ** len(CARDS) - 1, 1

# A setting says how the shuttles start. For each shuttle and seat it has the thread that its piles go to; the
# lag, which is the place there of its first pile, counted from the first card to be laid; and the debt that
# ended the pile before. A shuttle may keep seat 1's piles for itself, as that hand does when it is small.
ROUTE, LAG, LAST_DEBT = 0, 4, 8
SHUTTLES, KEEPS, PART, PARTS, SETTING = range(12, 17)
_MOST_FOUND = 2048  # by one call; only a deck that teems with cycles has more
_MOST_STEPS = 2**24  # of one call, or a third of a second: a round must end promptly, whatever the deck
_SPLIT_DEPTH = 24  # the branches that are this many guesses deep are dealt among the parts

# The state. The first two fields are each followed by a thread, and most of the others by a shuttle.
_NEXT_LAID, _NEXT_WON = 0, 4
_TURN, _WINNER, _CARDS_LEFT, _PLAIN_LEFT, _COURTS_LEFT = range(8, 18, 2)
_PAYING, _COURT, _COURT_LAID, _COURT_WON = range(18, 26, 2)  # the next card's number in the payment, or 0
_RANKS_LEFT = 26  # followed by `2 * (debt - 1) + shuttle`
_DOUBT, _GUESSES, _SHUTTLE, _OPTIONS = range(34, 38)
_STATE = 40
_UNDECIDED, _DONE = 2, 3  # in place of a winner
# The options for a card. Before a trick, the options are instead a bit for each seat that may win it.
_LAY_COURT, _LAY_PLAIN, _PAY_OFF = 1, 2, 4

LoomState = NDArray[np.int16]
u32 = np.uint32  # an index of this type spares numba's check for a negative one


class Loom(NamedTuple):
    """The memory of one search."""

    deck: Numbers
    surprise: Numbers  # the doubt of guessing each set of cards
    logarithms: Numbers  # of each number up to the size of the deck
    setting: Numbers
    origins: Numbers  # the place of each thread's first card to be laid
    first_won: Numbers  # and of its first pile
    won: Cards
    laid: Cards
    state: LoomState
    saved: LoomState  # a row for each guess that has options left
    found: Cards  # a row of sets for each position, with an empty set between the hands


def _new_loom(deck: Deck) -> Loom:
    holders = [np.dot(deck.counts, cards >> np.arange(len(CARDS)) & 1) for cards in range(ANY + 1)]
    logarithms = np.round(NAT * np.log(np.arange(deck.size + 1).clip(1))).astype(np.int64)
    thread_size = 2 * deck.size + 4 * MAX_LAG
    won, laid = np.zeros((2, 4 * thread_size), np.uint8)
    return Loom(
        np.array(deck.counts, np.int64),
        logarithms[deck.size] - logarithms[holders],
        logarithms,
        np.zeros(SETTING, np.int64),
        np.arange(4, dtype=np.int64) * thread_size + MAX_LAG,
        np.zeros(4, np.int64),
        won,
        laid,
        np.zeros(_STATE, np.int16),
        np.zeros(4 * thread_size * _STATE, np.int16),
        np.zeros((_MOST_FOUND, 2 * thread_size), np.uint8),
    )


@inline
def _set_up(loom: Loom) -> None:
    state, setting, size = loom.state, loom.setting, loom.logarithms.size - 1
    for place in range(loom.won.size):
        loom.won[place] = loom.laid[place] = ANY
    for field in range(_STATE):
        state[field] = 0
    state[_WINNER + 1] = _DONE
    for hand in range(2 * setting[SHUTTLES]):
        shuttle, thread, debt = hand // 2, setting[ROUTE + hand], setting[LAST_DEBT + hand]
        first = loom.first_won[thread] = loom.origins[thread] + setting[LAG + hand]
        state[_NEXT_LAID + thread], state[_NEXT_WON + thread] = loom.origins[thread], first
        for back in range(debt + 1 if debt else 0):
            loom.won[first - 1 - back] = PLAIN if back < debt else 1 << debt
        state[_CARDS_LEFT + shuttle] += (
            size if setting[KEEPS] else (size + hand % 2) // 2 - setting[LAG + hand]
        )
        state[_WINNER + shuttle] = _UNDECIDED
        state[_PLAIN_LEFT + shuttle], state[_COURTS_LEFT + shuttle] = loom.deck[0], size - loom.deck[0]
        for rank in range(1, loom.deck.size):
            state[_RANKS_LEFT + 2 * (rank - 1) + shuttle] = loom.deck[rank]


@inline
def _as_won(loom: Loom, thread: int, place: int) -> int:
    """The card that a pile has put at a place, or any if none has yet."""
    return int(loom.won[u32(place)] | ANY * (place >= loom.state[u32(_NEXT_WON + thread)]))


@inline
def _as_laid(loom: Loom, thread: int, place: int) -> int:
    return int(loom.laid[u32(place)] | ANY * (place >= loom.state[u32(_NEXT_LAID + thread)]))


@inline
def _is_guess(loom: Loom, thread: int, place: int) -> bool:
    return bool((place < loom.first_won[u32(thread)]) | (place >= loom.state[u32(_NEXT_WON + thread)]))


@inline
def _card_options(loom: Loom, shuttle: int) -> tuple[int, int, int]:
    """Return the options, what the next card may be, and what the court card being paid for may be."""
    state = loom.state
    turn, winner, paying = (
        state[u32(_TURN + shuttle)],
        state[u32(_WINNER + shuttle)],
        state[u32(_PAYING + shuttle)],
    )
    source, target = 2 * shuttle + turn, loom.setting[u32(ROUTE + 2 * shuttle + winner)]
    card = _as_won(loom, source, state[u32(_NEXT_LAID + source)])
    card &= _as_laid(loom, target, state[u32(_NEXT_WON + target)])
    court = state[u32(_COURT + shuttle)] & _as_won(loom, source ^ 1, state[u32(_COURT_LAID + shuttle)])
    court &= _as_laid(loom, target, state[u32(_COURT_WON + shuttle)])
    goes_on, pays_off = (paying == 0) | (court >> paying > 1), (court >> paying & 1) * (winner != turn)
    options = (card > PLAIN) * _LAY_COURT | (card & PLAIN) * (goes_on * _LAY_PLAIN | pays_off * _PAY_OFF)
    return options * (state[u32(_CARDS_LEFT + shuttle)] > 0), card, court


@inline
def _narrow_court(loom: Loom, shuttle: int, thread: int, court: int) -> None:
    state = loom.state
    laid_at, wider = state[u32(_COURT_LAID + shuttle)], state[u32(_COURT + shuttle)]
    state[_DOUBT] += (loom.surprise[u32(court)] - loom.surprise[u32(wider)]) * _is_guess(
        loom, thread, laid_at
    )
    loom.laid[u32(laid_at)], loom.won[u32(state[u32(_COURT_WON + shuttle)])] = court, court
    state[u32(_COURT + shuttle)] = court


@inline
def _draw_from_deck(loom: Loom, shuttle: int, is_court: bool) -> bool:
    """Count a card that will be in the position found. Return whether the deck had one left."""
    state, field = loom.state, (_COURTS_LEFT if is_court else _PLAIN_LEFT) + shuttle
    left, all_left = state[u32(field)], state[u32(_PLAIN_LEFT + shuttle)] + state[u32(_COURTS_LEFT + shuttle)]
    state[u32(field)] = left - 1
    if not loom.setting[KEEPS]:  # it must use the whole deck, so a kind of card that runs short is unlikely
        odds = loom.logarithms[u32(all_left)] - loom.logarithms[u32(left)]
        state[_DOUBT] += odds - loom.surprise[ANY - PLAIN if is_court else PLAIN]
    return bool(left > 0)


@inline
def _end_trick(loom: Loom, shuttle: int, target: int) -> bool:
    """Return False if the shuttle's pass has ended with the lead in the wrong hand."""
    state, winner = loom.state, loom.state[u32(_WINNER + shuttle)]
    if loom.setting[KEEPS]:  # it ends when the small hand is again as it began
        small, size = 2 * shuttle + 1, loom.setting[LAG + 1]
        top = state[u32(_NEXT_LAID + small)]
        is_done = state[u32(_NEXT_WON + small)] - top == size and loom.won[u32(top)] >> size - 1 & 1 == 1
    else:
        is_done = state[u32(_CARDS_LEFT + shuttle)] == 0
    state[u32(_TURN + shuttle)], state[u32(_PAYING + shuttle)], state[u32(_COURT + shuttle)] = winner, 0, 0
    state[u32(_WINNER + shuttle)] = _DONE if is_done else _UNDECIDED
    return not is_done or target % 2 == 0


@inline
def _lay(loom: Loom, shuttle: int, option: int, card: int, court: int) -> bool:
    """Lay a card and add it to the winner's thread. Return False if no cycle of the deck can follow."""
    state = loom.state
    turn, winner, paying = (
        state[u32(_TURN + shuttle)],
        state[u32(_WINNER + shuttle)],
        state[u32(_PAYING + shuttle)],
    )
    source, target = 2 * shuttle + turn, loom.setting[u32(ROUTE + 2 * shuttle + winner)]
    laid_at, won_at, is_court = (
        state[u32(_NEXT_LAID + source)],
        state[u32(_NEXT_WON + target)],
        option == _LAY_COURT,
    )
    card = card & ~PLAIN if is_court else PLAIN
    state[_DOUBT] += loom.surprise[u32(card)] * _is_guess(loom, source, laid_at)
    loom.laid[u32(laid_at)], state[u32(_NEXT_LAID + source)] = card, laid_at + 1
    state[_DOUBT] -= loom.surprise[u32(_as_laid(loom, target, won_at))]
    loom.won[u32(won_at)], state[u32(_NEXT_WON + target)] = card, won_at + 1
    state[u32(_CARDS_LEFT + shuttle)] -= 1

    is_kept = loom.setting[KEEPS] & winner
    if won_at >= loom.origins[u32(target)] and not is_kept and not _draw_from_deck(loom, shuttle, is_court):
        return False
    if loom.setting[KEEPS] and state[u32(_NEXT_LAID + (source | 1))] >= state[u32(_NEXT_WON + (source | 1))]:
        return False
    if is_court or not paying:
        state[u32(_TURN + shuttle)], state[u32(_PAYING + shuttle)] = 1 - turn, is_court
        state[u32(_COURT + shuttle)] = card * is_court
        state[u32(_COURT_LAID + shuttle)], state[u32(_COURT_WON + shuttle)] = laid_at, won_at
        return True
    _narrow_court(loom, shuttle, source ^ 1, 1 << paying if option == _PAY_OFF else court & -2 << paying)
    state[u32(_PAYING + shuttle)] = paying + 1
    if option == _LAY_PLAIN:
        return True
    rank = u32(_RANKS_LEFT + 2 * (paying - 1) + shuttle)
    state[rank] -= state[u32(_COURT_WON + shuttle)] >= loom.origins[u32(target)] and not is_kept
    return bool(state[rank] >= 0 and _end_trick(loom, shuttle, target))


@inline
def _keep_if_closed(loom: Loom, found: int) -> bool:
    """Once every pass has ended: if the ring closes, keep the hands that the first shuttle has won."""
    state, setting, at = loom.state, loom.setting, 0
    if found == len(loom.found) or state[_NEXT_WON] != state[_NEXT_LAID] + setting[LAG]:
        return False
    for seat in range(2):
        thread = setting[ROUTE + (seat ^ setting[ROUTE] & 1)]
        top = state[_NEXT_LAID + thread] if setting[KEEPS] & seat else loom.origins[thread]
        for place in range(top, state[_NEXT_WON + thread]):
            loom.found[found, at] = loom.won[place] & _as_laid(loom, thread, place)
            at += 1
        at += 1
    return True


@inline
def _copy_state(target: LoomState, target_row: int, source: LoomState, source_row: int) -> None:
    for field in range(0, _STATE, WORD // 2):  # `read_word` counts in bytes
        write_word(
            target, 2 * (target_row * _STATE + field), read_word(source, 2 * (source_row * _STATE + field))
        )


@inline
def _go_back(loom: Loom, depth: int) -> None:
    state = loom.state
    _copy_state(state, 0, loom.saved, depth)
    for shuttle in range(2):
        court, laid_at, won_at = (
            state[_COURT + shuttle],
            state[_COURT_LAID + shuttle],
            state[_COURT_WON + shuttle],
        )
        if court:
            loom.laid[u32(laid_at)], loom.won[u32(won_at)] = court, court


@inline
def _search(loom: Loom, most_doubt: int, found: int, steps: int) -> tuple[int, int]:
    """Return how many positions have now been found, and how many of the steps are left."""
    state, depth, branches, is_alive = loom.state, 0, 0, True
    while (is_alive or depth) and steps:
        steps -= 1
        if is_alive:
            is_behind = state[_CARDS_LEFT + 1] > state[_CARDS_LEFT]
            shuttle = int((state[_WINNER] == _DONE) | (state[_WINNER + 1] != _DONE) & is_behind)
            wanted = ANY
        else:
            depth -= 1
            _go_back(loom, depth)
            shuttle, wanted = int(state[_SHUTTLE]), int(state[_OPTIONS])
        winner = state[u32(_WINNER + shuttle)]
        options, card, court = _card_options(loom, shuttle) if winner < _UNDECIDED else (3, 0, 0)
        options &= wanted
        option = options & -options
        if winner == _DONE:
            if state[_GUESSES] >= _SPLIT_DEPTH or loom.setting[PART] == 0:  # every part meets the others
                found += _keep_if_closed(loom, found)
            option = 0
        elif option != options:
            state[_GUESSES] += 1
            branches += state[_GUESSES] == _SPLIT_DEPTH
            is_ours = state[_GUESSES] != _SPLIT_DEPTH or branches % loom.setting[PARTS] == loom.setting[PART]
            if is_ours and (option != _LAY_COURT or state[_DOUBT] <= most_doubt):
                state[_SHUTTLE], state[_OPTIONS] = shuttle, options - option
                _copy_state(loom.saved, depth, state, 0)
                depth += 1
            else:
                option = 0
        if option and winner == _UNDECIDED:
            state[u32(_WINNER + shuttle)], is_alive = option - 1, True
        else:
            is_alive = option != 0 and _lay(loom, shuttle, option, card, court)
    return found, steps


@kernel
def _weave(loom: Loom, settings: Numbers, most_doubt: int) -> int:
    found, steps = 0, _MOST_STEPS
    for row in range(len(settings)):
        for field in range(SETTING):
            loom.setting[field] = settings[row, field]
        _set_up(loom)
        found, steps = _search(loom, most_doubt, found, steps)
    return found


def weave(deck: Deck, settings: Numbers, most_doubt: int) -> list[tuple[bytes, bytes]]:
    """The two hands, as sets of cards, of each position that may be on a cycle. Most are not."""
    loom = _new_loom(deck)
    rows = loom.found[: _weave(loom, settings, most_doubt * NAT)]
    hands = dict.fromkeys(row.tobytes().rstrip(b"\0").partition(b"\0")[::2] for row in rows)
    return [(leading, other) for leading, other in hands if leading and other and 0 not in other]
