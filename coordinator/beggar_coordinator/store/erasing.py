"""Erasing forgotten names from the database's files.

SQLite overwrites a deleted row, but not the copies that it left behind when it moved that row between pages,
nor those in the write-ahead log. Only writing the whole database afresh removes them.
"""

from contextlib import closing
from pathlib import Path

from beggar_coordinator.store import project
from beggar_coordinator.store.database import Store

_READERS_MILLISECONDS = 1000  # the server's writes wait while a checkpoint waits for readers


def set_due(store: Store, due: bool = True) -> None:
    project.note(store, "erasing_due", due)


def is_due(store: Store) -> bool:
    """A home with no note of it is new, or has never been erased."""
    noted = project.noted(store, "erasing_due")
    return bool(int(noted) if noted else store.value("SELECT 1 FROM volunteers WHERE forgotten IS NOT NULL"))


def erase(path: Path | str) -> bool:
    """Return whether it is done. It stays due if a long reader, such as a backup, needs the old pages."""
    with closing(Store(path)) as store, store.as_only_writer():
        store.run("VACUUM")
        store.run(f"PRAGMA busy_timeout = {_READERS_MILLISECONDS}")
        is_blocked = bool(store.value("PRAGMA wal_checkpoint(TRUNCATE)"))
        set_due(store, is_blocked)
    return not is_blocked
