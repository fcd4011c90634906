"""Rule sets, and the setup that turns a seed into a game."""

from dataclasses import dataclass

from beggar.errors import InputError
from beggar.game.cards import STANDARD, Deal, Deck, cut

CLASSIC = "classic"
KNOCKOUT = "knockout"
SHUFFLED = "shuffled"
RULE_SETS = (CLASSIC, KNOCKOUT)  # under which the deal fixes the game, so that it can be searched for
ALL_RULES = (*RULE_SETS, SHUFFLED)

MAX_PLAYERS = 8
MAX_DECK = 208  # four packs; the compiled players keep a card's place in a byte
MAX_TRICKS = 1_000_000


class UndecidedError(InputError):
    """A loop is proved, never presumed, so a game past the limit has no result."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} neither ended nor repeated within the limit of {MAX_TRICKS:,} tricks")


def usual_rules(deal: Deal) -> str:
    """For a deal that comes with none stated."""
    return CLASSIC if len(deal) == 2 else KNOCKOUT


def check_players(rules: str, players: int) -> None:
    if rules not in ALL_RULES:
        raise InputError(f"unknown rules {rules!r}: choose {', '.join(ALL_RULES)}")
    if rules != KNOCKOUT and players != 2:
        raise InputError(f"{rules} is for 2 players, not {players}: use --rules knockout for more")
    if not 2 <= players <= MAX_PLAYERS:
        raise InputError(f"{rules} is for 2 to {MAX_PLAYERS} players, not {players}")


@dataclass(frozen=True)
class Setup:
    """The rules, the number of players and the deck."""

    rules: str = CLASSIC
    players: int = 2
    deck: Deck = STANDARD

    def __post_init__(self) -> None:
        check_players(self.rules, self.players)
        if self.deck.size > MAX_DECK:
            raise InputError(f"a deck has at most {MAX_DECK} cards, and this one has {self.deck.size}")
        if self.deck.size < self.players:
            raise InputError(f"{self.players} players need a card each, and the deck has {self.deck.size}")

    def __str__(self) -> str:
        players = "" if self.rules != KNOCKOUT else f" for {self.players}"
        return f"{self.rules}{players}, {self.deck.name} deck"

    def is_even(self, deal: Deal) -> bool:
        """Whether this is an even deal of the deck, and of no other card."""
        row = "".join(deal)
        return len(row) == self.deck.size and Deck.of(row) == self.deck and cut(row, self.players) == deal
