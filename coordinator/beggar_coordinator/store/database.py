"""The connection, and its transactions.

Before 3.51.3, SQLite can lose a commit that one connection makes just as another begins a checkpoint: the
"WAL-reset bug" of https://sqlite.org/wal.html. Any commit may end in a checkpoint, after SQLite's own write
lock has been let go. So whatever writes or checkpoints here also holds a lock file until it has done both.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from sqlite_utils import Database

from beggar.errors import BeggarError
from beggar.game.tail import Tail
from beggar_coordinator.store.names import searchable
from beggar_coordinator.store.schema import migrations

Row = TypeVar("Row")
_LEAST_SQLITE = 3, 35  # for RETURNING, and ON CONFLICT with no target
_BUSY_SECONDS = 30
_CACHE_KIB, _PAGE_BYTES = 32 * 1024, 4096
_WAL_BYTES_KEPT = 16 * 2**20  # a backup or a check makes the log grow while it reads


_PASSING = {
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_NOMEM),
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY),
}
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class StoreError(BeggarError):
    """The database could not be read or written. What was being done is rolled back."""


class UnavailableError(StoreError):
    """The machine is at fault, as with a full disk or a lock that is held too long. Trying again may work."""


class DamagedError(StoreError):
    """The file is corrupt, and only a backup will mend it."""


@contextmanager
def _explained(path: Path | str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise  # a broken constraint is a bug, not the machine's trouble
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the higher bits only add detail
        problem = f"cannot use the database {path}: {error}"
        if code in _DAMAGE:
            raise DamagedError(f"{problem}; see `beggar-coordinator restore --help`") from error
        raise (UnavailableError if code in _PASSING else StoreError)(problem) from error


def holds_a_project(path: Path) -> bool:
    """Whether the file exists and has a campaign. Unlike opening a `Store`, this makes no tables."""
    if not path.exists() or not path.stat().st_size:  # SQLite would delete an empty file's write-ahead log
        return False
    with _explained(path), closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as connection:
        has_table = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'campaigns'").fetchone()
        return bool(has_table and connection.execute("SELECT 1 FROM campaigns LIMIT 1").fetchone())


class Store:
    """A connection to a home's database. One thread at a time may use it."""

    def __init__(
        self, path: Path | str, migration_lock: Callable[[], AbstractContextManager[Any]] = nullcontext
    ) -> None:
        """An older database is migrated, while `migration_lock` is held."""
        if sqlite3.sqlite_version_info < _LEAST_SQLITE:
            needed, found = ".".join(map(str, _LEAST_SQLITE)), sqlite3.sqlite_version
            raise BeggarError(f"a coordinator needs SQLite {needed} or later, and this Python has {found}")
        self.path = path
        self._write_lock = None if path == ":memory:" else FileLock(f"{path}.lock", thread_local=False)
        self.tails: dict[int, Tail] = {}  # fitted from `samples`, by campaign
        with _explained(self.path):
            connection = sqlite3.connect(
                path,
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                cached_statements=512,
                check_same_thread=False,
            )
            self.db = Database(connection, execute_plugins=False)
            if not self.value("PRAGMA page_count"):  # setting it later would wait for the write lock
                self.run("PRAGMA auto_vacuum = INCREMENTAL")
            for pragma in (
                "journal_mode = WAL",
                f"journal_size_limit = {_WAL_BYTES_KEPT}",
                f"wal_autocheckpoint = {_WAL_BYTES_KEPT // _PAGE_BYTES}",
                f"cache_size = -{_CACHE_KIB}",
                "synchronous = FULL",
                "secure_delete = ON",
            ):
                self.db.execute(f"PRAGMA {pragma}")
            connection.create_function("searchable", 1, searchable, deterministic=True)
            known = {
                migration.name
                for migration in migrations.pending(Database(memory=True, execute_plugins=False))
            }
            if any(migration.name not in known for migration in migrations.applied(self.db)):
                raise BeggarError(f"{path} was written by a newer Beggar: upgrade this one")
        if migrations.pending(self.db):
            with migration_lock() if migrations.applied(self.db) else nullcontext():
                with self.transaction():
                    migrations.apply(self.db)
                self._let_shrink()
        self.run("PRAGMA foreign_keys = ON")  # only now, as a migration may rebuild a table that others name

    def _let_shrink(self) -> None:
        """Rebuild a file that a migration has left mostly empty, or that is too old to shrink by itself."""
        is_mostly_empty = 2 * self.value("PRAGMA freelist_count") > self.value("PRAGMA page_count")
        if is_mostly_empty or not self.value("PRAGMA auto_vacuum"):
            # With no room for that, it still reuses its free pages.
            with self.as_only_writer(), suppress(sqlite3.OperationalError):
                self.run("PRAGMA auto_vacuum = INCREMENTAL")
                self.run("VACUUM")

    @contextmanager
    def as_only_writer(self) -> Iterator[None]:
        """A block in which no other connection writes or checkpoints. Transactions may be made within it."""
        try:
            held = self._write_lock and self._write_lock.acquire(_BUSY_SECONDS, poll_interval=0.005)
        except OSError as error:
            cause = "database is locked" if isinstance(error, Timeout) else error
            raise UnavailableError(f"cannot use the database {self.path}: {cause}") from error
        with held or nullcontext(), _explained(self.path):
            yield

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        """A writer takes its lock at once: a deferred one fails beside an operator's command."""
        with self.as_only_writer() if writes else _explained(self.path):
            self.db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            try:
                yield
                self.db.commit()
            finally:
                self.db.rollback()

    @contextmanager
    def savepoint(self, keep: bool = True) -> Iterator[None]:
        """Within a transaction, undo only this block if it raises. Without `keep` it is always undone."""
        with _explained(self.path):
            self.run("SAVEPOINT part")
            try:
                yield
            except BaseException:
                keep = False
                raise
            finally:
                if self.in_transaction:  # a full disk may have ended it
                    if not keep:
                        self.run("ROLLBACK TO part")
                    self.run("RELEASE part")

    def explained(self) -> AbstractContextManager[None]:
        """SQLite's errors in this block become a StoreError, as they do at the end of a transaction."""
        return _explained(self.path)

    @property
    def in_transaction(self) -> bool:
        return bool(self.db.conn.in_transaction)

    def copy_to(self, path: Path) -> None:
        """One moment's whole database, compacted, while others go on writing."""
        try:
            self.run("VACUUM INTO CAST(? AS TEXT)", os.fsencode(path))
        except sqlite3.DatabaseError as error:
            raise StoreError(f"cannot copy the database {self.path} to {path}: {error}") from error

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = self.db.conn.execute(sql, values)
        return cursor

    def value(self, sql: str, *values: Any) -> Any:
        row = self.run(sql, *values).fetchone()
        return row and row[0]

    def rows(self, build: Callable[..., Row], sql: str, *values: Any) -> list[Row]:
        """`build` takes the columns by name."""
        cursor = self.run(sql, *values)
        names = [column[0] for column in cursor.description]
        return [build(**dict(zip(names, row, strict=True))) for row in cursor]

    def row(self, build: Callable[..., Row], sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(build, sql, *values)), None)

    def close(self) -> None:
        self.db.close()
