"""Packing the running Beggar into a wheel.

An installation keeps neither the wheel that it came from nor a way to build one. It does keep all
that was in it: the packages' files and the metadata. So this works however Beggar was installed.
"""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from importlib import metadata

from beggar import __version__
from beggar_coordinator.software.package_files import package_files

_DISTRIBUTION = "beggar_at_home"
_TAG = "py3-none-any"
_INFO = f"{_DISTRIBUTION}-{__version__}.dist-info"
_ABOUT_THE_FORMAT = f"Wheel-Version: 1.0\nGenerator: beggar\nRoot-Is-Purelib: true\nTag: {_TAG}\n"


def _metadata_files(installed: metadata.Distribution) -> Iterator[tuple[str, bytes]]:
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        text = installed.read_text(name) or ""
        if name == "METADATA":  # a checkout's version may have risen since it was installed
            text = re.sub("(?m)^Version: .*", f"Version: {__version__}", text, count=1)
        yield f"{_INFO}/{name}", text.encode()
    yield f"{_INFO}/WHEEL", _ABOUT_THE_FORMAT.encode()


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f'"{name}",sha256={digest},{len(data)}\n'


class Wheel:
    """The files are read at once, so that an upgrade beside a running server cannot get mixed in."""

    version = __version__
    name = f"{_DISTRIBUTION}-{__version__}-{_TAG}.whl"
    path = f"software/{name}"  # under the project's URL

    def __init__(self, installed: metadata.Distribution) -> None:
        self._files = {name: path.read_bytes() for name, path in package_files().items()}
        self._files.update(_metadata_files(installed))

    @cached_property
    def data(self) -> bytes:
        """It holds no dates or owners, so the same files give the same bytes."""
        record = "".join(map(_record_line, self._files, self._files.values())) + f"{_INFO}/RECORD,,\n"
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, data in (self._files | {f"{_INFO}/RECORD": record.encode()}).items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100644 << 16  # an ordinary file that all may read
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def own_wheel() -> Wheel | None:
    """None if Beggar runs from its source without having been installed, as its metadata is then unknown."""
    try:
        return Wheel(metadata.distribution(_DISTRIBUTION))
    except metadata.PackageNotFoundError:
        return None
