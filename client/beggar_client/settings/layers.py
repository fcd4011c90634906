"""Where settings come from: flags beat the environment, which beats the TOML files."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from beggar.cli_support.settings_files import no_such_setting, read_document
from beggar.errors import InputError
from beggar.text import harmless
from beggar_client.settings.own_files import write_own
from beggar_client.settings.preferences import Preferences

Values = dict[str, Any]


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

    @property
    def overrides(self) -> Values:
        """Those that come from flags and variables."""
        return dict(self._overrides)

    def override(self, **values: Any) -> None:
        """Until this process ends."""
        self._overrides |= _checked(values)
        self.current = self._merge()

    def save(self, values: Mapping[str, Any]) -> None:
        """The file keeps its comments and its other settings."""
        checked, document = _checked(values), read_document(self.file)
        for key, value in checked.items():
            document[dashed if (dashed := key.replace("_", "-")) in document else key] = value
        write_own(self.file, tomlkit.dumps(document).encode())
        self._saved |= checked
        self.drop_overrides(checked)

    def drop_overrides(self, keys: Collection[str]) -> None:
        """Let the files decide these settings again."""
        self._overrides = {key: value for key, value in self._overrides.items() if key not in keys}
        self.current = self._merge()

    def reload(self) -> None:
        """Follow edits to the files. An edited setting beats a flag, as it is the newer wish."""
        if (stamps := self._stamp_files()) != self._stamps:
            self._stamps, before = stamps, self._saved
            self._saved = self._read_files()
            self.drop_overrides([key for key in self._overrides if before.get(key) != self._saved.get(key)])
