"""A volunteer's settings. Flags beat the environment, which beats the TOML files."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import tomlkit
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from websockets.exceptions import InvalidProxy
from websockets.proxy import parse_proxy

from beggar.commands import DEVICES, usable_cores
from beggar.errors import InputError
from beggar.files import write_whole
from beggar.settings_files import no_such_setting, read_document
from beggar.text import MAX_NAME, harmless

Values = dict[str, Any]
_TIME = r"(\d{1,2})(?:[:.](\d\d))?\s*([ap]m)?"


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    minutes = (int(hour) % 12 + 12 * (half == "pm") if half else int(hour)) * 60 + int(minute or 0)
    if minutes > 24 * 60 or int(minute or 0) > 59 or (half and int(hour) > 12):
        raise ValueError("it holds no such time of day")
    return minutes


def parse_hours(text: str) -> tuple[int, int] | None:
    """The start and the end, in minutes after midnight; None for always."""
    if text.strip().lower() in ("", "always"):
        return None
    span = re.fullmatch(rf"{_TIME}\s*(?:-|\u2013|to)\s*{_TIME}", text.strip().lower())
    if not span:
        raise ValueError("write it like 22:00-07:00, or always")
    return _minutes(*span.group(1, 2, 3)), _minutes(*span.group(4, 5, 6))


def _checked_hours(text: str) -> str:
    span = parse_hours(text)
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in span) if span else "always"


def _checked_proxy(text: str) -> str:
    if (word := text.strip().lower() or "system") in ("system", "none"):
        return word
    try:
        parse_proxy(text.strip())
    except (InvalidProxy, ValueError):
        raise ValueError("use system, none, or a URL such as http://proxy:3128") from None
    return text.strip()


def _checked_device(text: str) -> str:
    if (word := text.strip().lower()) not in DEVICES:
        raise ValueError("use auto, cpu or cuda")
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


def _checked(values: Mapping[str, Any], where: str = "{key}") -> Values:
    """`where` names a setting's source, given its `key`, `flag` and `variable`."""
    try:
        return Preferences.model_validate(values).model_dump(include=set(values))
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        source = where.format(key=harmless(key), flag=key.replace("_", "-"), variable=key.upper())
        if problem["type"] == "extra_forbidden":
            raise no_such_setting(source, key, Preferences.model_fields) from None
        cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        cause = cause.partition(", unable to")[0].replace("valid integer", "whole number")
        raise InputError(f"{source} cannot be {str(values[key])[:60]!r}: {cause}") from None


class Settings:
    """The preferences in force, and the files behind them. Changes go to the last file."""

    def __init__(self, files: list[Path], flags: Mapping[str, Any] | None = None) -> None:
        self.file, self._files = files[-1], files
        self._stamps, self._saved = self._stamp_files(), self._read_files()
        variables = {key: os.environ.get(f"BEGGAR_{key.upper()}") for key in Preferences.model_fields}
        self._overrides = _checked(
            {key: text for key, text in variables.items() if text}, "BEGGAR_{variable}"
        )
        self._overrides |= _checked(flags or {}, "--{flag}")
        self.current = self._merge()

    def _merge(self) -> Preferences:
        return Preferences.model_validate(self._saved | self._overrides)

    def _stamp_files(self) -> list[int]:
        return [path.stat().st_mtime_ns if path.exists() else 0 for path in self._files]

    def _read_files(self) -> Values:
        values: Values = {}
        for path in self._files:
            written = {key.replace("-", "_"): value for key, value in read_document(path).unwrap().items()}
            values |= _checked(written, "{key} in " + str(path).replace("{", "{{").replace("}", "}}"))
        return values

    def override(self, **values: Any) -> None:
        """Until this process ends."""
        self._overrides |= _checked(values)
        self.current = self._merge()

    def save(self, values: Mapping[str, Any]) -> None:
        """The file keeps its comments and its other settings."""
        checked, document = _checked(values), read_document(self.file)
        for key, value in checked.items():
            document[dashed if (dashed := key.replace("_", "-")) in document else key] = value
        self.file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.file, tomlkit.dumps(document).encode())
        self._saved |= checked
        self._overrides = {key: value for key, value in self._overrides.items() if key not in checked}
        self.current = self._merge()

    def reload(self) -> None:
        """Follow edits to the files. An edited setting beats a flag, as it is the newer wish."""
        if (stamps := self._stamp_files()) != self._stamps:
            self._stamps, before = stamps, self._saved
            self._saved = self._read_files()
            unchanged = (key for key in self._overrides if before.get(key) == self._saved.get(key))
            self._overrides = {key: self._overrides[key] for key in unchanged}
            self.current = self._merge()
