"""Telling the volunteer of a newer version. The client never installs one itself."""

from urllib.parse import urljoin

from packaging.version import Version

from beggar import __version__
from beggar.cli_support.installing import Download, own_tool, upgrade_command
from beggar.protocol.messages import Software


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
        f"To upgrade, quit and run: {upgrade_command(wheel, own_tool())}"
    )
