"""Sending the work that killed clients left in a home's other seats, which no client may take for a while."""

import asyncio
import logging
from contextlib import suppress

from filelock import BaseFileLock

from beggar.errors import BeggarError
from beggar.files import try_claim
from beggar.text import counted
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.own_files import give_to_owner
from beggar_client.settings.preferences import Preferences
from beggar_client.volunteer import seats
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.outbox import Outbox
from beggar_client.volunteer.visits import Visitor

log = logging.getLogger(__name__)


class LeftWork:
    """The duty of sending left work. One client has it, so that hundreds do not each look in every seat."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._duty: BaseFileLock | None = None

    async def send(self, url: str, preferences: Preferences) -> None:
        """Whatever fails stays on disk for the next call."""
        folder, pin = self._home.folder, self._home.memory.pins.get(url)
        if not (pin and (folder / seats.FOLDER).exists()):
            return
        with suppress(BeggarError, OSError):
            if not self._duty:
                self._duty = try_claim(lock_file := folder / seats.FOLDER / f"{pin}.lock", 0)
                give_to_owner(lock_file)
        for seat in seats.every(folder) if self._duty else ():
            with suppress(OfflineError, BeggarError, OSError):
                if seat != self._home.seat and Outbox(seat, pin).count() and (lock := seats.take(seat)):
                    try:
                        sent = await Visitor(folder, preferences, seat).hand_back(url, pin, if_any=True)
                    finally:
                        lock.release()
                    if sent:
                        log.info("Sent %s that another client left in %s.", counted(sent, "unit"), seat)
            await asyncio.sleep(0)  # a shared disk can be slow, and the link must have its turns

    def close(self) -> None:
        if self._duty:
            self._duty.release()
