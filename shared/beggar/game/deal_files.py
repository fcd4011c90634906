"""Finding the deals in a file, among titles, headers, comments and other columns."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from beggar.errors import InputError
from beggar.game.notation import LABEL, MAX_TEXT, NO_HINTS, NOTATIONS, Hints, label_seat, parse_deal
from beggar.text import decode_text

_PROSE = re.compile(r"(?i)(?=[a-z]{0,20}[beiloruy])[a-z]{3}")  # a word with a letter that no notation uses
_HAND_COLUMN = re.compile(r"(hand|player|seat|p)[ _]?[1-8a-h]([ _]?hand)?")
_OPEN_CELL, _LINES_IN_A_CELL = re.compile(r'(^|[,;\t])"([^"]|"")*$'), 20
_DELIMITERS = ",;\t"


class Entry(NamedTuple):
    line: int
    text: str  # for `parse_deal`
    rules: str | None = None  # if the file states them


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line.replace("\0", "")], delimiter=delimiter), [])]


class _Header(NamedTuple):
    delimiter: str
    names: list[str]

    @classmethod
    def of(cls, line: str) -> "_Header | None":
        for delimiter in _DELIMITERS:
            names = [re.sub("s$", "", name.lower()) for name in _cells(line, delimiter)]
            if "deal" in names or sum(bool(_HAND_COLUMN.fullmatch(name)) for name in names) > 1:
                return cls(delimiter, names)
        return None

    def entry(self, number: int, line: str) -> Entry:
        cells = _cells(line, self.delimiter) if len(self.names) > 1 else [line]
        row = dict(zip(self.names, cells, strict=False))
        hands = [cell for name, cell in row.items() if cell and _HAND_COLUMN.fullmatch(name)]
        return Entry(number, row.get("deal") or "/".join(hands), row.get("rule", "").lower() or None)


def _longest_reading(text: str) -> str:
    return max((read(text.upper()) or "" for read, _ in NOTATIONS.values()), key=len)


def _among_cells(line: str) -> str:
    """With no header, a row's deal is its one cell with a /, or else its cells that are whole hands."""
    for delimiter in _DELIMITERS:
        cells = [cell for cell in _cells(line, delimiter) if cell]
        whole = [cell for cell in cells if re.fullmatch(r"'?[-.JQKA]+(/[-.JQKA]+)+", cell, re.I)]
        are_cards = all(len(cell) <= 3 and _longest_reading(cell.replace("/", "")) for cell in cells)
        if len(cells) > 1 and len(whole) == 1 and not are_cards:
            return whole[0]
        if len(cells) > 1 and all(re.fullmatch(r"'?[-.JQKA]{2,}", cell, re.I) for cell in cells):
            return "/".join(cells)
    return line


def _makes_known_deck(text: str, hints: Hints) -> bool:
    try:
        return not re.search("[/|]", text) and hints.is_known("".join(parse_deal(text, hints)))
    except InputError:
        return False


def _joined(lines: list[Entry], hints: Hints) -> Iterator[Entry]:
    """Lines go together only when they are labelled in turn, or make a known deck."""
    place = 0
    while place < len(lines):
        taken, seats = 1, [label_seat(label) for label in LABEL.finditer(lines[place].text)]
        for following in lines[place + 1 : place + 8] if seats == [1] else ():
            if [label_seat(label) for label in LABEL.finditer(following.text)] != [taken + 1]:
                break
            taken += 1
        hands = [line.text for line in lines[place : place + max(2, hints.players or 2)]]
        if not seats and "/" not in hands[0] and _makes_known_deck("\n".join(hands), hints):
            taken = len(hands)
        yield lines[place]._replace(text="\n".join(line.text for line in lines[place : place + taken]))
        place += taken


def _numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """A quoted cell may run over a line break."""
    lines, number = text.splitlines(), 0
    while number < len(lines):
        first = number = number + 1
        ahead = lines[first : first + _LINES_IN_A_CELL] if lines[first - 1].count('"') % 2 else []
        if _OPEN_CELL.search(lines[first - 1]):
            number += next((more for more, line in enumerate(ahead, start=1) if line.count('"') % 2), 0)
        yield first, " ".join(lines[first - 1 : number])


def entries(data: bytes, hints: Hints = NO_HINTS) -> list[Entry]:
    header, found = None, list[Entry]()
    for number, raw in _numbered_lines(decode_text(data)):
        line = raw.strip("\x1a\ufeff")[: MAX_TEXT + 1]  # a longer one is refused all the same
        if line.lstrip(' "').startswith(("#", "//", "```")) or not line.strip(f'{_DELIMITERS} "'):
            continue
        if not found and (named := _Header.of(line)):
            header = named
        elif header:
            found.append(header.entry(number, line))
        else:
            text = _among_cells(line.partition("#")[0].strip().rstrip(_DELIMITERS))
            is_title = (
                not found and _PROSE.search(LABEL.sub("", text)) and not re.search("[-.]{2}.*[/|]", text)
            )
            if not is_title:
                found.append(Entry(number, text))
    return found if header else list(_joined(found, hints))
