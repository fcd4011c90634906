"""An export's manifest: the SHA-256 of each file, signed by the coordinator."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from beggar.errors import BeggarError
from beggar.protocol.keys import Key, is_signed

MANIFEST, SIGNATURE = "manifest.json", "manifest.sig"
MAX_FILE_BYTES = 256 * 2**20
_PREFIX = b"beggar manifest\n"
_FileName = Annotated[str, Field(pattern=r"^([\w-]+/)*[\w-]+(\.[\w-]+)+$")]  # never outside the folder


class Manifest(BaseModel):
    format: int = 1
    created: float
    key: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    files: dict[_FileName, str]

    @property
    def names(self) -> set[str]:
        return {*self.files, MANIFEST, SIGNATURE}


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BeggarError(f"{name} is larger than {MAX_FILE_BYTES // 2**20} MB, the most that Beggar reads")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def sign(files: Mapping[str, bytes], key: Key, now: float) -> dict[str, bytes]:
    """The two files to add."""
    manifest = Manifest(
        created=now, key=key.public.hex(), files={name: digest(files[name]) for name in files}
    )
    text = manifest.model_dump_json(indent=1).encode()
    return {MANIFEST: text, SIGNATURE: key.sign(_PREFIX + text)}


def read(text: bytes) -> Manifest:
    try:
        return Manifest.model_validate_json(text)
    except ValidationError:
        raise BeggarError(f"{MANIFEST} is damaged, or is no Beggar manifest") from None


def read_signed(text: bytes, signature: bytes) -> Manifest:
    manifest = read(text)
    if not is_signed(bytes.fromhex(manifest.key), signature, _PREFIX + text):
        raise BeggarError(f"{SIGNATURE} is not the signature of {MANIFEST}: one of them has been changed")
    return manifest


def is_bystander(name: str) -> bool:
    """Whether it is one of the files that version control, a file manager or a host leaves in a folder."""
    return name.startswith(".") or name in ("Thumbs.db", "desktop.ini", "CNAME")


def contents(folder: Path) -> Iterator[Path]:
    """Everything under a folder, but nothing inside a bystander such as `.git`."""
    for path in folder.iterdir():
        yield path
        if path.is_dir() and not path.is_symlink() and not is_bystander(path.name):
            yield from contents(path)


def strangers(folder: Path, names: set[str]) -> list[str]:
    """Whatever a folder holds besides these files, bystanders, and the folders that those are in."""
    held = {path.relative_to(folder) for path in contents(folder)}
    known = {*map(Path, names), *(path for path in held if is_bystander(path.name))}
    return sorted(path.as_posix() for path in held - known - {up for path in known for up in path.parents})
