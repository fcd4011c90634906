"""A volunteer's home folder: the key, what the client remembers, and the outbox."""

import logging
import secrets
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from beggar.errors import BeggarError
from beggar.files import claim, is_claimed
from beggar.protocol.keys import Key
from beggar.text import decode_text
from beggar_client.settings.own_files import give_to_owner, write_own

log = logging.getLogger(__name__)
KEY_FILE = "volunteer.key"
_MEMORY_FILE, _LOCK_FILE = "client.json", "client.lock"


def _new_machine() -> str:
    return secrets.token_hex(16)


class Memory(BaseModel):
    model_config = ConfigDict(extra="allow")  # a newer client's fields survive this one

    format: int = 1
    machine: str = Field(default_factory=_new_machine, pattern="^[0-9a-f]{32}$")
    was_welcomed: bool = False  # asked for a name
    last_joined: str | None = None
    last_flags: dict[str, Any] = Field(default_factory=dict)  # the settings given to the last `join`
    pins: dict[str, str] = Field(default_factory=dict)  # each coordinator's fingerprint, by URL
    told: dict[str, dict[str, str]] = Field(default_factory=dict)  # the name and team sent, by fingerprint
    imported_profile: dict[str, str] = Field(default_factory=dict)  # it counts as told to every project


def read_memory(folder: Path) -> Memory:
    path = folder / _MEMORY_FILE
    try:
        return Memory.model_validate_json(decode_text(path.read_bytes(), path))
    except FileNotFoundError:
        return Memory()
    except ValidationError as error:
        problem = error.errors()[0]
        cause = ": ".join([*map(str, problem["loc"]), problem["msg"]])
        raise BeggarError(
            f"{path} is damaged ({cause}): mend or delete it; your key and credit are safe"
        ) from None


def is_in_use(folder: Path) -> bool:
    return is_claimed(folder / _LOCK_FILE)


class Home:
    """Held by one client at a time."""

    def __init__(self, folder: Path, seconds_to_wait: float = 1.0) -> None:
        self.folder = folder
        taken = f"another Beggar client is using {folder}: stop it, or give this one its own --home"
        self._lock = claim(folder / _LOCK_FILE, taken, seconds_to_wait)
        self.key = Key.load_or_create(folder / KEY_FILE)
        for name in (KEY_FILE, _LOCK_FILE):
            give_to_owner(folder / name)
        self.memory = read_memory(folder)
        self.save()

    @property
    def machine(self) -> bytes:
        return bytes.fromhex(self.memory.machine)

    def become_new_machine(self) -> None:
        self.memory.machine = _new_machine()
        self.save()

    def forget_project(self, url: str) -> None:
        memory = self.memory
        if (pin := memory.pins.pop(url, "")) not in memory.pins.values():
            memory.told.pop(pin, None)
        if memory.last_joined == url:
            memory.last_joined = next(reversed(memory.pins), None)
        self.save()

    def save(self) -> None:
        path = self.folder / _MEMORY_FILE
        try:
            write_own(path, self.memory.model_dump_json(indent=2).encode())
        except OSError as error:
            log.warning("Could not save %s: %s.", path, error.strerror)

    def close(self) -> None:
        self._lock.release()
