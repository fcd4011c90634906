"""Text on its way in and out: decoded, made safe to show, and put in words."""

import codecs
import unicodedata

MAX_NAME = 40
_JOINERS = "\u200c\u200d"  # emoji and some scripts need these two


def decode_text(data: bytes) -> str:
    """A text file however an editor saved it: UTF-8, UTF-16 with its mark, or Windows-1252."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def harmless(text: str) -> str:
    """Drop escape codes, direction overrides and the like, and make all white space single spaces."""
    if text.isprintable():
        return " ".join(text.split())
    hidden = ("Cc", "Cf", "Cs")
    kept = (c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in hidden)
    return " ".join("".join(kept).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_number(number: float) -> str:
    """Such as `950`, `31.4 million` or `4.2e+17`."""
    if number >= 1e15:
        return f"{number:.1e}"
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if number >= size:
            return f"{number / size:.1f} {name}"
    return f"{number:,.0f}"


def short_time(seconds: float) -> str:
    for size, name in ((365.25 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * size:
            return f"{short_number(seconds / size)} {name}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


def public_name(name: str, volunteer: str) -> str:
    return name or f"volunteer {volunteer[:8]}"
