"""A newcomer with uv and nothing else runs the Join page's command."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest

from support.processes import PATIENCE
from support.site import call

UV = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")


def newcomers_environment(home):
    """uv's cache and our libraries' versions are kept, so that nothing large is downloaded."""
    (tools := home / "tools").mkdir()
    (tools / "uv").symlink_to(UV)
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    libraries = (each for each in distributions() if each.name not in ("beggar-at-home", "pip"))
    versions = (f"{each.name}=={each.version}\n" for each in libraries)
    (home / "versions.txt").write_text("".join(versions))
    ours = "XDG_", "PYTHON", "VIRTUAL_ENV", "BEGGAR_CACHE", "BASH_ENV"
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
        "HOME": str(home),
        "SHELL": "/bin/bash",
        "PATH": f"{tools}{os.pathsep}{os.defpath}",
        "UV_CACHE_DIR": subprocess.check_output([UV, "cache", "dir"], text=True).strip(),
        "UV_CONSTRAINT": str(home / "versions.txt"),
        "UV_PYTHON_DOWNLOADS": "never",
    }


@pytest.mark.skipif(sys.platform == "win32" or not UV, reason="it needs uv and bash")
def test_the_pages_own_command_earns_credit_in_an_empty_folder(coordinator, tmp_path):
    (home := tmp_path / "newcomer").mkdir()
    (empty := tmp_path / "empty").mkdir()
    how = {"cwd": empty, "env": newcomers_environment(home), "stdin": subprocess.DEVNULL, "text": True}

    def in_a_new_terminal(command):
        command = ["bash", "-c", f"test -f ~/.bashrc && . ~/.bashrc; {command} --cores 1 --units 1"]
        return subprocess.run(command, capture_output=True, timeout=3 * PATIENCE, **how)

    first = in_a_new_terminal(call(f"{coordinator.url}/api/project")[1]["install"][0]["commands"]["linux"])
    if "Failed to fetch" in first.stderr and not os.environ.get("CI"):
        pytest.skip("uv cannot reach its package index")
    assert (first.returncode, "Compiling the engine" in first.stderr) == (0, True), first.stderr
    second = in_a_new_terminal(f"beggar join {coordinator.url}")
    assert (second.returncode, "Compiling the engine" in second.stderr) == (0, False), second.stderr
    assert coordinator.sql("SELECT code FROM units") == [("credited",)] * 2
