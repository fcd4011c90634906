"""What looks like cards in a text. This goes by looks alone: `notation.py` decides what is a deal."""

import re

NOISE = re.compile("[\"'`\u2018\u2019\u201c\u201d\ufeff\u200b\ufe0f]")
SUIT = "[SHDC\u2660-\u2667]"
RANK = "(?:10|[2-9TJQKA])"
MARK = "[-._\u2013\u2014\u2026\u2212]"  # a plain card that is no letter or digit
_SEATS = ("12345678", "abcdefgh", ("one", "two", "three", "four", "five", "six", "seven", "eight"))
SEAT = rf"(?:player|hand|seat|p)[ _]*((?a:{'|'.join(_SEATS[2])})|[1-8a-h])(?:[ _]?hand)?"
LABEL = re.compile(
    rf"(?:^|(?<=[\s,;/|{{]))(?:{SEAT}\s*[:=)]|([1-8a-h])\s*[:)]|(?:player\s*)?([1-8])\.\s)", re.I
)
# A word with a letter that no notation uses, such as one with an accent or in another script
PROSE = re.compile(r"(?=[a-z]{0,20}[befgil-pruvwyz])[a-z]{3,}|[a-z]{0,20}[^\W\da-z_]\w*", re.I)

_CARD = rf"(?:{SUIT}?{RANK}{SUIT}?|{MARK}|[01C]|joker)"
_LOOKS_LIKE_CARDS = re.compile(
    rf"""{MARK}{{2}} [JQKA] (?![a-z]{{2}}) | (?<![a-z]{{2}}) [JQKA] {MARK}{{2}}  # a court among plain cards
    | (?<![a-z]) [JQKA] {MARK} (?:[JQKA]{MARK}|/) | {MARK}{{2}} / | (?<![:/.]) / {MARK}{{2}}
    | (?<![\d.]) [0-4]{{16,}} (?!\d) | \b (?!20[0-4][0-4]/20) [0-4]{{4,}} / [0-4]{{4,}} \b  # debts, not years
    | [JQK] [\dJQKAT]{{15}} | [\dJQKAT]{{15}} [JQK]  # real cards, run together
    | (?-i: \b (?=[\dAT/]{{0,15}}[JQK]) [\dJQKAT/]{{5,}} \b )
    | (?: (?<!\w) {_CARD} [\s,/]+ ){{8}} | (?: \b {RANK} {SUIT} [\s,/]+ ){{3}}  # cards set apart
    | (?<!\S) {_CARD} [\s,]+ {_CARD} \s* / | / \s* {_CARD} [\s,]+ {_CARD} (?!\S)""",
    re.I | re.X,
)
_LETTER = r"[^\s,;:=()<>*|!?&/\[\]{}]"
_LONE_CARD = rf"(?:{_CARD}|\d[a-z])(?!{_LETTER})"  # or a card with a mistyped suit
# The words that a / joins stay together, and so do cards set apart, so that no card is dropped from a hand.
_RUN = rf"(?:{_LONE_CARD}(?:[\s,;]+{_LONE_CARD})+|{_LETTER}+)"
_STRETCH = re.compile(rf"{_RUN}(?:[\s\]]*/[\s\[]*{_RUN}?)*", re.I)
_ALL_CARDS = re.compile(rf"(?:{MARK}|{SUIT}|[\dJQKAT\s,;/\[\]])+", re.I)
_FIGURE = re.compile(r".{,3}|\d{4}|(?=.*[5-9])\d+")


def label_seat(label: re.Match[str]) -> int:
    name = next(filter(None, label.groups())).lower()
    return next(list(seats).index(name) + 1 for seats in _SEATS if name in list(seats))


def looks_like_cards(text: str) -> bool:
    """Whether some of the text is plainly cards, though it may be mistyped."""
    return bool(_LOOKS_LIKE_CARDS.search(NOISE.sub("", text)))


def may_hold_cards(text: str) -> bool:
    """A wider test, for a text that would otherwise be passed over."""
    hands = possible_hands(re.sub(r"(?i)seed\W*\d+", "", text))
    signs = r"(?i:[JQKA][^a-z]|[^a-z][JQKA])|[JQKA]{4}|[0-4]{8}|^(?!20\d\d/)[0-4]+/[0-4]+$"
    return looks_like_cards(text) or "#NAME?" in text or any(re.search(signs, hand) for hand in hands)


def stretches(text: str) -> list[str]:
    """The parts of a text that are kept or dropped whole, without the stops or underscores around them."""
    return [re.sub(r"^_*([^._]{8,})[._]+$", r"\1", each) for each in _STRETCH.findall(NOISE.sub("", text))]


def possible_hands(text: str) -> list[str]:
    """A count, a seed or a dash is never one, as it could stand in for a missing card."""
    return [each for each in stretches(text) if _ALL_CARDS.fullmatch(each) and not _FIGURE.fullmatch(each)]
