"""Where settings come from: flags beat the environment, which beats the TOML files."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from beggar.cli_support.settings import Values, read_document
from beggar_client.settings.own_files import write_own
from beggar_client.settings.preferences import SETTINGS, Preferences


def _read(path: Path) -> Values:
    return SETTINGS.checked(SETTINGS.read(path), lambda key: f"{key} in {path}")


class Layers:
    """The preferences in force, from flags, variables and files. Changes go to the last file."""

    def __init__(self, files: list[Path], flags: Mapping[str, Any] | None = None) -> None:
        self.file, self._files, self._defaults = files[-1], files, Preferences()
        self._stamps, self._saved = self._stamp_files(), self._read_files()
        variables = {key: text for key in SETTINGS.options if (text := os.getenv(SETTINGS.variable(key)))}
        self.overrides = SETTINGS.checked(variables, SETTINGS.variable)  # from flags and variables
        self.override(**flags or {})

    @property
    def current(self) -> Preferences:
        return replace(self._defaults, **self._saved | self.overrides)

    def _stamp_files(self) -> list[int]:
        return [path.stat().st_mtime_ns if path.exists() else 0 for path in self._files]

    def _read_files(self) -> Values:
        return {key: value for path in self._files for key, value in _read(path).items()}

    def override(self, **values: Any) -> None:
        """Until this process ends."""
        self.overrides |= SETTINGS.checked(values)

    def save(self, values: Mapping[str, Any]) -> None:
        """The file keeps its comments and its other settings."""
        checked, document = SETTINGS.checked(values), read_document(self.file)
        for key, value in checked.items():
            document[dashed if (dashed := key.replace("_", "-")) in document else key] = value
        write_own(self.file, tomlkit.dumps(document).encode())
        self._saved |= checked
        self.drop_overrides(checked)

    def drop_overrides(self, keys: Collection[str]) -> None:
        """Let the files decide these settings again."""
        self.overrides = {key: value for key, value in self.overrides.items() if key not in keys}

    def reload(self) -> None:
        """Follow edits to the files. An edited setting beats a flag, as it is the newer wish."""
        if (stamps := self._stamp_files()) != self._stamps:
            self._stamps, before = stamps, self._saved
            self._saved = self._read_files()
            self.drop_overrides([key for key in self.overrides if before.get(key) != self._saved.get(key)])
