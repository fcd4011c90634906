"""Published finds.

The records are Richard P. Mann's register, as matthewmayer/beggarmypython lists it. The rest come from
arXiv 2403.13855 and the GitHub repositories JorisT78/beggar-my-neighbour-results,
long-mathematics/beggar-my-neighbour-period and N1k06/cudacamicia.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from beggar.game import reference
from beggar.game.cards import CAMICIA, NAMED_DECKS, Deck, read_deal
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC, KNOCKOUT, MAX_PLAYERS, RULE_SETS, Setup


class Record(NamedTuple):
    finder: str
    deal: str
    cards: int
    tricks: int


# classic rules, standard deck: the games that have held the record, shortest first
RECORDS = (
    Record("Paulhus 1999", "------------KAQ----J------/-JQQK---K----JK--QA-A-JA--", 4791, 670),
    Record("Kleber 1999", "---JQ---K-A----A-J-K---QK-/-J-----------AJQA----K---Q", 5790, 805),
    Record("Collins 2006", "A-QK------Q----KA-----J---/-JAK----A--Q----J---QJ--K-", 6913, 960),
    Record("Mann and Wu 2007", "K-KK----K-A-----JAA--Q--J-/---Q---Q-J-----J------AQ--", 7157, 1007),
    Record("Nessler 2012", "----Q------A--K--A-A--QJK-/-Q--J--J---QK---K----JA---", 7207, 1015),
    Record("Anderson 2013", "--A-Q--J--J---Q--AJ-K---K-/-J-------Q------A--A--QKK-", 7225, 1016),
    Record("Rucklidge 2014", "-J------Q------AAA-----QQ-/K----JA-----------KQ-K-JJK", 7959, 1122),
    Record("Nessler 2021", "----K---A--Q-A--JJA------J/-----KK---------A-JK-Q-Q-Q", 7972, 1106),
    Record("Nessler 2022", "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---", 8344, 1164),
)
WORLD_RECORD = RECORDS[-1]
REGISTER = "http://www.richardpmann.com/beggar-my-neighbour-records.html"
WHERE_TO_REPORT = f"Report a record to Richard P. Mann, who keeps the register at {REGISTER}"

# classic rules: long games that never held the standard deck's record
_LONGEST_OF_CAMICIA = Record("N1k06 2026", "-JK--QKK-QQ---K--J--/------J-----------QJ", 4663, 757)
OTHER_LONG_GAMES = (
    Record("JorisT78 2026", "--Q-K---K-J-A----A-JA-JK--/Q----Q-K-----J-A--------Q-", 7979, 1118),
    _LONGEST_OF_CAMICIA,
)

# classic rules, one deal for each cycle; the cards and tricks are those of the lead-in and one cycle
LOOPS = (
    Record("Zanotto 2017", "--K-Q-Q-K-KJ-----KJ-/--J--Q----Q-------J-", 546, 84),
    Record("Casella and others 2024", "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA", 474, 66),
    Record("Long 2026", "A---QK-A-----Q---Q-A---QK-/-----J----J-K-J--AK-----J-", 43, 7),
    Record("Long 2026", "----------J--------Q-K-KQK/--------J--KQ-AAQAAJ--J---", 1306, 158),
    Record("N1k06 2026", "-------J-----Q-Q-QJ-/J----K--K-J--Q-K-K--", 159, 21),
    Record("N1k06 2026", "----J---KQ--Q--J---J/KQ-Q--------J--K---K", 196, 38),
    Record("N1k06 2026", "------------J--K-K--/---Q-Q-JQ-K-Q-KJ--J-", 256, 37),
    Record("N1k06 2026", "------------J--K-K--/---Q-Q-JQ-KQ-K-J--J-", 255, 37),
    Record("N1k06 2026", "------------J--K-K--/---Q-Q-JQ-K-QK-J--J-", 255, 37),
    Record("N1k06 2026", "--K-K--Q-J----------/K-Q-KJ-----Q-Q-J--J-", 251, 35),
    Record("N1k06 2026", "--K-K--Q-J----------/K-QK-J-----Q-Q-J--J-", 250, 35),
    Record("N1k06 2026", "--K-K--Q-J----------/KQ-K-J-----Q-Q-J--J-", 250, 35),
)
PUBLISHED = RECORDS + OTHER_LONG_GAMES + LOOPS


class Solution(NamedTuple):
    """The answer for a setup whose every even deal has been played."""

    setup: Setup
    solver: str
    longest: Record  # of the games that end
    looping_deals: int

    @property
    def cycles(self) -> tuple[Record, ...]:
        """One deal for each even cycle."""
        return tuple(loop for loop in LOOPS if Deck.of(loop.deal) == self.setup.deck)

    def __str__(self) -> str:
        deck = self.setup.deck
        return (
            f"The {deck.name} deck is solved: {self.solver} played all {deck.distinct_deals:,} deals. "
            f"The longest that ends has {self.longest.cards:,} cards, "
            f"and {self.looping_deals} loop, on {len(self.cycles)} cycles."
        )


_SOLUTIONS = (Solution(Setup(deck=CAMICIA), "N1k06 2026", _LONGEST_OF_CAMICIA, 162),)


def solution_of(setup: Setup) -> Solution | None:
    """The published answer, if a search of this setup can find nothing new. `str` gives it in words."""
    return next((solution for solution in _SOLUTIONS if solution.setup == setup), None)


@cache
def _published_families(deck: Deck, are_loops: bool) -> dict[str, str]:
    """Naming a family means playing its game, so only those that could match are played."""
    finders: dict[str, list[str]] = {}
    for record in LOOPS if are_loops else RECORDS + OTHER_LONG_GAMES:
        if Deck.of(record.deal) == deck:
            finders.setdefault(reference.play(read_deal(record.deal)).family, []).append(record.finder)
    return {family: "; ".join(names) for family, names in finders.items()}


def publisher_of(game: Game) -> str | None:
    """Who published a game of the same family, if anyone did.

    A `knockout` game may run into one once two players are left, as each ends alike under both rules.
    """
    if game.rules not in RULE_SETS:
        return None
    return _published_families(Deck.of(game.family), game.is_loop).get(game.family)


@lru_cache(maxsize=1024)
def publisher_of_deal(deal: str, rules: str) -> str | None:
    """The same, for a written deal that has yet to be played."""
    hands = read_deal(deal)
    seats = {CLASSIC: 2, KNOCKOUT: MAX_PLAYERS}.get(rules, 0)
    could_be = 2 <= len(hands) <= seats and all(hands) and Deck.of(deal) in NAMED_DECKS.values()
    return publisher_of(reference.play(hands, rules)) if could_be else None


def publication_text(game: Game) -> str | None:
    """Whose game this is or runs into, as a sentence."""
    if not (publisher := publisher_of(game)):
        return None
    if game.rules == CLASSIC:
        return f"Its family was published by {publisher}."
    return f"It runs into a classic {'loop' if game.is_loop else 'game'} published by {publisher}."
