"""Text on its way in and out: decoded, made safe to show, and put in words."""

import unicodedata
from math import inf
from textwrap import shorten

from charset_normalizer import from_bytes

from beggar.errors import InputError

MAX_NAME = 40
_LARGE_NUMBERS = "million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_JOINERS = "\u200c\u200d"  # emoji and some scripts need these two
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"  # Hangul fillers, blank Braille, a null note
_RESERVED_AS_INVISIBLE = {0x2065, *range(0xFFF0, 0xFFF9), *range(0xE0000, 0xE1000)}  # "default ignorable"


def decode_text(data: bytes, source: object = "the input") -> str:
    """A text file however an editor saved it: UTF-8, UTF-16 with its mark, or Windows-1252."""
    # A sample of one character turns off guessing by how a text looks, which a row of cards would mislead.
    match = from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)


def _is_visible(character: str) -> bool:
    """Marks, such as accents and variation selectors, show only on another character."""
    category = unicodedata.category(character)
    is_blank = category in ("Cc", "Cf", "Cs", "Mn", "Me") or category.startswith("Z")
    return not (is_blank or character in _BLANK_LETTERS or ord(character) in _RESERVED_AS_INVISIBLE)


def harmless(text: str) -> str:
    """Drop escape codes, direction overrides and the like, and make all white space single spaces.

    A text with nothing to see in it becomes empty, so that such a name counts as no name.
    """
    if not text.isprintable():
        hidden = ("Cc", "Cf", "Cs")
        text = "".join(
            c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in hidden
        )
    return " ".join(text.split()) if any(map(_is_visible, text)) else ""


def brief(error: BaseException) -> str:
    """An error as one short line, or its type's name if it has no text."""
    return shorten(str(error), 300) or type(error).__name__


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_number(number: float) -> str:
    """Such as `950`, `31.4 million` or `420.0 quadrillion`."""
    if number >= 1000 ** (len(_LARGE_NUMBERS) + 2):
        return f"{number:.1e}"
    for thousands, name in reversed(list(enumerate(_LARGE_NUMBERS, start=2))):
        if round(number / 1000 ** (thousands - 1), 1) >= 1000:
            return f"{number / 1000**thousands:,.1f} {name}"
    return f"{number:,.0f}"


def short_time(seconds: float) -> str:
    for size, name in ((365.25 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * size:
            return f"{short_number(seconds / size)} {name}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


def public_name(name: str, volunteer: str) -> str:
    return harmless(name) or f"volunteer {volunteer[:8]}"
