"""A whole home in one zip file, and back again."""

import os
import shutil
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from beggar.errors import BeggarError, InputError
from beggar.files import scratch_folder, writing
from beggar.protocol.keys import Key
from beggar_coordinator.home import DATABASE_FILE, KEY_FILE, claim_home, open_home
from beggar_coordinator.settings import SETTINGS_FILE
from beggar_coordinator.store import books
from beggar_coordinator.store.database import Store

_NEEDED = KEY_FILE, DATABASE_FILE
_DATABASE_FILES = DATABASE_FILE, f"{DATABASE_FILE}-wal", f"{DATABASE_FILE}-shm"
_ADVICE = "move it away, or use another --home"


def _is_backup(file: Path) -> bool:
    """It raises InputError for a zip that has been encrypted, or packed in a way that Python cannot read."""
    try:
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                archive.open(entry.filename).close()
            return set(_NEEDED) <= set(archive.namelist())
    except RuntimeError as error:
        raise InputError(f"cannot read {file}: {error}; unpack it, and zip its files plainly") from None
    except zipfile.BadZipFile:
        return False


def _is_of_this_project(file: Path, home: Path) -> bool:
    """Whether a backup holds the home's key."""
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.read(KEY_FILE) == (home / KEY_FILE).read_bytes()
    except (zipfile.BadZipFile, zlib.error):
        return True  # it is damaged, so replacing it loses nothing


def _flush(file: Path) -> None:
    with file.open("r+b") as opened:
        os.fsync(opened.fileno())


def back_up(store: Store, home: Path, file: Path) -> None:
    """An older backup of the same name is replaced only once the new one is whole."""
    if not file.parent.is_dir():
        raise InputError(f"there is no folder {file.parent}")
    if file.exists() and not (file.is_file() and (file.stat().st_size == 0 or _is_backup(file))):
        raise InputError(f"{file} exists and is no backup, so it is left alone: choose another name")
    if file.exists() and not _is_of_this_project(file, home):
        raise InputError(f"{file} is another project's backup, so it is left alone: choose another name")
    with writing(file), scratch_folder(file.parent) as scratch:
        copy, draft = scratch / DATABASE_FILE, scratch / "draft"
        store.copy_to(copy)
        with zipfile.ZipFile(
            draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            for path in (home / KEY_FILE, copy, *home.glob(SETTINGS_FILE)):
                archive.write(path, path.name)
        draft.chmod(0o600)
        _flush(draft)
        draft.replace(file)


def back_up_into(store: Store, home: Path, folder: Path, keep: int | None, now: float) -> Path:
    """Name the backup for its project and time, and then delete all but the project's latest `keep`."""
    project = f"beggar-{Key.load(home / KEY_FILE).fingerprint[:8]}"
    file = folder / time.strftime(f"{project}-%Y%m%dT%H%M%SZ.zip", time.gmtime(now))
    back_up(store, home, file)
    for draft in folder.glob(f".{project}-*Z.zip.*"):  # what killed backups of release 0.2 left
        shutil.rmtree(draft, ignore_errors=True)
    if keep:
        others = sorted(set(folder.glob(f"{project}-????????T??????Z.zip")) - {file}, reverse=True)
        for old in others[keep - 1 :]:
            old.unlink()
    return file


def _unpack(file: Path, folder: Path) -> str:
    """Return the key's fingerprint."""
    try:
        with zipfile.ZipFile(file) as archive:
            for name in {*_NEEDED, SETTINGS_FILE} & set(archive.namelist()):
                with (
                    writing(folder.parent / name),
                    archive.open(name) as packed,
                    (folder / name).open("wb") as unpacked,
                ):
                    shutil.copyfileobj(packed, unpacked)
                (folder / name).chmod(0o600)
        key, store = open_home(folder)
        with closing(store), store.transaction(writes=False):
            fault = next(books.damage(store), None)
    except (zipfile.BadZipFile, zlib.error, EOFError, BeggarError) as error:
        fault = str(error).replace(f"{folder}{os.sep}", "")
    if fault:
        raise BeggarError(f"cannot restore {file}: {fault}")
    return key.fingerprint


def restore(file: Path, home: Path) -> None:
    """Nothing is overwritten but a file with nothing in it. Settings already in the home are kept."""
    if not _is_backup(file):
        raise InputError(f"{file} is no whole backup made by `beggar-coordinator backup`")
    with claim_home(home), scratch_folder(home) as scratch:
        in_the_way = [path for name in _DATABASE_FILES if (path := home / name).exists()]
        for path in in_the_way:
            if path.stat().st_size:
                raise BeggarError(f"{home} already holds {path.name}: {_ADVICE}")
        fingerprint = _unpack(file, scratch)
        if (home / KEY_FILE).exists() and Key.load(home / KEY_FILE).fingerprint != fingerprint:
            raise BeggarError(f"{home} already holds another {KEY_FILE}: {_ADVICE}")
        for path in in_the_way:
            path.unlink()
        for name in (DATABASE_FILE, SETTINGS_FILE, KEY_FILE):  # with no key, half a restore cannot be served
            if (scratch / name).exists() and not (home / name).exists():
                _flush(scratch / name)
                (scratch / name).replace(home / name)
