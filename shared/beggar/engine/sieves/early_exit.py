"""Where a sieve for `classic` may stop playing a game.

A game is *decided* once a player who owes a debt holds no court card. That player can never win another
pile, and is out within a bounded number of cards. So a sieve drops the game there, and needs no rules for
its end.
"""

from beggar.game.cards import Deck

MAX_COURTS = 16
_LONGEST = 8192  # a game this long passes whatever the threshold, as it may be a loop


def least_undecided(plain: int, threshold: int) -> int:
    """The cards that a game must lay while undecided to have a chance of `threshold`; 0 if any game has."""
    once_decided = 2 * plain + 1  # the loser lays only plain cards, and the winner at most one more
    return min(max(0, threshold - once_decided), _LONGEST)


def least_cards(deck: Deck, threshold: int) -> int:
    return least_undecided(deck.plain, threshold)
