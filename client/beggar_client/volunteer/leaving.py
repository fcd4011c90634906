"""Leaving a project for good."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from beggar.errors import BeggarError, InputError
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.preferences import Preferences
from beggar_client.volunteer import orders, seats
from beggar_client.volunteer.home import change_memory, read_memory
from beggar_client.volunteer.outbox import Outbox
from beggar_client.volunteer.status import Status
from beggar_client.volunteer.visits import Visitor

_SECONDS_TO_STOP = 30.0


class Departure(NamedTuple):
    stopped_client: bool
    failure: str  # why no work could be handed back, if so
    unsent: Path | None  # a folder of any work that is left


def _forget(home: Path, url: str) -> bool:
    """Return whether that stopped a client. One that works for another project carries on."""
    answers = orders.send(home, orders.Order(leave=url))
    stopping = [seat for seat in answers.obeyed if Status.load(seat).project == url]
    for seat in (*answers.silent, *stopping):
        if not (lock := seats.take(seat, _SECONDS_TO_STOP if seat in stopping else 0)):
            raise BeggarError(f"the client that is using {seat} does not answer: stop it, and run this again")
        lock.release()
    change_memory(home, lambda memory: memory.forget_project(url))
    return bool(stopping)


def leave(home: Path, url: str, preferences: Preferences) -> Departure:
    """The project is forgotten even if it cannot be reached."""
    pins = read_memory(home).pins
    if not (pin := pins.pop(url, None)):
        raise InputError(f"{url} was not joined" + (f"; these were: {', '.join(pins)}" if pins else ""))
    stopped_client = _forget(home, url)
    if pin in pins.values():  # the project has another URL, and the work is still wanted there
        return Departure(stopped_client, "", None)
    failure = ""
    try:
        for seat in seats.every(home):
            asyncio.run(Visitor(home, preferences, seat).hand_back(url, pin))
    except (OfflineError, BeggarError) as error:
        failure = str(error)
    outboxes = (Outbox(seat, pin) for seat in seats.every(home))
    return Departure(stopped_client, failure, next((each.folder for each in outboxes if each.count()), None))
