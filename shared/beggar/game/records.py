"""Published finds. The records are Richard P. Mann's register, as matthewmayer/beggarmypython lists it."""

from functools import cache
from typing import NamedTuple

from beggar.game import reference
from beggar.game.cards import read_deal
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC


class Record(NamedTuple):
    finder: str
    deal: str
    cards: int
    tricks: int


# classic rules, standard deck, shortest first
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

# classic rules; the cards and tricks are those of the lead-in and one cycle
LOOPS = (
    Record("Zanotto 2017", "--K-Q-Q-K-KJ-----KJ-/--J--Q----Q-------J-", 546, 84),
    Record("Casella and others 2024", "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA", 474, 66),
)


@cache
def _published_families() -> dict[str, str]:
    finders: dict[str, list[str]] = {}
    for record in RECORDS + LOOPS:
        finders.setdefault(reference.play(read_deal(record.deal)).family, []).append(record.finder)
    return {family: "; ".join(names) for family, names in finders.items()}


def publisher_of(game: Game) -> str | None:
    """Who published a game of the same family, if anyone did."""
    return _published_families().get(game.family) if game.rules == CLASSIC else None
