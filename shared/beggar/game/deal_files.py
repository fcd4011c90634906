"""Finding the deals in a file, among titles, headers, comments and other columns.

A line that holds a deal is played or named. Only a line with nothing like a card in it is passed over.
"""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, NamedTuple

from beggar.errors import InputError
from beggar.game import containers
from beggar.game.cards import Deal
from beggar.game.containers import DELIMITERS, Value, cells, named_deal
from beggar.game.excerpts import LABEL, NOISE, PROSE, label_seat, looks_like_cards, may_hold_cards
from beggar.game.notation import NO_HINTS, Hints, deals_in, holds_known_deal
from beggar.game.rules import MAX_PLAYERS
from beggar.text import decode_text

MAX_FILE = 256 * 2**20  # bytes: twice the CSV of a million games
MAX_LINE = 100_000  # room for a deal's other columns, and below the csv module's limit for a cell
_LINES_IN_A_CELL = 20
_FILLED_LINE = re.compile(r'^[ \t,;"]*+\S.*', re.M)
# A spreadsheet leaves #NAME? where it took a deal for a formula.
_COMMENT = re.compile(r'^[ "]*(?:#(?!\d|NAME\?)|//|```).*|\s#(?!\d).*')
_UNPRINTED = re.compile(r"\x1b\[[\d;]*[mK]|[\x00\x1a\ufeff]")  # a terminal's colours, padding and marks
# A ruler, a date, or a title such as Stats, whose letters happen to be suits and ranks
_DECORATION = re.compile(
    r"(?:[^\w/]|_)++|\s*+(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/20\d\d|(?=.*[sthd])[A-Za-z][a-z]{2,})[\s,;]*"
)
_SHORT_NAMES = re.compile(r"[a-z]*+([\t;,] ?[a-z]*+)++")  # a header such as n,x
_SPLIT_HANDS = re.compile(r"\S\s*+[/|]\s*\S")


class Entry(NamedTuple):
    line: int
    deal: Deal
    rules: str | None = None  # if the file states them


class Problem(NamedTuple):
    line: int
    cause: str
    is_error: bool = True  # or else a note


def _without_comment(line: str) -> str:
    text = _COMMENT.sub("", line)
    return line if PROSE.search(text) and looks_like_cards(line) and not looks_like_cards(text) else text


class _Reader:
    def __init__(self, text: str, hints: Hints) -> None:
        self._text, self._hints = _UNPRINTED.sub("", text).replace("\r\n", "\n").replace("\r", "\n"), hints
        self._start = self._end = 0  # of the lines that are being read
        self._columns, self._delimiter = list[str](), ""  # of the table, if a header has named its deals
        self._follows_gap = False
        self._is_bare_list = False  # whether the last deal stood on its line with no words beside it

    def __iter__(self) -> Iterator[Entry | Problem]:
        number = 1
        while line := _FILLED_LINE.search(self._text, self._end):
            number += self._text.count("\n", self._start, line.start())
            self._follows_gap = line.start() > self._end + 1
            self._start, self._end = line.span()
            if _COMMENT.match(line[0]):
                if looks_like_cards(line[0][:MAX_LINE]):
                    yield Problem(number, "this is a comment, so its cards are left out", is_error=False)
                continue
            try:
                values = self._values(line[0])
            except InputError as error:
                yield Problem(number, str(error))
                continue
            for text, rules in values:
                try:
                    deals = deals_in(text, self._hints.under(rules))
                except InputError as error:
                    yield Problem(number, f"{text[:60]!r}: {error}" if len(values) > 1 else str(error))
                else:
                    yield from (Entry(number, deal, rules) for deal in deals)

    def _ahead(self, count: int) -> list[tuple[str, int]]:
        """The lines to come, each with its end, which `_end` is set to if the line is taken."""
        lines = islice(_FILLED_LINE.finditer(self._text, self._end), count)
        return [(line[0][:MAX_LINE], line.end()) for line in lines]

    def _values(self, line: str) -> list[Value]:
        """The texts that must each hold a deal, in this line and any that belong with it."""
        if (values := self._json(line)) is not None:
            return values
        if len(line) > MAX_LINE:
            raise InputError(f"a line has at most {MAX_LINE:,} characters: give each deal a line of its own")
        if self._is_header(line):
            return []
        if self._columns and (self._delimiter in line or line[0] == '"') and not _DECORATION.fullmatch(line):
            return self._row(line)
        return self._free_text(_without_comment(line))

    def _json(self, line: str) -> list[Value] | None:
        """None if no JSON begins on this line. A line of it may hold no deal, as a run's settings do not."""
        if not (opening := re.match(r"\s*(?=[\[{])", line)):
            return None
        is_open = line.count("{") + line.count("[") > line.count("}") + line.count("]")
        text, start = (self._text, self._start) if is_open else (line, 0)
        try:
            data, end = json.JSONDecoder().raw_decode(text, start + opening.end())
            values = containers.json_values(data, is_top=True)
        except (ValueError, RecursionError) as error:
            if re.fullmatch(r"[\s\[{]+", line):
                self._end = len(self._text)
                raise InputError(f"the JSON is broken, so the rest was not read: {error}") from None
            return None
        if not is_open:
            return None if line[end:].strip(" \t,") else values
        self._end = end
        if not values:
            raise InputError("this JSON holds no deals")
        return values

    def _is_header(self, line: str) -> bool:
        for delimiter in () if looks_like_cards(line) else filter(line.__contains__, DELIMITERS):
            names = [re.sub(r"(deal)s$", r"\1", name.lower()) for name in cells(line, delimiter)]
            if "rules" in names or named_deal(dict.fromkeys(names, "-")):
                self._columns, self._delimiter = names, delimiter
                return True
        return False

    def _row(self, line: str) -> list[Value]:
        row = cells(line, self._delimiter)
        if line.count('"') % 2:  # a cell runs over line breaks
            ahead = [(line, self._end), *self._ahead(_LINES_IN_A_CELL)]
            reader = csv.reader((f"{text}\n" for text, _ in ahead), delimiter=self._delimiter, strict=True)
            with suppress(csv.Error):
                row = [cell.strip() for cell in next(reader)]
                self._end = ahead[reader.line_num - 1][1]
                line = self._text[self._start : self._end].replace("\n", " ")[:MAX_LINE]
        fields = dict(zip(self._columns, row, strict=False))
        value = None if any(row[len(self._columns) :]) else named_deal(fields)  # or the cells have shifted
        if not value or (looks_like_cards(line) and not (may_hold_cards(value.text) or "/" in value.text)):
            values = self._free_text(line) if may_hold_cards(line) else []
            return [Value(text, rules or containers.stated_rules(fields)) for text, rules in values]
        if self._follows_gap and PROSE.search(value.text) and not may_hold_cards(line):
            self._columns = []  # words after a gap end the table
            return []
        return [value]

    def _free_text(self, line: str) -> list[Value]:
        if (linked := containers.values_in(line)) and linked != [Value(line)]:
            return linked
        is_words = bool(PROSE.search(LABEL.sub("", NOISE.sub("", line))))
        if not holds_known_deal(line, self._hints):
            if hands := self._labelled_hands(line) or self._hands_of_known_deck(line):
                return [Value(hands)]
            if _DECORATION.fullmatch(line):
                return []
            try:
                deals_in(line, self._hints)
            except InputError:
                if found := containers.card_cells(line):
                    return list(map(Value, found))
                if (is_words or _SHORT_NAMES.fullmatch(line)) and not may_hold_cards(line):
                    self._check_remark(line)
                    return []
        self._is_bare_list = not is_words
        return [Value(line)]

    def _check_remark(self, line: str) -> None:
        """Amid a bare list of deals, words are a mistake unless they are a heading or give figures."""
        is_underlined = any(re.fullmatch(r"[-=_ ]+", text) for text, _ in self._ahead(1))
        if self._is_bare_list and not (self._follows_gap or is_underlined or re.search(r"\d|:\s*$", line)):
            raise InputError("there is no deal on this line")

    def _labelled_hands(self, line: str) -> str | None:
        """This line and the next, if they are hands that are labelled in turn."""
        hands, taken = list[str](), self._end
        for text, end in [(line, self._end), *self._ahead(2 * MAX_PLAYERS)]:
            text = _without_comment(text).strip()
            label = LABEL.match(NOISE.sub("", text))
            if _SPLIT_HANDS.search(text) or (hands and holds_known_deal(text, self._hints)):
                break
            if label and label_seat(label) == len(hands) + 1:
                hands.append(text)
            elif hands and not label and LABEL.fullmatch(hands[-1]):  # a label stands above its hand
                hands[-1] += f" {text}"
            else:
                break
            taken = end
        joined = "\n".join(hands)
        if len(hands) < 2 or (PROSE.search(LABEL.sub("", hands[0])) and not looks_like_cards(joined)):
            return None
        self._end = taken
        return joined

    def _hands_of_known_deck(self, line: str) -> str | None:
        """This line and the next, if together they make a known deck, and would not without this one."""
        if _SPLIT_HANDS.search(line) or not (may_hold_cards(line) or _DECORATION.fullmatch(line)):
            return None
        rest = ""
        for text, end in self._ahead(MAX_PLAYERS - 1):
            rest += f"\n{_without_comment(text)}"
            if _SPLIT_HANDS.search(text):
                break
            if holds_known_deal(line + rest, self._hints):
                if holds_known_deal(rest, self._hints):
                    break
                self._end = end
                return line + rest
        return None


def entries(file: BinaryIO, hints: Hints = NO_HINTS) -> Iterator[Entry | Problem]:
    """Each deal of a file, and each line that could not be read."""
    if len(data := file.read(MAX_FILE + 1)) > MAX_FILE:
        raise InputError(f"a file of deals holds at most {MAX_FILE // 2**20} MB: split it")
    return iter(_Reader(decode_text(data), hints))
