"""How a client is doing. It keeps this in its home, for `beggar status`."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from beggar import __version__
from beggar.protocol.messages import ListedGame, ListedMachine, Standing
from beggar_client.settings.own_files import write_own

_FILE = "status.json"


class Status(BaseModel):
    volunteer: str = ""
    project: str | None = None  # its URL
    is_solo: bool = False
    project_name: str = ""
    version: str = __version__  # of the client
    upgrade: str = ""  # the notice of a newer one

    # Only while the client runs
    connection: str = "Connecting"
    paused: str = ""  # why
    deals_per_second: float = 0.0
    counts: str = "deals"  # what that speed is of: building loops plays no deals
    workers: list[dict[str, Any]] = []  # of its cluster
    invitations: list[str] = []  # the commands by which other machines join its own project

    # As the coordinator last said
    heard: float | None = None  # when
    name: str = ""
    credit: str = "0"
    rank: int = 0
    volunteers: int = 0
    campaign: str = ""  # the project's first, which `best` is from
    best_cards: int = 0
    best: ListedGame | None = None
    machines: tuple[ListedMachine, ...] = ()

    def note(self, standing: Standing) -> None:
        self.heard, self.name, self.credit = time.time(), standing.name, standing.credit
        self.rank, self.volunteers = standing.rank, standing.volunteers
        is_first = bool(standing.machines)  # on its connection
        if is_first or self.campaign in ("", standing.campaign):
            self.campaign, self.best_cards = standing.campaign, standing.personal_best
            self.best = standing.best
        if is_first:
            self.machines = standing.machines

    def note_result(self, machine: bytes) -> None:
        now = {"last_result": time.time()}
        self.machines = tuple(
            each.model_copy(update=now) if each.machine == machine else each for each in self.machines
        )

    def save(self, home: Path) -> None:
        with suppress(OSError):  # the outbox tells of a full disk
            write_own(home / _FILE, self.model_dump_json().encode())

    @classmethod
    def load(cls, home: Path) -> "Status":
        """It holds nothing that the coordinator will not say again, so a damaged one is an empty one."""
        try:
            status = cls.model_validate_json((home / _FILE).read_bytes())
        except (OSError, ValueError):
            return cls()
        if status.version != __version__:  # the volunteer has upgraded since
            status.version, status.upgrade = __version__, ""
        return status
