from beggar.game.cards import Deck
from beggar.game.rules import Setup

CASELLA = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
ZANOTTO = "--K-Q-Q-K-KJ-----KJ-/--J--Q----Q-------J-"
SMALL_DECK = "--------------JJQQKK"  # 16 loops, and 517 cards at the longest
SMALL = Setup(deck=Deck.of(SMALL_DECK))
LOOPY = Setup(deck=Deck.of("----JJ"))  # many of its deals are loops
