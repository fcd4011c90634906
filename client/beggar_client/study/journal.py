"""A lone search's finds on disk: one JSON game a line, and beside them a note of how far each search got."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from beggar.errors import BeggarError
from beggar.files import claim, write_whole, writing
from beggar_client.study.line_set import LineSet

Fields = dict[str, Any]
_LINE_START = b'{"deal": "'  # of every line that `add` writes
_MOST_LINE_BYTES = 2**16  # far more than any of those takes
_MOST_SEED_DIGITS = 100
_CITATION = "version", "command"


class Bookmark(NamedTuple):
    start: int
    searched: int = 0
    finds: int = 0  # lines written for those seeds
    best: Fields | None = None  # the longest game that ends, which may be too short to have a line
    census: Fields | None = None  # what an exhaustive search has counted


def _parsed(line: bytes) -> Fields | None:
    try:
        game = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return game if isinstance(game, dict) else None


def _is_game(game: Fields) -> bool:
    """Whether a line still has what a search wrote in it."""
    return "winner" in game and all(isinstance(game.get(name), int | float) for name in ("cards", "tricks"))


def seed_of(game: Fields) -> int:
    """The seed that led to a find, or -1 for one that has none, as in an exhaustive search."""
    digits = str(game.get("seed") or game.get("relative_of"))
    return int(digits) if digits.isdecimal() and len(digits) < _MOST_SEED_DIGITS else -1


def _identity(game: Fields) -> str:
    """What makes two lines one find, whichever run or version wrote them."""
    return json.dumps([game.get(name) for name in ("deal", "rules", "seed", "relative_of", "even_deals")])


def _is_torn(line: bytes) -> bool:
    """Whether this is the beginning of a game's line, cut short by a crash or a full disk."""
    written = line.rstrip(b"\0")  # a power cut can leave the end of a file as zeros
    return bool(line) and _LINE_START.startswith(written[: len(_LINE_START)]) and not _parsed(line)


class Journal:
    def __init__(self, path: Path) -> None:
        self.path, self._file = path, path.open("a+b")
        self._progress_file = path.with_name(f"{path.name}.progress")
        self._lock = claim(path.with_name(f"{path.name}.lock"), f"another search is writing to {path}")
        self._searches = self._read_progress()
        self._written = LineSet()
        self.cite: Callable[[], Mapping[str, str]] = dict  # gives the `_CITATION` of each new line
        self._end_the_last_line()

    def _end_the_last_line(self) -> None:
        """A torn find is cut off: no progress was noted past it, so the search finds it again."""
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(max(0, size - _MOST_LINE_BYTES))
        last = self._file.read().rpartition(b"\n")[2]
        with writing(self.path):
            if _is_torn(last):
                self._file.truncate(size - len(last))
            elif last:
                self._file.write(b"\n")
                self._file.flush()

    def _read_progress(self) -> list[Fields]:
        try:
            searches = json.loads(self._progress_file.read_bytes())["searches"]
            noted = ({"finds": 0, "best": None} | each for each in searches)  # as older releases noted none
            return [
                each | {name: int(each[name]) for name in ("start", "searched", "finds")} for each in noted
            ]
        except FileNotFoundError:
            return []
        except (ValueError, KeyError, TypeError, RecursionError):
            raise BeggarError(
                f"{self._progress_file} is damaged: delete it to search from the start"
            ) from None

    def resume(self, search: Fields, start: int | None) -> Bookmark | None:
        """How far the latest search like this one got."""
        for each in reversed(self._searches):
            if each.get("search") == search and start in (None, each["start"]):
                best = each["best"] if isinstance(each["best"], dict) and _is_game(each["best"]) else None
                return Bookmark(each["start"], each["searched"], each["finds"], best, each.get("census"))
        return None

    def games(self) -> Iterator[Fields]:
        """The games in the file, read a line at a time."""
        with self.path.open("rb") as file:
            lines = iter(lambda: file.readline(_MOST_LINE_BYTES), b"")
            for game in filter(_is_game, filter(None, map(_parsed, lines))):
                yield {name: value for name, value in game.items() if name not in _CITATION}

    def skip(self, game: Fields) -> None:
        """Have `add` pass over one of `games`, which the search may find again."""
        self._written.add(_identity(game))

    def add(self, game: Fields) -> None:
        if _identity(game) not in self._written:
            line = json.dumps({**game, **self.cite()})
            with writing(self.path):
                self._file.write(f"{line}\n".encode())
                self._file.flush()

    def note_progress(self, search: Fields, progress: Bookmark) -> None:
        with writing(self.path):
            os.fsync(self._file.fileno())
        others = [
            each for each in self._searches if (each.get("search"), each["start"]) != (search, progress.start)
        ]
        self._searches = [*others, {"search": search, **progress._asdict()}]
        saved = [
            {**each, "start": str(each["start"]), "searched": str(each["searched"])}
            for each in self._searches
        ]
        write_whole(self._progress_file, json.dumps({"format": 1, "searches": saved}, indent=2).encode())

    def close(self) -> None:
        try:
            with writing(self.path):
                self._file.close()
        finally:
            self._written.close()
            self._lock.release()
