"""The values that hold deals in JSON, in a row of a table, and in a replay link."""

import csv
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl

from beggar.game.excerpts import MARK, RANK, SEAT, SUIT, label_seat, looks_like_cards

DELIMITERS = "\t;,|"  # the comma late, as it may be a decimal mark beside the others
_A_DECK = re.compile("-*J*Q*K*A*")  # as our own files name one
_SOME_CARDS = re.compile(rf"(?:{SUIT}?{RANK}{SUIT}?|{MARK}|[01\s,\[\]\"])++")
_PART_OF_A_HAND = re.compile(rf"{_SOME_CARDS.pattern}$|.*({MARK}{{2}}|\s/)", re.I)


class Value(NamedTuple):
    text: str
    rules: str | None = None  # if they are stated beside it


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def stated_rules(fields: Mapping[str, object]) -> str | None:
    return str(fields.get("rules", "")).strip("` ").lower() or None


def named_deal(fields: Mapping[str, object]) -> Value | None:
    """The `deal` of an object or a row, or else its hands, such as `playerA` and `playerB`."""
    fields = {name.lower(): _text(value) for name, value in fields.items() if value is not None}
    if deal := fields.get("deal"):
        return Value(deal, stated_rules(fields))
    seats = ((re.fullmatch(SEAT, name), hand) for name, hand in fields.items())
    hands = sorted((label_seat(seat), hand) for seat, hand in seats if seat)
    if len(hands) < 2 or not any(hand for _, hand in hands):
        return None
    labelled = (f"{seat}: {hand}" for seat, hand in hands if hand or seat < 3)  # later seats may be empty
    return Value(" ".join(labelled), stated_rules(fields))


def _is_one_deal(items: list[object]) -> bool:
    """Whether a list is of cards or of hands, and not of deals or records."""
    flat = [each for item in items for each in (item if isinstance(item, list) else [item])]
    return not any(isinstance(each, dict | list) or re.search(r"[/|]|\S{40}", str(each)) for each in flat)


def json_values(data: object, only_named: bool = False, is_top: bool = False) -> list[Value]:
    """The deals in parsed JSON. Where any is named as one, the fields around it are passed over.

    Any other value must look like cards, unless it is the whole of the JSON: `is_top`.
    """
    if isinstance(data, dict):
        named = [deal] if (deal := named_deal(data)) else []
        named += [each for value in data.values() for each in json_values(value, only_named=True)]
        if named or only_named:
            return named
        passed_over = ("family", "command", "deck" if _A_DECK.fullmatch(str(data.get("deck"))) else "")
        fields = {name: value for name, value in data.items() if name not in passed_over}
        hands = [_text(value) for value in fields.values() if isinstance(value, str | list)]
        hands = list(filter(_SOME_CARDS.fullmatch, hands))
        if sum(not hand.isdigit() for hand in hands) > 1 and re.search("[JQKA]", "".join(hands)):
            return [Value(_text(fields))]  # hands of one deal, if their keys are labels or the deck is known
        return [each for value in fields.values() for each in json_values(value)]
    if isinstance(data, list) and (only_named or not _is_one_deal(data)):
        return [each for item in data for each in json_values(item, only_named)]
    text = "" if only_named else _text(data)
    is_deal = is_top or looks_like_cards(text) or re.search(r'"[JQKA]"|^[-JQKA]+/[-JQKA/]+$', text)
    return [Value(text)] if is_deal else []


def values_in(text: str) -> list[Value]:
    """What a replay link or a piece of JSON holds. Any other text is its own value."""
    if link := re.fullmatch(r"\s*<?\S*\?(\S*?\bdeal=[^\s#>]+)\S*\s*", text):
        return [named_deal(dict(parse_qsl(link[1]))) or Value(text)]
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json_values(json.loads(text), is_top=True)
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
        others = (cell for cell in row if cell not in found and not re.fullmatch(r"[\d.,-]*\d", cell))
        is_whole = not any(map(_PART_OF_A_HAND.match, others))
        if found and len(row) > 1 and is_whole and (len(found) == 1 or all("/" in cell for cell in found)):
            return found
    return []
