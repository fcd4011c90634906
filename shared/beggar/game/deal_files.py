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
from beggar.game.cards import Deal
from beggar.game.containers import DELIMITERS, Value, card_cells, cells, json_values, named_deal, values_in
from beggar.game.excerpts import LABEL, PROSE, label_seat, looks_like_cards, may_be_hand, stretches
from beggar.game.notation import NO_HINTS, Hints, deals_in, holds_known_deal
from beggar.game.rules import MAX_PLAYERS
from beggar.text import decode_text

MAX_FILE = 256 * 2**20  # bytes: twice the CSV of a million games
MAX_LINE = 100_000  # room for a deal's other columns, and below the csv module's limit for a cell
_LINES_IN_A_CELL = 20
_FILLED_LINE = re.compile(r'^[ \t,;"]*+\S.*', re.M)
_COMMENT = re.compile(r'^[ "]*(?:#(?!\d)|//|```).*|\s#(?!\d).*')
_UNPRINTED = re.compile(r"\x1b\[[\d;]*[mK]|[\x00\x1a\ufeff]")  # a terminal's colours, padding and marks
# A ruler, a date, or a title such as Stats, whose letters happen to be suits and ranks
_DECORATION = re.compile(r"(?:[^\w/]|_)+|[\s,;]*(?:\d{4}-\d\d-\d\d|(?=.*[sthd])[A-Za-z][a-z]{2,})[\s,;]*")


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
        if self._columns and self._delimiter in line and not _DECORATION.fullmatch(line):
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
            values = json_values(data)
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
                line, self._end = self._delimiter.join(row), ahead[reader.line_num - 1][1]
        fields = dict(zip(self._columns, row, strict=False))
        is_aligned = not any(row[len(self._columns) :])
        value = named_deal(fields) if is_aligned else None
        if value and (looks_like_cards(value.text) or "/" in value.text):
            return [value]
        if not looks_like_cards(line) and self._follows_gap and PROSE.search(value.text if value else line):
            self._columns = []  # words after a gap end the table
            return []
        if value and not looks_like_cards(line):
            return [value]
        if not (values := self._free_text(line)) and named_deal(dict.fromkeys(self._columns, "-")):
            raise InputError("there is no deal in this row")
        return [Value(text, fields.get("rules", "").strip("`").lower() or None) for text, _ in values]

    def _free_text(self, line: str) -> list[Value]:
        if (linked := values_in(line)) and linked != [Value(line)]:
            return linked
        if not holds_known_deal(line, self._hints):
            if hands := self._labelled_hands(line) or self._hands_of_known_deck(line):
                return [Value(hands)]
            if _DECORATION.fullmatch(line):
                return []
            is_words = PROSE.search(LABEL.sub("", line)) or re.fullmatch(r"([a-z]*[\t;,] ?)+[a-z]+", line)
            if is_words and not looks_like_cards(line) and not self._is_deal(line):
                self._check_remark(line)
                return []
            if not self._is_deal(line) and (found := card_cells(line)):
                return list(map(Value, found))
        self._is_bare_list = not PROSE.search(line)
        return [Value(line)]

    def _is_deal(self, text: str) -> bool:
        with suppress(InputError):
            return bool(deals_in(text, self._hints))
        return False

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
            label = LABEL.match(text.replace('"', ""))
            if re.search(r"[/|]\s*\S", text) or holds_known_deal(text, self._hints):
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
        if "/" in line or not any(map(may_be_hand, stretches(line.replace('"', "")))):
            return None
        rest = ""
        for text, end in self._ahead(MAX_PLAYERS - 1):
            rest += f"\n{_without_comment(text)}"
            if "/" in rest or holds_known_deal(rest, self._hints):
                break
            if holds_known_deal(line + rest, self._hints):
                self._end = end
                return line + rest
        return None


def entries(file: BinaryIO, hints: Hints = NO_HINTS) -> Iterator[Entry | Problem]:
    """Each deal of a file, and each line that could not be read."""
    if len(data := file.read(MAX_FILE + 1)) > MAX_FILE:
        raise InputError(f"a file of deals holds at most {MAX_FILE // 2**20} MB: split it")
    return iter(_Reader(decode_text(data), hints))
