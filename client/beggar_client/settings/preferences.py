"""Each setting: its default, and the values that it may take."""

import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from beggar.engine.search.devices import usable_cores
from beggar.engine.search.engines import DEVICES
from beggar.text import MAX_NAME, harmless
from beggar_client.settings.hours import parse_hours
from beggar_client.settings.proxies import proxy_url


def _checked_hours(text: str) -> str:
    span = parse_hours(text)
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in span) if span else "always"


def _checked_proxy(text: str) -> str:
    if (word := text.strip().lower() or "system") in ("system", "none"):
        return word
    with suppress(ValueError):
        if ":" in text and proxy_url(text):  # a bare word is more likely a slip than a host
            return text.strip()
    raise ValueError("use system, none, or a URL such as http://proxy:3128")


def _checked_device(text: str) -> str:
    if (word := text.strip().lower()) not in DEVICES:
        raise ValueError(f"use one of {', '.join(DEVICES)}")
    return word


def _checked_name(text: str) -> str:
    if len(name := harmless(text)) > MAX_NAME:
        raise ValueError(f"it may have at most {MAX_NAME} characters")
    return name


def _bare_number(value: Any) -> Any:
    """People write `50%`, and `1,5` for one and a half."""
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return (
        re.sub(r",(?=\d\d?$)", ".", value.strip().removesuffix("%").strip())
        if isinstance(value, str)
        else value
    )


_Name = Annotated[str, AfterValidator(_checked_name)]
_NUMBER = BeforeValidator(_bare_number)


class Preferences(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: _Name = ""
    team: _Name = ""
    cores: Annotated[int, Field(ge=1, le=1024, default_factory=usable_cores), _NUMBER]
    device: Annotated[str, AfterValidator(_checked_device)] = "auto"
    cpu_share: Annotated[int, Field(ge=1, le=100), _NUMBER] = 100
    low_priority: bool = True
    paused: bool = False
    pause_on_battery: bool = True
    pause_when_busy: Annotated[int, Field(ge=0, le=100), _NUMBER] = 0
    hours: Annotated[str, AfterValidator(_checked_hours)] = "always"
    buffer_hours: Annotated[float, Field(ge=0, le=24, allow_inf_nan=False), _NUMBER] = 0
    proxy: Annotated[str, AfterValidator(_checked_proxy)] = "system"
