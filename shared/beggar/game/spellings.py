"""The notations in which a card can be spelled."""

import re
from collections.abc import Callable

from beggar.errors import InputError
from beggar.game.cards import PLAIN
from beggar.game.excerpts import MARK, PROSE, RANK, SUIT

_PLAIN_SPELLINGS = str.maketrans(dict.fromkeys("._0C\u2212", PLAIN) | {"\u2013": "--", "\u2026": "---"})
WORD = re.compile(r"[^\s,;]+")
_REAL_CARDS = re.compile(f"(?:{RANK}{SUIT})+|(?:{SUIT}{RANK})+|{RANK}+")  # in one word


def _translated(text: str, courts: str) -> str | None:
    if "0" in text and re.search(MARK, text):  # a date or a number, as nobody spells plain cards both ways
        return None
    cards = re.sub(r"[\s,;]", "", text).translate(_PLAIN_SPELLINGS)
    return (
        cards.translate(str.maketrans(courts, "JQKA"[: len(courts)]))
        if set(cards) <= {PLAIN, *courts}
        else None
    )


def _real_cards(text: str) -> str | None:
    if not all(map(_REAL_CARDS.fullmatch, WORD.findall(text))):
        return None
    return "".join(rank if rank in "JQKA" else PLAIN for rank in re.findall(RANK, text))


# Each gives a text's cards, or None; and has a mark without which it is tried only when it is asked for.
NOTATIONS: dict[str, tuple[Callable[[str], str | None], str]] = {
    "symbols": (lambda text: _translated(text, "JQKA"), ""),
    "debts": (lambda text: _translated(text, "1234"), "[1-4]"),
    "italian": (lambda text: _translated(text, "A23"), "(?s)^(?=.*A).*[23]"),
    "cards": (_real_cards, "[1-9TSHD\u2660-\u2667]"),
}


def stray(hands: list[str], notation: str | None) -> InputError | None:
    """Name the first word or character that is outside the notation that most of the deal is in."""
    text = "/".join(hands)
    has_suits = 2 * len(re.findall(SUIT, text, re.I)) >= len(re.findall(RANK, text, re.I))
    plain = "0" if text.count("0") > len(re.findall(MARK, text)) else f"{MARK}|C"
    cards = {"symbols": f"{plain}|[JQKA]", "debts": f"{plain}|[1-4]", "italian": f"{plain}|[A23]"}
    cards["cards"] = f"{RANK}|{SUIT}" if has_suits else RANK
    tokens = (rf"({PROSE.pattern})|{cards[name]}|[\s,;/]|(.)" for name in cards if notation in (None, name))
    strays = min(
        ([each for each in re.finditer(token, text, re.I) if each.lastindex] for token in tokens), key=len
    )
    if not strays:
        return None
    *earlier, before = text[: strays[0].start()].split("/")
    place = f"character {len(before.lstrip()) + 1}{f' of hand {len(earlier) + 1}' if len(hands) > 1 else ''}"
    advice = (
        "only a deal of a known deck may have words beside it"
        if strays[0][1]
        else "keep to one notation, as in J--/-Q-"
    )
    return InputError(f"{strays[0][0][:40]!r} is no card here, at {place}: {advice}")
