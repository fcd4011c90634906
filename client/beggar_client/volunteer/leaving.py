"""Leaving a project for good."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from beggar.errors import BeggarError, InputError
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.preferences import Preferences
from beggar_client.volunteer import orders
from beggar_client.volunteer.home import Home, is_in_use, read_memory
from beggar_client.volunteer.outbox import Outbox
from beggar_client.volunteer.status import Status
from beggar_client.volunteer.visits import Visitor

_SECONDS_TO_STOP = 30.0


class Departure(NamedTuple):
    stopped_client: bool
    failure: str  # why no work could be handed back, if so
    unsent: Path | None  # the folder of any work that is left


def _forget(home: Path, url: str) -> bool:
    """Return whether that stopped a client. One that works for another project carries on."""
    is_stopping = False
    if orders.send(home, orders.Order(leave=url)):
        if not (is_stopping := Status.load(home).project == url):
            return False
    elif is_in_use(home):
        raise BeggarError(f"the client that is using {home} does not answer: stop it, and run this again")
    with closing(Home(home, _SECONDS_TO_STOP)) as opened:
        opened.forget_project(url)
    return is_stopping


def leave(home: Path, url: str, preferences: Preferences) -> Departure:
    """The project is forgotten even if it cannot be reached."""
    pins = read_memory(home).pins
    if not (pin := pins.pop(url, None)):
        raise InputError(f"{url} was not joined" + (f"; these were: {', '.join(pins)}" if pins else ""))
    stopped_client = _forget(home, url)
    if pin in pins.values():  # the project has another URL, and the work is still wanted there
        return Departure(stopped_client, "", None)
    outbox, failure = Outbox(home, pin), ""
    try:
        asyncio.run(Visitor(home, preferences).hand_back(url, pin, outbox))
    except (OfflineError, BeggarError) as error:
        failure = str(error)
    return Departure(stopped_client, failure, outbox.folder if outbox.count() else None)
