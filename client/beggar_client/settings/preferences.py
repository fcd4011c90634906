"""Each of a volunteer's settings: its flag, its default, and the values that it may take."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import click

from beggar.cli_support.options import Command, Finite, Words
from beggar.cli_support.settings import SettingTable
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.engines import DEVICES
from beggar.text import MAX_NAME
from beggar_client.settings.hours import parse_hours
from beggar_client.settings.proxies import proxy_url

SETTINGS = SettingTable("BEGGAR_")
FLAGS: list[Callable[[Command], Command]] = []  # each gives None unless it is on the command line
DEVICE_HELP = "Cores and GPUs, cores alone, GPUs alone, or GPUs with one engine.  [default: auto]"


def _hours(text: str) -> str:
    span = parse_hours(text)
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in span) if span else "always"


def _proxy(text: str) -> str:
    if (word := text.strip().lower() or "system") in ("system", "none"):
        return word
    with suppress(ValueError):
        if ":" in text and proxy_url(text):  # a bare word is more likely a slip than a host
            return text.strip()
    raise ValueError("use system, none, or a URL such as http://proxy:3128")


def _number(kind: click.ParamType[Any]) -> Callable[[str], Any]:
    """People write `50%`, and `1,5` for one and a half."""
    return lambda text: kind(re.sub(r",(?=\d\d?$)", ".", text.strip(" %")).removesuffix(".0"))


_CORES, _SHARE, _LOAD = (_number(click.IntRange(*limits)) for limits in ((1, 1024), (1, 100), (0, 100)))
_BUFFER = _number(Finite(0, 24))


def _setting(default: Any, flag: str, kind: Any, metavar: str | None, about: str) -> Any:
    FLAGS.append(SETTINGS.option(flag, type=kind, metavar=metavar, help=about, default=None, envvar=None))
    return field(default_factory=default) if callable(default) else default


@dataclass(frozen=True)
class Preferences:
    name: str = _setting("", "--name", Words(MAX_NAME), None, "Your public name. It is remembered.")
    team: str = _setting("", "--team", Words(MAX_NAME), None, "Your public team. It is remembered.")
    cores: int = _setting(
        usable_cores, "--cores", _CORES, "N", "Threads to search with.  [default: all cores]"
    )
    device: str = _setting("auto", "--device", click.Choice(DEVICES, False), None, DEVICE_HELP)
    cpu_share: int = _setting(
        100, "--cpu-share", _SHARE, "PERCENT", "How much of the time each core and GPU works.  [default: 100]"
    )
    low_priority: bool = _setting(
        True, "--low-priority/--normal-priority", bool, None, "Let other programs go first.  [default: low]"
    )
    paused: bool = _setting(False, "--paused/--unpaused", bool, None, "Search nothing for now.")
    pause_on_battery: bool = _setting(
        True, "--pause-on-battery/--run-on-battery", bool, None, "When unplugged.  [default: pause]"
    )
    pause_when_busy: int = _setting(
        0,
        "--pause-when-busy",
        _LOAD,
        "PERCENT",
        "Pause while other programs use this much CPU.  [default: 0, never]",
    )
    hours: str = _setting(
        "always", "--hours", _hours, "FROM-TO", "Search only then, such as 22:00-07:00.  [default: always]"
    )
    buffer_hours: float = _setting(
        0,
        "--buffer-hours",
        _BUFFER,
        "HOURS",
        "Work to keep in hand for going offline, up to 24.  [default: 0]",
    )
    proxy: str = _setting(
        "system", "--proxy", _proxy, "system|none|URL", "How to reach the project.  [default: system]"
    )
