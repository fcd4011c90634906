"""A volunteer's home folder: the key, what the client remembers, and the outbox."""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from beggar.errors import BeggarError
from beggar.files import claim
from beggar.protocol.keys import Key
from beggar.text import decode_text
from beggar_client.settings.own_files import give_to_owner, write_own
from beggar_client.volunteer import seats

log = logging.getLogger(__name__)
KEY_FILE = "volunteer.key"
_MEMORY_FILE = "client.json"
_SECONDS_FOR_A_TURN = 120.0  # at writing that file, when a whole cluster starts at once


def _new_machine() -> str:
    return secrets.token_hex(16)


class SoloOptions(BaseModel):
    """What `beggar solo` was given, which a service repeats."""

    host: str | None = None
    port: int | None = None
    flags: dict[str, Any] = Field(default_factory=dict)  # its settings
    cluster: str | None = None


class Memory(BaseModel):
    """What a home remembers. Each further seat has one too, of which only `machine` and `place` count."""

    model_config = ConfigDict(extra="allow")  # a newer client's fields survive this one

    format: int = 1
    machine: str = Field(default_factory=_new_machine, pattern="^[0-9a-f]{32}$")
    place: str = ""  # of the folder that the machine's id was made for; release 0.2 noted none
    was_welcomed: bool = False  # asked for a name
    last_joined: str | None = None
    last_flags: dict[str, Any] = Field(default_factory=dict)  # the settings given to the last `join`
    last_cluster: str | None = None  # and its --cluster
    last_solo: SoloOptions = Field(default_factory=SoloOptions)
    solo_ran_last: bool = False  # since any project was joined
    solo_port: int = 0  # the one at which other machines know it
    pins: dict[str, str] = Field(default_factory=dict)  # each coordinator's fingerprint, by URL
    told: dict[str, dict[str, str]] = Field(default_factory=dict)  # the name and team sent, by fingerprint
    badges: dict[str, list[str]] = Field(default_factory=dict)  # those announced, by fingerprint
    imported_profile: dict[str, str] = Field(default_factory=dict)  # it counts as told to every project

    def forget_project(self, url: str) -> None:
        if (pin := self.pins.pop(url, "")) not in self.pins.values():
            self.told.pop(pin, None)
            self.badges.pop(pin, None)
        if self.last_joined == url:
            self.last_joined = next(reversed(self.pins), None)


def _place(folder: Path) -> str:
    """A folder keeps its inode when it is renamed, or mounted on another node. A copy has another."""
    return str(folder.stat().st_ino)


def read_memory(folder: Path) -> Memory:
    """A copy of a home is another machine than its original."""
    path = folder / _MEMORY_FILE
    try:
        memory = Memory.model_validate_json(decode_text(path.read_bytes(), path))
    except FileNotFoundError:
        return Memory()
    except ValidationError as error:
        problem = error.errors()[0]
        cause = ": ".join([*map(str, problem["loc"]), problem["msg"]])
        raise BeggarError(
            f"{path} is damaged ({cause}): mend or delete it; your key and credit are safe"
        ) from None
    if memory.place not in ("", _place(folder)):
        memory.machine = _new_machine()
    return memory


@contextmanager
def _turn_to_write(folder: Path) -> Iterator[None]:
    lock_file = folder / f"{_MEMORY_FILE}.lock"
    lock = claim(lock_file, f"a client that is stuck holds {lock_file}", _SECONDS_FOR_A_TURN)
    try:
        give_to_owner(lock_file)
        yield
    finally:
        lock.release()


def change_memory(folder: Path, change: Callable[[Memory], object] = lambda _: None) -> Memory:
    """Read it afresh, change it and save it, so that no other client's change is lost."""

    def changed() -> tuple[Memory, bool]:
        before = (memory := read_memory(folder)).model_copy(deep=True)
        memory.place = _place(folder)
        change(memory)
        return memory, memory != before

    memory, is_new = changed()
    if is_new:  # few of a cluster's clients have anything new to say, so few need queue
        with _turn_to_write(folder):
            memory, is_new = changed()
            try:
                if is_new:
                    write_own(folder / _MEMORY_FILE, memory.model_dump_json(indent=2).encode())
            except OSError as error:
                log.warning("Could not save %s: %s.", error.filename, error.strerror)
    return memory


class Home:
    """A home as one client holds it: the key and the memory that all share, and a seat of its own."""

    def __init__(self, folder: Path, may_share: bool = False) -> None:
        self.folder = self.seat = folder
        if lock := seats.take(folder, seconds_to_wait=1):  # a restarted client may still be stopping
            self._lock = lock
        elif may_share:
            self.seat, self._lock = seats.take_another(folder)
        else:
            raise BeggarError(
                f"another Beggar client is using {folder}: stop it, or give this one its own --home"
            )
        with nullcontext() if (folder / KEY_FILE).exists() else _turn_to_write(folder):
            self.key = Key.load_or_create(folder / KEY_FILE)
            give_to_owner(folder / KEY_FILE)
        self.machine = bytes.fromhex(change_memory(self.seat).machine)
        self.memory = read_memory(folder)

    def remember(self, change: Callable[[Memory], object] | None = None, **fields: Any) -> None:
        """Make a change, or set fields. This client keeps to it even if it cannot be saved."""

        def apply(memory: Memory) -> None:
            for name, value in fields.items():
                setattr(memory, name, value)
            if change:
                change(memory)

        apply(self.memory)
        save_change(self.folder, apply)

    def become_new_machine(self) -> None:
        self.machine = bytes.fromhex(machine := _new_machine())
        save_change(self.seat, lambda memory: setattr(memory, "machine", machine))

    def close(self) -> None:
        self._lock.release()


def save_change(folder: Path, change: Callable[[Memory], object]) -> None:
    """A client that is at work carries on, whatever has happened to its home."""
    try:
        change_memory(folder, change)
    except (BeggarError, OSError) as error:
        log.warning("Could not save what this client has learnt: %s", error)
