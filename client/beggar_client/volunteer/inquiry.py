"""Finding out how a home's client is doing, from another process."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.cards import read_deal
from beggar.protocol.keys import Key
from beggar_client.network.address import Address
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.preferences import Preferences
from beggar_client.volunteer import orders, seats, statements
from beggar_client.volunteer.home import KEY_FILE, Memory, read_memory
from beggar_client.volunteer.status import Status
from beggar_client.volunteer.visits import Visitor


def _last_status(home: Path, memory: Memory) -> Status:
    """What a client left behind, unless its key has been replaced or its project left."""
    status = max(map(Status.load, seats.every(home)), key=lambda saved: saved.heard or 0)
    volunteer = Key.load(home / KEY_FILE).fingerprint if (home / KEY_FILE).exists() else ""
    if status.volunteer != volunteer or not (status.is_solo or status.project in memory.pins):
        status = Status(volunteer=volunteer, project=memory.last_joined)
    return status.model_copy(update={"connection": "", "paused": "", "deals_per_second": 0.0})


def _best_as_json(status: Status) -> dict[str, Any] | None:
    with suppress(ValueError):  # a coordinator could name any deal
        if status.best:
            return reference.play(read_deal(status.best.deal), status.best.rules).as_json()
    return None


def inquire(home: Path, preferences: Preferences) -> dict[str, Any]:
    """What `beggar status --json` prints."""
    answers, memory = orders.send(home, orders.Order()), read_memory(home)
    running = [Status.load(seat) for seat in answers.obeyed]
    status = running[0] if running else _last_status(home, memory)
    machines = {read_memory(seat).machine for seat in seats.every(home)}
    if status.project in memory.pins:
        with suppress(OfflineError, BeggarError):
            status.note(asyncio.run(Visitor(home, preferences).read_standing(status.project)))
    listed = [each.model_dump(mode="json") for each in status.machines]
    return {
        "running": bool(running or answers.silent),
        "clients": len(running) + len(answers.silent),
        "connection": status.connection or None,
        "paused": status.paused or None,
        "deals_per_second": sum((each.deals_per_second for each in running), 0.0),
        "counts": status.counts,
        "workers": [worker for each in running for worker in each.workers],
        "project": status.project,
        "project_name": status.project_name,
        "solo": status.is_solo,
        "invitations": status.invitations if running else [],
        "page": status.project and Address(status.project).page_of(status.volunteer),
        "volunteer": status.volunteer or None,
        **status.model_dump(include={"name", "credit", "rank", "volunteers", "heard"}),
        "best": _best_as_json(status),
        "best_cards": status.best_cards,
        "machines": [each | {"this": each["machine"] in machines} for each in listed],
        "upgrade": status.upgrade or None,
        "statements": [str(path) for path in statements.saved(home)],
    }
