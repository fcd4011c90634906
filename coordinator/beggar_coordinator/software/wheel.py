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

FOLDER = "software"  # in a URL, an export and a home
_DISTRIBUTION = "beggar_at_home"
_TAG = "py3-none-any"
_ABOUT_THE_FORMAT = f"Wheel-Version: 1.0\nGenerator: beggar\nRoot-Is-Purelib: true\nTag: {_TAG}\n"


def _metadata_files(installed: metadata.Distribution) -> Iterator[tuple[str, str]]:
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        yield name, installed.read_text(name) or ""
    yield "WHEEL", _ABOUT_THE_FORMAT


def wheel_name(version: str) -> str:
    return f"{_DISTRIBUTION}-{version}-{_TAG}.whl"


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f'"{name}",sha256={digest},{len(data)}\n'


class Wheel:
    """The files are read at once, so that an upgrade beside a running server cannot get mixed in."""

    version = __version__

    def __init__(self, installed: metadata.Distribution) -> None:
        self._files = {name: path.read_bytes() for name, path in package_files().items()}
        self._metadata = dict(_metadata_files(installed))

    def packed_as(self, version: str) -> bytes:
        """It holds no dates or owners, so the same files give the same bytes."""
        info = f"{_DISTRIBUTION}-{version}.dist-info"
        about = re.sub("(?m)^Version: .*", f"Version: {version}", self._metadata["METADATA"], count=1)
        texts = self._metadata | {"METADATA": about}
        files = self._files | {f"{info}/{name}": text.encode() for name, text in texts.items()}
        record = "".join(map(_record_line, files, files.values())) + f"{info}/RECORD,,\n"
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, data in (files | {f"{info}/RECORD": record.encode()}).items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100644 << 16  # an ordinary file that all may read
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    @cached_property
    def data(self) -> bytes:
        return self.packed_as(self.version)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def path(self) -> str:
        """Under the project's URL. It names these very bytes, as code can change and keep its version."""
        return f"{FOLDER}/{self.sha256[:8]}/{wheel_name(self.version)}"


def own_wheel() -> Wheel | None:
    """None if Beggar runs from its source without having been installed, as its metadata is then unknown."""
    try:
        return Wheel(metadata.distribution(_DISTRIBUTION))
    except metadata.PackageNotFoundError:
        return None
