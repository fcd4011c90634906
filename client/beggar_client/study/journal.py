"""A lone search's finds on disk: one JSON game a line, and beside them a note of how far each search got."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from beggar.errors import BeggarError
from beggar.files import claim, write_whole

Fields = dict[str, Any]


class Journal:
    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b")
        self._progress_file = path.with_name(f"{path.name}.progress")
        self._lock = claim(path.with_name(f"{path.name}.lock"), f"another search is writing to {path}")
        self._searches = self._read_progress()
        self._file.seek(0)
        data = self._file.read()
        self._lines = dict.fromkeys(data.splitlines())
        if data and not data.endswith(b"\n"):
            self._file.write(b"\n")

    def _read_progress(self) -> list[Fields]:
        try:
            searches = json.loads(self._progress_file.read_bytes())["searches"]
            return [
                {**each, "start": int(each["start"]), "searched": int(each["searched"])} for each in searches
            ]
        except FileNotFoundError:
            return []
        except (ValueError, KeyError, TypeError):
            raise BeggarError(
                f"{self._progress_file} is damaged: delete it to search from the start"
            ) from None

    def resume(self, search: Fields, start: int | None) -> tuple[int, int] | None:
        """The start and the seeds searched of the latest search like this one."""
        for each in reversed(self._searches):
            if each.get("search") == search and start in (None, each["start"]):
                return each["start"], each["searched"]
        return None

    def games(self) -> Iterator[Fields]:
        """Those that were in the file when it was opened. A line torn by a crash is passed over."""
        for line in self._lines:
            with suppress(ValueError):
                if isinstance(game := json.loads(line), dict):
                    yield game

    def add(self, game: Fields) -> None:
        """A resumed search may find again what it had already written."""
        if (line := json.dumps(game).encode()) not in self._lines:
            self._file.write(line + b"\n")
            self._file.flush()

    def note_progress(self, search: Fields, start: int, searched: int) -> None:
        os.fsync(self._file.fileno())
        others = [each for each in self._searches if (each.get("search"), each["start"]) != (search, start)]
        self._searches = [*others, {"search": search, "start": start, "searched": searched}]
        saved = [
            {**each, "start": str(each["start"]), "searched": str(each["searched"])}
            for each in self._searches
        ]
        write_whole(self._progress_file, json.dumps({"format": 1, "searches": saved}, indent=2).encode())

    def close(self) -> None:
        self._file.close()
        self._lock.release()
