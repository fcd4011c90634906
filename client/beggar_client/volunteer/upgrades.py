"""The commands that upgrade this copy of Beggar, or add CUDA to it. The client never runs one itself."""

import hashlib
import json
import sys
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from packaging.version import Version

from beggar import __version__
from beggar.cli_support.installing import Download, installed_extras, own_tool, upgrade_command
from beggar.errors import BeggarError
from beggar.protocol.messages import Software


def add_cuda_command() -> str:
    """It installs this copy again from where it came, which its installer has recorded."""
    if sys.platform == "darwin":
        raise BeggarError("macOS has no CUDA. Beggar uses a Mac's GPU without it")
    source = json.loads(distribution("beggar-at-home").read_text("direct_url.json") or "{}")
    url = urlsplit(source.get("url", ""))._replace(fragment="")
    sha256 = source.get("archive_info", {}).get("hashes", {}).get("sha256")
    if not url.path.endswith(".whl"):
        raise BeggarError(
            "this copy was not installed by a Join line. In Beggar's folder, on Python 3.11 to 3.14, "
            "run: pip install '.[cuda]'"
        )
    if url.scheme == "file":
        if not (file := Path(url2pathname(url.path))).exists():
            raise BeggarError(f"{file} is gone. Run your project's Join line again, and then this")
        sha256 = hashlib.sha256(file.read_bytes()).hexdigest()
    return upgrade_command(Download(url.geturl(), sha256), own_tool(), installed_extras() | {"cuda"})


def upgrade_notice(project_url: str, offered: Software | None) -> str:
    """Empty if the project offers nothing newer."""
    try:
        if not offered or Version(offered.version) <= Version(__version__):
            return ""
        wheel = Download(urljoin(f"{project_url}/", offered.url), offered.sha256)
    except ValueError:
        return ""
    return (
        f"The project offers Beggar {offered.version}, and this is {__version__}. "
        f"To upgrade, quit and run: {upgrade_command(wheel, own_tool(), installed_extras())}"
    )
