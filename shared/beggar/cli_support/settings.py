"""Settings: options that a flag, a variable or a TOML file may give. Each of those beats the next."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from beggar.cli_support.options import Command
from beggar.errors import InputError
from beggar.text import decode_text, harmless

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

Values = dict[str, Any]  # by the name of a setting's parameter


def read_document(path: Path) -> "TOMLDocument":
    """A TOML file, however an editor saved it. A missing file is an empty one."""
    import tomlkit

    try:
        return tomlkit.parse(decode_text(path.read_bytes(), path) if path.exists() else "")
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(f"{path} is not valid TOML: {error}; text needs straight quotes round it") from None


class _Setting(click.Option):
    """An option whose errors name the variable or the file that its value came from."""

    def get_error_hint(self, ctx: click.Context | None) -> str:
        source = ctx and ctx.get_parameter_source(str(self.name))
        if ctx and source == ParameterSource.DEFAULT_MAP:
            return f"{self.opts[0].removeprefix('--')} in {ctx.meta['settings_file']}"
        return str(self.envvar) if source == ParameterSource.ENVIRONMENT else f"'{self.opts[0]}'"


class SettingTable:
    """The settings of one program. A setting's key is its flag, as `unit_seconds` is `--unit-seconds`."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.options: dict[str, click.Option] = {}  # by key

    def variable(self, key: str) -> str:
        return self._prefix + key.upper()

    def option(self, *declarations: str, **attributes: Any) -> Callable[[Command], Command]:
        """Add a setting, and return the decorator that gives it to a command."""
        key = declarations[0].partition("/")[0].removeprefix("--").replace("-", "_")
        attributes.setdefault("envvar", self.variable(key))
        self.options[key] = _Setting(declarations, **attributes)
        return click.option(*declarations, cls=_Setting, **attributes)

    def read(self, file: Path) -> Values:
        """A file's values, as they would be typed for their flags. A path starts from the file's folder."""
        values: Values = {}
        for written, value in read_document(file).unwrap().items():
            source = f"{harmless(written)} in {file}"
            if not (option := self.options.get(key := written.replace("-", "_"))):
                from difflib import get_close_matches

                guesses = get_close_matches(key, self.options, 1) or self.options
                raise InputError(f"{source} is no setting: did you mean {' or '.join(guesses)}?")
            if isinstance(value, dict) or (isinstance(value, list) and not option.multiple):
                raise InputError(f"{source} takes one value")
            texts = [str(each) for each in (value if isinstance(value, list) else [value])]
            if isinstance(option.type, click.Path):
                texts = [text and str(file.parent / Path(text).expanduser()) for text in texts]
            values[str(option.name)] = list(filter(None, texts)) if option.multiple else texts[0]
        return values

    def checked(self, values: Mapping[str, Any], source: Callable[[str], str] = str) -> Values:
        """Convert values that no command line is parsing. `source` names a key's place, for an error."""
        converted = {}
        for key, value in values.items():
            try:
                converted[key] = self.options[key].type(str(value))
            except click.BadParameter as error:
                raise InputError(f"{source(key)} cannot be {str(value)[:60]!r}: {error.message}") from None
        return converted
