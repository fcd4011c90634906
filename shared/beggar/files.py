"""Writing files so that a crash or a full disk leaves the old content whole."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from beggar.errors import BeggarError

_WAITS_FOR_READERS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()
_CLAIM_SECONDS = 0.2  # `is_claimed` holds a free lock for a moment, which must not turn a claim away
_SCRATCH_PREFIX, _SCRATCH_LOCK = ".beggar-draft-", "in-use.lock"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make any OSError in the block name this file. That of a failed `write` or `close` names none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while any program has the old file open, as a reader or a virus scanner briefly may."""
    for seconds in _WAITS_FOR_READERS:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(seconds)
    draft.replace(path)


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step. It is private to its owner."""
    with writing(path):
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".draft")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)


def try_claim(lock_file: Path, seconds: float) -> BaseFileLock | None:
    """Like `claim`, but None if another holder keeps it for that long."""
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = FileLock(lock_file, thread_local=False)
        lock.acquire(timeout=seconds)
    except Timeout:
        return None
    except OSError as error:
        raise BeggarError(f"cannot use the folder {lock_file.parent}: {error.strerror}") from None
    return lock


def claim(lock_file: Path, if_taken: str, seconds: float = _CLAIM_SECONDS) -> BaseFileLock:
    """Take a lock that lasts until it is released or the process ends. Wait this long for it."""
    if not (lock := try_claim(lock_file, seconds)):
        raise BeggarError(if_taken)
    return lock


def is_claimed(lock_file: Path, seconds: float = _CLAIM_SECONDS) -> bool:
    if not lock_file.exists():
        return False
    if lock := try_claim(lock_file, seconds):
        lock.release()
    return lock is None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private, hidden folder for drafts, which goes when the block ends, even by SIGTERM.

    One that is left by a harder kill, or a power cut, goes when the next is made beside it.
    """
    for lock_file in list(parent.glob(f"{_SCRATCH_PREFIX}*/{_SCRATCH_LOCK}")):
        with suppress(OSError, BeggarError):  # it may be another user's
            if not is_claimed(lock_file):
                shutil.rmtree(lock_file.parent)
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            undo.callback(signal.signal, signal.SIGTERM, before)
        with writing(parent):
            folder = Path(tempfile.mkdtemp(dir=parent, prefix=_SCRATCH_PREFIX))
        undo.callback(shutil.rmtree, folder, ignore_errors=True)
        undo.callback(claim(folder / _SCRATCH_LOCK, f"{folder} is in use").release)
        yield folder
