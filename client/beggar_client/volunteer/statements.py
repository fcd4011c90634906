"""Keeping a coordinator's signed statements that this user found or submitted a world record."""

import hashlib
import logging
from collections.abc import Iterable
from pathlib import Path

from beggar.game.records import WHERE_TO_REPORT
from beggar_client.settings.own_files import write_own

log = logging.getLogger(__name__)
_FOLDER = "statements"
_MOST = 100  # so that no coordinator can fill the disk


def saved(home: Path) -> list[Path]:
    return sorted((home / _FOLDER).resolve().glob("record-*.json"))


def advice(path: Path) -> str:
    return (
        f'The project\'s signed statement of your record is in {path}. Check it with: beggar verify "{path}"'
        f"\n{WHERE_TO_REPORT}"
    )


def keep(home: Path, statements: Iterable[str]) -> None:
    """The finder is told of each once. One that cannot be written comes again with the next standing."""
    for statement in map(str.encode, statements):
        path = (home / _FOLDER).resolve() / f"record-{hashlib.sha256(statement).hexdigest()[:12]}.json"
        if path.exists() or len(saved(home)) >= _MOST:
            continue
        try:
            write_own(path, statement)
        except OSError as error:
            log.warning("Could not save the statement of your record in %s: %s.", path, error.strerror)
        else:
            log.warning("%s", advice(path))
