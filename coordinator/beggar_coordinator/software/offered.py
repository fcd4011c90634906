"""The wheels that a project has offered. An install line names one, and must outlive an upgrade."""

import logging
import shutil
from functools import cache
from pathlib import Path

from beggar.files import write_whole
from beggar_coordinator.software.wheel import FOLDER, Wheel, wheel_name

log = logging.getLogger(__name__)
_KEPT = 20  # of under a megabyte each
_UNKEPT_VERSION = "0.2.0"  # its exports name a wheel by version alone, and its homes hold no copy


class OfferedWheels:
    """The wheels that can be fetched: the present one, and those that earlier servers left in the home."""

    def __init__(self, wheel: Wheel, home: Path) -> None:
        self._wheel, self._packed_as = wheel, cache(wheel.packed_as)
        self._versions = {f"{FOLDER}/{wheel_name(each)}": each for each in (_UNKEPT_VERSION, wheel.version)}
        try:
            (home / wheel.path).parent.mkdir(parents=True, exist_ok=True)
            write_whole(home / wheel.path, wheel.data)
        except OSError as error:
            log.warning("Today's install lines will not outlive an upgrade: %s", error)
        files = sorted(home.glob(f"{FOLDER}/*/*.whl"), key=lambda file: -file.stat().st_mtime)
        for file in files[_KEPT:]:
            shutil.rmtree(file.parent, ignore_errors=True)
        self._kept = {file.relative_to(home).as_posix(): file for file in files[:_KEPT]}

    def read(self, path: str) -> bytes | None:
        """A path with no hash gets today's code. It bears the version asked for, or uv would refuse it."""
        if path == self._wheel.path:
            return self._wheel.data
        if path in self._versions:
            return self._packed_as(self._versions[path])
        return self._kept[path].read_bytes() if path in self._kept else None
