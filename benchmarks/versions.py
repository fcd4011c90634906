"""This checkout and an earlier commit, so that one benchmark or test can run both."""

import argparse
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from platformdirs import user_cache_path

_CHECKOUT = Path(__file__).resolve().parents[1]
_PARTS = "shared", "client", "coordinator", "benchmarks"


class Version(NamedTuple):
    name: str
    folder: Path

    @property
    def variables(self) -> dict[str, str]:
        """What to add to the environment, so that Python imports this version."""
        return {"PYTHONPATH": os.pathsep.join(str(self.folder / part) for part in _PARTS)}

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | self.variables

    def run(self, code: str) -> None:
        """Run Python with this version's packages and benchmarks."""
        subprocess.run([sys.executable, "-P", "-c", code], env=self.environment, check=True)

    def check(self, home: Path) -> None:
        command = sys.executable, "-m", "beggar_coordinator", "check", "--home", home
        subprocess.run(command, env=self.environment, check=True)


CURRENT = Version("this checkout", _CHECKOUT)


def of_commit(commit: str) -> Version:
    """An earlier commit, unpacked. Its folder is kept, and with it the kernels compiled from there."""
    folder = user_cache_path("beggar", appauthor=False) / f"commit-{commit}"
    if not folder.exists():
        tree = subprocess.run(["git", "archive", commit], cwd=_CHECKOUT, stdout=subprocess.PIPE, check=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as draft:
            subprocess.run(["tar", "-xC", draft], input=tree.stdout, check=True)
            with suppress(OSError):  # another process has just unpacked it too
                Path(draft).rename(folder)
    return Version(commit, folder)


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beside", type=of_commit, metavar="COMMIT", help="measure this commit too")
