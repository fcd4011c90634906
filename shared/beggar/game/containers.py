"""The values that hold deals in JSON, in a row of a table, and in a replay link."""

import csv
import json
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl

from beggar.game.excerpts import LABEL, MARK, RANK, SEAT, SUIT, label_seat, looks_like_cards

DELIMITERS = "\t;,|"  # the comma late, as it may be a decimal mark beside the others
_NOT_DEALS = ("deck", "family")  # fields of our own that look like cards
_PART_OF_A_HAND = re.compile(rf"{SUIT}?([JQKA]|{RANK}(?={SUIT})){SUIT}?$|{MARK}$|.*({MARK}{{2}}|\s/)", re.I)


class Value(NamedTuple):
    text: str
    rules: str | None = None  # if they are stated beside it


def named_deal(fields: Mapping[str, object]) -> Value | None:
    """The `deal` of an object or a row, or else its hands, such as `playerA` and `playerB`."""

    def text(value: object) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    fields = {name.lower(): value for name, value in fields.items() if value not in ("", None)}
    seats = ((re.fullmatch(SEAT, name), value) for name, value in fields.items())
    hands = sorted((label_seat(seat), text(value)) for seat, value in seats if seat)
    rules = text(fields.get("rules", "")).strip("`").lower() or None
    if "deal" in fields:
        return Value(text(fields["deal"]), rules)
    return Value(" ".join(f"{seat}: {hand}" for seat, hand in hands), rules) if len(hands) > 1 else None


def _is_one_deal(items: list[object]) -> bool:
    """Whether a list is of cards or of hands, and not of deals or records."""
    flat = [each for item in items for each in (item if isinstance(item, list) else [item])]
    return not any(isinstance(each, dict | list) or re.search(r"[/|]|\S{40}", str(each)) for each in flat)


def json_values(data: object, is_sure: bool = True, only_named: bool = False) -> list[Value]:
    """The deals in parsed JSON. Where any is named as one, the fields around it are passed over.

    Under a key that says nothing, a value has to look like cards: `is_sure` is false there.
    """
    if isinstance(data, dict):
        inner = [value for name, value in data.items() if name not in _NOT_DEALS]
        named = [deal] if (deal := named_deal(data)) else []
        named += [each for value in inner for each in json_values(value, only_named=True)]
        if named or only_named:
            return named
        if len(data) > 1 and all(LABEL.fullmatch(f"{name}:") for name in data):
            hands = json.dumps(data, ensure_ascii=False)
            return [Value(hands)] if looks_like_cards(hands.replace('"', "")) else []
        return [each for value in inner for each in json_values(value, is_sure=False)]
    if isinstance(data, list) and (only_named or not _is_one_deal(data)):
        return [each for item in data for each in json_values(item, False, only_named)]
    if only_named:
        return []
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    is_deal = (
        is_sure
        or looks_like_cards(text.replace('"', ""))
        or re.search(r'"[JQKA]"|^[-JQKA]+/[-JQKA/]+$', text)
    )
    return [Value(text)] if is_deal else []


def values_in(text: str) -> list[Value]:
    """What a replay link or a piece of JSON holds. Any other text is its own value."""
    if link := re.fullmatch(r"\s*<?\S*\?(\S*?\bdeal=[^\s#>]+)\S*\s*", text):
        return [named_deal(dict(parse_qsl(link[1]))) or Value(text)]
    try:
        return json_values(json.loads(text)) if text.lstrip().startswith(("{", "[")) else [Value(text)]
    except (ValueError, RecursionError):
        return [Value(text)]


def cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def card_cells(line: str) -> list[str]:
    """The cells that are deals, in a row whose columns have no telling names.

    There are none if the delimiters may lie within a deal, as some of its cards would then be lost.
    """
    for delimiter in filter(line.__contains__, DELIMITERS.replace("|", "|" * line.lstrip().startswith("|"))):
        row = cells(line, delimiter)
        found = list(filter(looks_like_cards, row))
        is_whole = not any(_PART_OF_A_HAND.match(cell) for cell in row if cell not in found)
        if found and len(row) > 1 and is_whole and (len(found) == 1 or all("/" in cell for cell in found)):
            return found
    return []
