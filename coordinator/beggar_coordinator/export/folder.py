"""Putting an export in place whole, and never over anything else."""

import ctypes
import os
import sys
from pathlib import Path

from beggar.errors import BeggarError, InputError
from beggar.files import scratch_folder, writing
from beggar.protocol import manifest

_HERE, _EXCHANGE = -100, 2  # AT_FDCWD and RENAME_EXCHANGE
# With core.autocrlf, git would change the ends of lines, and no signed file would then verify.
_GIT_ATTRIBUTES, _KEEP_LINE_ENDS = ".gitattributes", b"* -text"


def check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    try:
        ours = manifest.read((folder / manifest.MANIFEST).read_bytes()).names
    except (OSError, BeggarError):
        ours = set()
    if others := manifest.strangers(folder, ours):
        raise InputError(f"{folder} holds {others[0]}, which is no part of an export: name an empty folder")


def _swap(draft: Path, folder: Path) -> None:
    """Leave the old export at `draft`. Only Linux can do it with no moment in between."""
    exchange = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if exchange and exchange(_HERE, os.fsencode(draft), _HERE, os.fsencode(folder), _EXCHANGE) == 0:
        return
    old = folder.rename(draft.with_suffix(".old"))
    try:
        draft.rename(folder)
    except OSError:
        old.rename(folder)
        raise
    old.rename(draft)


def _git_attributes(folder: Path) -> bytes:
    """Any that the operator has, and then ours, as the last line wins."""
    file = folder / _GIT_ATTRIBUTES
    lines = file.read_bytes().splitlines() if file.exists() else []
    return b"\n".join([*(line for line in lines if line != _KEEP_LINE_ENDS), _KEEP_LINE_ENDS, b""])


def _must_stay(folder: Path) -> bool:
    """Swapping the folder would take away its bystanders, or leave our caller in a deleted folder."""
    if not folder.exists():
        return False
    others = (path for path in manifest.contents(folder) if path != folder / _GIT_ATTRIBUTES)
    return any(manifest.is_bystander(path.name) for path in others) or Path.cwd().is_relative_to(folder)


def _move_in(draft: Path, folder: Path, names: set[str]) -> None:
    """A file at a time. If this is cut short, the manifest names all that is left, so the next can go on."""
    for name in reversed(manifest.strangers(folder, names)):  # what only the old export had
        if (stale := folder / name).is_dir():
            stale.rmdir()
        else:
            stale.unlink()
    for name in sorted(names, key=lambda name: name != manifest.MANIFEST):
        with writing(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(folder / name)


def replace(folder: Path, files: dict[str, bytes]) -> None:
    folder = folder.resolve()
    check_replaceable(folder)
    must_stay, files = _must_stay(folder), files | {_GIT_ATTRIBUTES: _git_attributes(folder)}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder if must_stay else folder.parent) as scratch:
        draft = scratch / "new"
        for name, data in files.items():
            with writing(folder / name):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
        if must_stay:
            _move_in(draft, folder, set(files))
        elif folder.exists():
            _swap(draft, folder)
        else:
            draft.rename(folder)
