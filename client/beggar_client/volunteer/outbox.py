"""A file for each unit in hand: a checkpoint while it is searched, then its result until the receipt comes.

A file is a SHA-256 digest and then a msgpack map. Without the digest, a damaged checkpoint would
become a false result and cost the volunteer credit.
"""

import hashlib
import logging
from contextlib import suppress
from pathlib import Path

import msgpack

from beggar.protocol.messages import Relative, Result, Unit
from beggar_client.settings.own_files import write_own
from beggar_client.volunteer.held_unit import HeldUnit, Progress

log = logging.getLogger(__name__)
_DIGEST = 32
_DAMAGE = ValueError, KeyError, TypeError


def _read(path: Path) -> HeldUnit:
    data = path.read_bytes()
    if hashlib.sha256(data[_DIGEST:]).digest() != data[:_DIGEST]:
        raise ValueError("wrong digest")
    saved = msgpack.unpackb(data[_DIGEST:], use_list=False)
    result = saved["result"] and Result.model_validate(saved["result"])
    # Version 0.1 saved neither of these.
    relatives = tuple(map(Relative.model_validate, saved.get("relatives", ())))
    received = saved.get("received") or path.stat().st_mtime
    progress = Progress(saved["searched"], saved["finds"], relatives)
    return HeldUnit(Unit.model_validate(saved["unit"]), progress, result, received)


class Outbox:
    """The units of one seat and one coordinator."""

    def __init__(self, seat: Path, coordinator: str) -> None:
        self.folder = seat / "outbox" / coordinator
        self._saved: dict[str, tuple[int, bool]] = {}
        self._failing = False

    def count(self) -> int:
        return len(list(self.folder.glob("*.work")))

    def load(self) -> list[HeldUnit]:
        """The most nearly finished first."""
        for draft in self.folder.glob(".*.draft"):  # left by a kill in mid-write
            with suppress(OSError):
                draft.unlink()
        for path in self.folder.glob("*.damaged"):  # release 0.2 gave this name to any that it could not open
            with suppress(OSError, *_DAMAGE):
                _read(path)
                path.rename(path.with_suffix(".work"))
        units = []
        for path in self.folder.glob("*.work"):
            try:
                units.append(_read(path))
            except OSError as error:
                log.warning("Cannot read %s: %s. It is kept for the next start.", path, error.strerror)
            except _DAMAGE:
                log.warning("%s is damaged and is set aside; its seeds will be leased again.", path)
                with suppress(OSError):
                    path.replace(path.with_suffix(".damaged"))
        return sorted(units, key=lambda held: -held.progress.searched / held.unit.count)

    def load_own(self, volunteer: str, machine: bytes) -> list[HeldUnit]:
        """Those that this machine should search or send.

        Another key's work waits for that key. What a copied home had not finished is left to the original,
        whose lease a result would end; once that has run out, its finds are sent after all.
        """
        own = []
        for held in self.load():
            if held.unit.machine != machine and held.is_overdue:
                held.result = held.result or held.as_result()
            if held.unit.volunteer == volunteer and (held.result or held.unit.machine == machine):
                own.append(held)
        return own

    def save(self, held: HeldUnit) -> None:
        """If the disk is full, the work carries on in memory and the next save tries again."""
        (searched, finds, relatives), result = held.progress, held.result
        if self._saved.get(held.unit.id) == (searched, result is not None):
            return
        saved = {"format": 1, "unit": held.unit.model_dump(), "searched": searched, "finds": finds}
        saved["relatives"] = [each.model_dump() for each in relatives]
        data = msgpack.packb(saved | {"result": result and result.model_dump(), "received": held.received})
        try:
            write_own(self.folder / f"{held.unit.id}.work", hashlib.sha256(data).digest() + data)
        except OSError as error:
            if not self._failing:
                log.warning(
                    "Cannot save progress in %s: %s. The search carries on.", self.folder, error.strerror
                )
            self._failing = True
        else:
            self._saved[held.unit.id], self._failing = (searched, result is not None), False

    def remove(self, held: HeldUnit) -> None:
        self._saved.pop(held.unit.id, None)
        with suppress(OSError):  # if it stays, it is only sent again
            (self.folder / f"{held.unit.id}.work").unlink()
