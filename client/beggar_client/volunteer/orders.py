"""How a command reaches the client that is running in a home.

It leaves a file in `orders/`, and the client deletes that once it has obeyed and has saved its status.
Files work alike on every platform, and mean that a volunteer's machine listens on no port.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from beggar_client.settings.own_files import write_own
from beggar_client.volunteer.home import is_in_use

_FOLDER = "orders"
_ANSWER_SECONDS = 10.0  # a client of the lowest priority is slow on a busy machine
_STALE_SECONDS = 60.0  # by when its sender must have been killed


class Order(BaseModel):
    """An empty one asks only for a fresh status."""

    saved_settings: tuple[str, ...] = ()  # these now beat the client's flags and its `p` key
    leave: str | None = None  # a project's URL


def send(home: Path, order: Order) -> bool:
    """Return whether a running client obeyed."""
    if not is_in_use(home):
        return False
    path, deadline = home / _FOLDER / f"{secrets.token_hex(8)}.json", time.monotonic() + _ANSWER_SECONDS
    write_own(path, order.model_dump_json().encode())
    try:
        while path.exists() and time.monotonic() < deadline and is_in_use(home):
            time.sleep(0.02)
        return not path.exists()
    finally:
        path.unlink(missing_ok=True)


def pending(home: Path) -> Iterator[Order]:
    """Each counts as obeyed when the next is asked for."""
    for path in (home / _FOLDER).glob("*.json"):
        with suppress(OSError, ValueError):  # its sender may have given up
            if time.time() - path.stat().st_mtime < _STALE_SECONDS:
                yield Order.model_validate_json(path.read_bytes())
        with suppress(OSError):
            path.unlink()
