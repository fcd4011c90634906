"""A home's seats. Each client that runs in a home holds one, and is one machine to a project.

A seat is a folder with a machine's id, its outbox, its status and its orders. The first is the home itself,
and the others are `seats/2`, `seats/3` and so on. A client takes the lowest that is free, so the next batch
job carries on where a killed one stopped, and a home has no more seats than it ever had clients at once.
"""

from itertools import count
from pathlib import Path

from filelock import BaseFileLock

from beggar.files import is_claimed, try_claim
from beggar_client.settings.own_files import give_to_owner, make_folder

FOLDER, _LOCK_FILE = "seats", "client.lock"


def every(home: Path) -> list[Path]:
    others = (seat for seat in (home / FOLDER).glob("*") if seat.name.isdecimal())
    return [home, *sorted(others, key=lambda seat: int(seat.name))]


def is_taken(seat: Path) -> bool:
    return is_claimed(seat / _LOCK_FILE, seconds=0)


def taken(home: Path) -> list[Path]:
    return list(filter(is_taken, every(home)))


def take(seat: Path, seconds_to_wait: float = 0) -> BaseFileLock | None:
    """None if another client keeps it."""
    if lock := try_claim(seat / _LOCK_FILE, seconds_to_wait):
        give_to_owner(seat / _LOCK_FILE)
    return lock


def take_another(home: Path) -> tuple[Path, BaseFileLock]:
    """The lowest free seat but the first."""
    numbers = count(2)
    while True:
        make_folder(seat := home / FOLDER / str(next(numbers)))
        if lock := take(seat):
            return seat, lock
