"""The commands with which a volunteer installs a project's own software.

They name its wheel by URL, never by name, as Beggar is on no package index. Windows' are for PowerShell.
"""

import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

_PYTHONS = ">=3.11,<3.16"  # those for which numba has wheels; uv fetches one if the machine has none
_CUDA_PYTHONS = ">=3.11,<3.15"  # and numba-cuda
_UV_SCRIPT = "curl -LsSf https://astral.sh/uv/install.sh | sh"
# uv and pipx print a folder's name in UTF-8 with this, and PowerShell reads it so, whatever the code page.
_IN_UTF8 = '$env:PYTHONIOENCODING = "utf-8"; [Console]::OutputEncoding = [Text.Encoding]::UTF8'
EXTRAS = {"broker": "aio_pika", "cluster": "distributed", "cuda": "numba_cuda", "notify": "apprise"}


def installed_extras() -> set[str]:
    """Installing anew drops any extra that its command does not name."""
    return {extra for extra, module in EXTRAS.items() if find_spec(module)}


def _escaped(url: str) -> str:
    """Whatever a shell would act on within double quotes is percent-encoded."""
    return quote(url, safe=":/#%@[]")


class Download(NamedTuple):
    """A wheel to install."""

    url: str
    sha256: str | None  # a coordinator of release 0.2 does not tell its clients


class Tool(NamedTuple):
    """A program that installs a wheel in an environment of its own."""

    name: str
    docs: str
    get: dict[str, str]  # the command that installs the tool itself, by system
    add_to_path: str  # for later terminals; it may fail if that is done already
    steps: tuple[str, ...]  # that install a wheel; `install_steps` fills in their places
    print_folder: str  # of the commands that it installs

    def install_steps(self, wheel: Download, extras: Collection[str] = ()) -> list[str]:
        url = _escaped(wheel.url)
        checked_url = f"{url}#sha256={wheel.sha256}" if wheel.sha256 else url
        in_brackets = f"[{','.join(sorted(extras))}]" if extras else ""
        places = {
            "url": checked_url,
            "requirement": f"beggar-at-home{in_brackets} @ {checked_url}" if extras else checked_url,
            "folder": f"$HOME/.cache/beggar-wheels/{(wheel.sha256 or '')[:8]}",
            "name": url.rpartition("/")[2],
            "extras": in_brackets,
            "pythons": _CUDA_PYTHONS if "cuda" in extras else _PYTHONS,
        }
        return [step.format(**places) for step in self.steps]

    def join_commands(self, wheel: Download, join_url: str) -> dict[str, str]:
        """By system, one line that installs Beggar, puts it on the PATH, and joins. Options may follow it."""
        steps, join = (
            self.install_steps(wheel),
            f'"$({self.print_folder})/beggar" join "{_escaped(join_url)}"',
        )
        checked = "".join(f'{step}; if ($LASTEXITCODE) {{ throw "Not installed" }}; ' for step in steps)
        posix = f"{self.add_to_path}; {' && '.join(steps)} && {join}"
        windows = f"{self.add_to_path}; {checked}{_IN_UTF8}; & {join}"  # its own PowerShell lacks &&
        return {"windows": windows, "macos": posix, "linux": posix}


_UV = Tool(
    name="uv",
    docs="https://docs.astral.sh/uv/getting-started/installation/",
    get={"windows": "winget install --id=astral-sh.uv -e", "macos": _UV_SCRIPT, "linux": _UV_SCRIPT},
    add_to_path="uv tool update-shell",
    steps=(  # `uv tool install` ignores a URL's hash, so pip fetches the wheel and checks it
        'uv tool run -p "{pythons}" pip download --no-deps -d "{folder}" "{url}"',
        'uv tool install --force -p "{pythons}" "{folder}/{name}{extras}"',
    ),
    print_folder="uv tool dir --bin",
)
_PIPX = Tool(
    name="pipx",
    docs="https://pipx.pypa.io/",
    get={"windows": "scoop install pipx", "macos": "brew install pipx", "linux": "sudo apt install pipx"},
    add_to_path="pipx ensurepath",
    steps=('pipx install --force "{requirement}"',),
    print_folder="pipx environment --value PIPX_BIN_DIR",
)
TOOLS = _UV, _PIPX  # the first is the one to recommend


def own_tool() -> Tool:
    """The one to upgrade this copy with. Whoever installed it with pipx may have no uv."""
    return _PIPX if Path(sys.prefix, "pipx_metadata.json").exists() else _UV


def upgrade_command(wheel: Download, tool: Tool = _UV, extras: Collection[str] = ()) -> str:
    """It reads the same in every shell. A wheel that fails its check leaves the next step no file."""
    return "; ".join(tool.install_steps(wheel, extras))
