"""A sorted set of lines that may outgrow memory."""

import sqlite3
from collections.abc import Iterator

from beggar.errors import BeggarError


class LineSet:
    def __init__(self) -> None:
        self._table = sqlite3.connect("")  # a nameless database spills to a file that goes with the process
        self._table.execute("CREATE TABLE lines (line TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, line: str) -> None:
        try:
            self._table.execute("INSERT OR IGNORE INTO lines VALUES (?)", [line])
        except sqlite3.OperationalError as error:
            raise BeggarError(f"cannot keep the finds in a temporary file: {error}") from None

    def __contains__(self, line: str) -> bool:
        return bool(self._table.execute("SELECT 1 FROM lines WHERE line = ?", [line]).fetchone())

    def __iter__(self) -> Iterator[str]:
        return (line for (line,) in self._table.execute("SELECT line FROM lines ORDER BY line"))

    def close(self) -> None:
        self._table.close()
