"""The page's static files, for the server and the export."""

import mimetypes
import re
from html import escape
from pathlib import Path
from string import Template

from beggar_coordinator.software.package_files import package_files

SITE = Path(__file__).with_name("site")
INDEX = "index.html"
_DESCRIPTION = (
    "Volunteers lend their computers to hunt for the longest games of Beggar-My-Neighbour, "
    "and for those that never end. Watch the best finds, and join in."
)
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


def fix_media_types() -> None:
    """Python takes them from the machine. Windows' registry may call a script text, which no browser runs."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)


def _connections(coordinator_url: str | None) -> str:
    """Where the security policy lets the page connect: to its own site, and an export to its coordinator."""
    if not coordinator_url:
        return "'self'"
    if origin := re.match(r"(https?://[a-z\d.-]+(:\d+)?)(/|$)", coordinator_url.lower(), re.ASCII):
        return f"'self' {origin[1]}"
    return "*"  # a policy cannot name every host, such as an IPv6 address


def index_html(
    name: str | None = None, description: str | None = None, coordinator_url: str | None = None
) -> bytes:
    """The project's words go into the HTML itself, as a link's preview runs no script."""
    summary = " ".join((description or _DESCRIPTION).split())
    page = Template((SITE / INDEX).read_text(encoding="utf-8"))
    return page.substitute(
        name=escape(name or "Beggar"), description=escape(summary), connections=_connections(coordinator_url)
    ).encode()


def site_paths() -> dict[str, Path]:
    """Where each file is, by its path in a URL."""
    start = "beggar_coordinator/web/site/"
    files = {name: path for name, path in package_files().items() if not name.endswith(".d.ts")}
    return {name.removeprefix(start): path for name, path in files.items() if name.startswith(start)}


def static_files(
    name: str | None = None, description: str | None = None, coordinator_url: str | None = None
) -> dict[str, bytes]:
    """Each file, by its path in a URL."""
    files = {url_path: path.read_bytes() for url_path, path in site_paths().items()}
    return files | {INDEX: index_html(name, description, coordinator_url)}
