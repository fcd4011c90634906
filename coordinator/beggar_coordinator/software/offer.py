"""What volunteers are told about the project's software: how to install it, and when they must."""

from typing import Any

from packaging.version import InvalidVersion, Version

from beggar.cli_support.installing import EXTRAS, TOOLS, Download, upgrade_command
from beggar.protocol.codec import ProtocolError
from beggar.protocol.messages import MAX_TEXT, Hello
from beggar_coordinator.software.wheel import Wheel

_SYSTEM_NAMES = {"linux": "Linux or macOS", "windows": "Windows (PowerShell)"}  # macOS has Linux's command


def join_url(url: str, fingerprint: str) -> str:
    return f"{url}/#{fingerprint}"


def _download(wheel: Wheel, url: str) -> Download:
    return Download(f"{url}/{wheel.path}", wheel.sha256)


def as_json(wheel: Wheel | None, url: str | None, fingerprint: str) -> dict[str, Any]:
    """`url` is the project's, which is unknown until it has been served."""
    if not wheel:
        return {"software": None, "install": None}
    software = {"version": wheel.version, "url": wheel.path, "sha256": wheel.sha256}
    if not url:
        return {"software": software, "install": None}
    urls = _download(wheel, url), join_url(url, fingerprint)
    ways = [
        {"tool": tool.name, "docs": tool.docs, "get": tool.get, "commands": tool.join_commands(*urls)}
        for tool in TOOLS
    ]
    return {"software": software | {"url": urls[0].url}, "install": ways}


def as_text(wheel: Wheel, url: str, fingerprint: str) -> str:
    """The same commands, for the operator to pass on."""
    lines = ["Those without Beggar run one of these. It installs this server's own code, and joins."]
    for tool in TOOLS:
        commands = tool.join_commands(_download(wheel, url), join_url(url, fingerprint))
        for system, name in _SYSTEM_NAMES.items():
            lines += [f"  {name}, with {tool.name}:", f"    {commands[system]}"]
    return "\n".join(lines)


def refuse_if_too_old(hello: Hello, minimum: Version | None, wheel: Wheel | None, url: str) -> None:
    """Other programs number their versions in their own way, and anyone may have their name erased."""
    program, _, version = hello.client.partition(" ")
    if not minimum or program != "beggar" or hello.forget:
        return
    try:
        is_too_old = Version(version) < minimum
    except InvalidVersion:
        return
    if is_too_old:
        reason = f"this project needs Beggar {minimum} or later, and this is {version}. "
        extras = EXTRAS.keys() & hello.extras
        advice = f"Upgrade with: {upgrade_command(_download(wheel, url), extras=extras)}" if wheel else ""
        if not advice or len(reason + advice) > MAX_TEXT:
            advice = f"To upgrade, see {url}/?view=join" + " and then run: beggar add-cuda" * (
                "cuda" in extras
            )
        raise ProtocolError("too_old", reason + advice)
