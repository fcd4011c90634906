"""What the server notes for commands that run beside it."""

import json
from typing import NamedTuple

from beggar_coordinator.store.database import Store

PULSE_SECONDS = 10.0
_MISSED_PULSES = 3


class Pulse(NamedTuple):
    machines: int
    verifiers: int | None  # None without a broker, and 0 while it cannot be reached
    lengthening: float = 1.0  # of units


class Description(NamedTuple):
    """The project in its operator's words. Any may be empty."""

    name: str = ""
    description: str = ""
    contact: str = ""


def noted(store: Store, name: str) -> str | None:
    value: str | None = store.value("SELECT value FROM project WHERE name = ?", name)
    return value


def note(store: Store, name: str, value: str | float) -> None:
    store.run("INSERT OR REPLACE INTO project VALUES (?, ?)", name, value)


def public_url(store: Store) -> str | None:
    return noted(store, "url")


def set_public_url(store: Store, url: str) -> None:
    note(store, "url", url)


def about(store: Store) -> Description:
    """As it was last served."""
    return Description(*json.loads(noted(store, "about") or "[]"))


def set_about(store: Store, words: Description) -> None:
    note(store, "about", json.dumps(words))


def pulse(store: Store, now: float) -> Pulse | None:
    """None if no server is running."""
    time, fields = json.loads(noted(store, "pulse") or "[0, null]")
    return Pulse(*fields) if fields and abs(now - time) < _MISSED_PULSES * PULSE_SECONDS else None


def set_pulse(store: Store, latest: Pulse | None, now: float) -> None:
    note(store, "pulse", json.dumps([now, latest]))
