"""Writing files so that a crash or a full disk leaves the old content whole."""

import os
import tempfile
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from beggar.errors import BeggarError


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step. It is private to its owner."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".draft")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def claim(lock_file: Path, if_taken: str) -> BaseFileLock:
    """Take a lock that lasts until it is released or the process ends."""
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = FileLock(lock_file, thread_local=False)
        lock.acquire(timeout=0)
    except Timeout:
        raise BeggarError(if_taken) from None
    except OSError as error:
        raise BeggarError(f"cannot use the folder {lock_file.parent}: {error.strerror}") from None
    return lock
