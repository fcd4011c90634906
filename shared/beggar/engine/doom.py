"""What the sieves for `classic` share: a payer with no court card is doomed.

Such a player never wins another pile, and is out within a bounded number of cards. So a sieve may drop
the game there, and needs no rules for its end.
"""

from beggar.game.cards import Deck

MAX_COURTS = 16
_LONGEST = 8192  # a game this long passes whatever the threshold, as it may be a loop


def least_cards(deck: Deck, threshold: int) -> int:
    """The cards that a game must lay before its doom to have a chance; 0 if every game has one."""
    after_doom = 2 * deck.plain + 1  # the doomed player lays only plain cards, the other at most one more
    return min(max(0, threshold - after_doom), _LONGEST)
