"""How a command reaches the clients that are running in a home.

It leaves a file in each seat's `orders/`, which the client deletes once it has obeyed and saved its status.
Files work alike on every platform, and mean that a volunteer's machine listens on no port.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from beggar_client.settings.own_files import write_own
from beggar_client.volunteer import seats

_FOLDER = "orders"
_ANSWER_SECONDS = 10.0  # a client of the lowest priority is slow on a busy machine
_STALE_SECONDS = 60.0  # by when its sender must have been killed


class Order(BaseModel):
    """An empty one asks only for a fresh status."""

    saved_settings: tuple[str, ...] = ()  # these now beat the client's flags and its `p` key
    leave: str | None = None  # a project's URL
    sent: float = Field(default_factory=time.time)  # a file's own time may be by a file server's clock


class Answers(NamedTuple):
    """The seats of the running clients."""

    obeyed: list[Path]
    silent: list[Path]


def send(home: Path, order: Order) -> Answers:
    name, deadline = f"{secrets.token_hex(8)}.json", time.monotonic() + _ANSWER_SECONDS
    files = waiting = {seat: seat / _FOLDER / name for seat in seats.taken(home)}
    try:
        for file in files.values():
            write_own(file, order.model_dump_json().encode())
        while waiting and time.monotonic() < deadline:
            time.sleep(0.02)
            waiting = {seat: file for seat, file in waiting.items() if file.exists() and seats.is_taken(seat)}
        return Answers([seat for seat, file in files.items() if not file.exists()], list(waiting))
    finally:
        for file in files.values():
            file.unlink(missing_ok=True)


def pending(seat: Path) -> Iterator[Order]:
    """Each counts as obeyed when the next is asked for."""
    for path in (seat / _FOLDER).glob("*.json"):
        with suppress(OSError, ValueError):  # its sender may have given up
            order = Order.model_validate_json(path.read_bytes())
            if time.time() - order.sent < _STALE_SECONDS:
                yield order
        with suppress(OSError):
            path.unlink()
