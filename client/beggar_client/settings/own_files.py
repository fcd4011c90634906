"""Writing a volunteer's own files, so that the owner of their folder can read them whoever wrote them."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from beggar.files import write_whole


def give_to_owner(path: Path) -> None:
    """Under sudo, a new file or folder would be root's, and closed to the volunteer from then on."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):  # some disks have no owners
            folder = path.parent.stat()
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        give_to_owner(folder)


def write_own(path: Path, data: bytes) -> None:
    """Replace the file in one step, making any folders that it needs."""
    make_folder(path.parent)
    write_whole(path, data)
    give_to_owner(path)
