"""Deals and decks as people type and save them."""

import csv
import re
from collections.abc import Iterator
from itertools import product

from beggar.errors import InputError
from beggar.game.cards import NAMED_DECKS, PLAIN, Deal, Deck, cut
from beggar.text import decode_text

MAX_DEAL_CARDS = 1000
_MAX_TEXT = 8 * MAX_DEAL_CARDS

_PLAIN_SPELLINGS = str.maketrans(dict.fromkeys("._0C\u2212", PLAIN) | {"\u2013": "--", "\u2026": "---"})
_EM_DASH = "\u2014"  # what word processors make of both -- and ---
_MAX_EM_DASHES = 14
_NOISE = re.compile("[\"'`\u2018\u2019\u201c\u201d\ufeff\u200b]")


def _read_cards(text: str, what: str) -> str:
    cards = "".join(text.split()).upper().translate(_PLAIN_SPELLINGS)
    if stray := re.search("[^-JQKA]", cards):
        raise InputError(f"{stray[0]!r} in the {what} is no card: use J, Q, K, A, and - for any other card")
    return cards


def parse_deck(text: str) -> Deck:
    """`standard`, `camicia`, or the cards spelled out."""
    name = _NOISE.sub("", text).strip().lower()
    if name in NAMED_DECKS:
        return NAMED_DECKS[name]
    try:
        return Deck.of(_read_cards(name, "deck"))
    except InputError:
        raise InputError(
            f"unknown deck {text[:60]!r}: use standard, camicia, or cards such as --------------JJQQKK"
        ) from None


def _split_hands(text: str, players: int | None) -> Deal:
    if re.search("[/|]", text):
        return tuple(_read_cards(hand, "deal") for hand in re.split("[/|]", text))
    words = [_read_cards(word, "deal") for word in text.split()]
    if len(words) > 1 and max(map(len, words)) > 1:
        return tuple(words)
    row, players = "".join(words), players or 2
    if len(row) % players and Deck.of(row) not in NAMED_DECKS.values():
        raise InputError(f"{len(row)} cards do not make {players} equal hands: put a / between the hands")
    return cut(row, players)


def _undo_em_dashes(text: str, players: int | None, deck: Deck | None) -> Deal:
    """Take the one reading of the em dashes that gives a known deck in even hands."""
    first, *rest = text.split(_EM_DASH)
    _read_cards(re.sub(f"[/|{_EM_DASH}]", "", text), "deal")
    decks = [deck] if deck else list(NAMED_DECKS.values())
    readings = set()
    for dashes in product(("--", "---"), repeat=len(rest)) if len(rest) <= _MAX_EM_DASHES else ():
        try:
            deal = _split_hands(first + "".join(map(str.__add__, dashes, rest)), players)
        except InputError:
            continue
        if Deck.of(row := "".join(deal)) in decks and cut(row, len(deal)) == deal:
            readings.add(deal)
    if len(readings) != 1:
        raise InputError(f"each {_EM_DASH} in the deal could be -- or ---: type the plain cards as dots")
    return readings.pop()


def parse_deal(text: str, players: int | None = None, deck: Deck | None = None) -> Deal:
    """Read a deal. It must suit `players` and `deck` where those are given."""
    too_large = InputError(f"a deal has at most {MAX_DEAL_CARDS:,} cards")
    if len(text) > _MAX_TEXT:
        raise too_large
    text = _NOISE.sub("", text).strip()
    if not text:
        raise InputError("the deal is empty: write it as HAND/HAND, such as J--/-Q-")
    deal = _undo_em_dashes(text, players, deck) if _EM_DASH in text else _split_hands(text, players)
    row = "".join(deal)
    if len(row) > MAX_DEAL_CARDS:
        raise too_large
    if "" in deal:
        raise InputError(f"hand {deal.index('') + 1} of the deal has no cards")
    if players not in (None, len(deal)):
        raise InputError(f"the deal has {len(deal)} hands, but --players is {players}")
    if deck and Deck.of(row) != deck:
        raise InputError(f"the deal's cards are {Deck.of(row).name}, not the deck {deck.name}")
    return deal


def deal_lines(data: bytes) -> Iterator[tuple[int, str, str | None]]:
    """Each deal of a file, with its line number and any rules that the file states for it.

    Blank lines and comments are passed over. A file whose header has a `deal` column is read as CSV.
    """
    lines = decode_text(data).splitlines()
    for delimiter in ",;\t":
        header = [name.strip('" ').lower() for name in "".join(lines[:1]).split(delimiter)]
        if "deal" in header:
            rows = csv.DictReader(lines[1:], header, delimiter=delimiter)
            try:
                yield from ((rows.line_num + 1, row["deal"], row.get("rules")) for row in rows if row["deal"])
            except csv.Error as error:
                raise InputError(f"line {rows.line_num + 1}: {error}") from None
            return
    for number, line in enumerate(lines, start=1):
        if deal := line.partition("#")[0].strip().strip("\x1a"):
            yield number, deal, None
