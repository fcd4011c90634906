"""Comparing and searching the names that people type. `matching.js` does the same for an export."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters and marks that Unicode does not take apart, as they are typed on a keyboard that lacks them.
_AS_TYPED = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict(zip("łøđðħŧ", "loddht", strict=True))
    | dict.fromkeys("\u2018\u2019\u02bb\u02bc\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
)
_ID_DIGITS = 8  # fewer would match names such as "Abe" or "Ed" by chance


def caseless(name: str) -> str:
    """The same for names that differ only in capitals, spacing, or how their letters are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).upper().casefold().split())


def searchable(name: str) -> str:
    """As `caseless`, without accents or strokes, and with plain quotes and hyphens."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", caseless(name))).translate(_AS_TYPED)


def contains(name: str, part: str) -> str:
    """SQL for whether one expression holds another, which is already `searchable`."""
    # Each call of a Python function waits its turn for the GIL, so plain ASCII is left to SQLite.
    return f"instr(iif({name} GLOB '*[^ -~]*', searchable({name}), lower({name})), {part})"


def volunteer_matches(part: str) -> str:
    """SQL for whether a volunteer's name as it is shown holds `part`, or their id begins with it."""
    shown = "iif(name = '', 'volunteer ' || substr(id, 1, 8), name)"
    return f"({contains(shown, part)} OR (length({part}) >= {_ID_DIGITS} AND instr(id, {part}) = 1))"
