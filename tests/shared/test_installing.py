"""The real install lines in real shells, with a tiny wheel whose `beggar` prints its arguments."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest

from beggar.cli_support.installing import TOOLS, Download, upgrade_command
from beggar.protocol.messages import Software
from beggar_client.volunteer import upgrades
from support.processes import PATIENCE, run
from support.site import static_host

JOIN_URL = f"https://project.example/#{'a' * 32}"
INFO = "beggar_at_home-1.dist-info"
WHEEL = {
    "tiny.py": "import json, sys\ndef main(): print(json.dumps(sys.argv[1:]))",
    f"{INFO}/METADATA": "Metadata-Version: 2.1\nName: beggar-at-home\nVersion: 1\n"
    "Provides-Extra: cuda\nRequires-Dist: iniconfig; extra == 'cuda'\n",  # a small stand-in for numba-cuda
    f"{INFO}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    f"{INFO}/entry_points.txt": "[console_scripts]\nbeggar = tiny:main\n",
    f"{INFO}/RECORD": "",
}
OLD_CODE_PAGE = "[Console]::OutputEncoding = [Text.Encoding]::GetEncoding(437); "
SHELLS = {"linux": ("bash", "-c", ""), "windows": ("pwsh", "-Command", OLD_CODE_PAGE)}

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the tools would change the user's own PATH")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    file = tmp_path_factory.mktemp("wheel") / "beggar_at_home-1-py3-none-any.whl"
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in WHEEL.items():
            archive.writestr(name, text)
    with static_host(file.parent) as url:
        yield Download(f"{url.rstrip('/')}/{file.name}", hashlib.sha256(file.read_bytes()).hexdigest())


def run_line(system, tool, line, home):
    shell, flag, before = SHELLS[system]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if missing := [name for name in (shell, tool.name) if not shutil.which(name, path=path)]:
        pytest.skip(f"it needs {missing[0]}")
    environment = {name: text for name, text in os.environ.items() if not name.startswith("XDG_")} | {
        "HOME": str(home),
        "SHELL": "/bin/bash",
        "PATH": path,
        "UV_PYTHON_DOWNLOADS": "never",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    done = subprocess.run(
        [shell, flag, before + line], env=environment, cwd=home, capture_output=True, timeout=PATIENCE
    )
    if b"Failed to fetch" in done.stderr and not os.environ.get("CI"):
        pytest.skip("uv cannot reach its package index")
    return done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")


@pytest.mark.parametrize("system", SHELLS)
@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_a_line_takes_options_in_any_home_and_refuses_a_changed_wheel(wheel, tool, system, tmp_path):
    (home := tmp_path / "Zoë Müller").mkdir()
    changed = wheel._replace(sha256="0" * 64)
    refused = tool.join_commands(changed, JOIN_URL)[system]
    if system == "windows":
        refused = f"{upgrade_command(changed, tool)}; {refused}"
    status, _, errors = run_line(system, tool, refused, home)
    assert (status != 0, wheel.sha256 in errors, list(home.rglob("bin/beggar"))) == (True, True, []), errors

    line = tool.join_commands(wheel, JOIN_URL)[system] + ' --name "Ann" --team "Red Kites"'
    status, printed, errors = run_line(system, tool, line, home)
    assert status == 0, errors
    assert json.loads(printed.splitlines()[-1]) == ["join", JOIN_URL, "--name", "Ann", "--team", "Red Kites"]


@pytest.mark.parametrize(("tool", "system"), [(TOOLS[0], "windows"), (TOOLS[1], "linux")], ids=["uv", "pipx"])
def test_cuda_can_be_added_after_a_join_line_and_an_upgrade_keeps_it(
    wheel, tool, system, tmp_path, monkeypatch
):
    (home := tmp_path / "Zoë Müller").mkdir()

    def extras_after(line):
        status, _, errors = run_line(system, tool, line, home)
        assert status == 0, errors
        return {"cuda"} if any(home.glob(".local/**/beggar-at-home/lib/*/site-packages/iniconfig")) else set()

    assert extras_after(upgrade_command(wheel, tool)) == set()
    (record,) = home.glob(f".local/**/beggar-at-home/lib/*/site-packages/{INFO}")
    monkeypatch.setattr(upgrades, "distribution", lambda _name: PathDistribution(record))
    monkeypatch.setattr(upgrades, "own_tool", lambda: tool)
    monkeypatch.setattr("beggar.cli_support.installing.find_spec", lambda module: False)
    assert extras_after(upgrades.add_cuda_command()) == {"cuda"}

    monkeypatch.setattr("beggar.cli_support.installing.find_spec", lambda module: module == "numba_cuda")
    project, _, path = wheel.url.rpartition("/")
    notice = upgrades.upgrade_notice(project, Software(version="99", url=path, sha256=wheel.sha256))
    assert extras_after(notice.partition("run: ")[2]) == {"cuda"}


def test_a_checkout_is_told_how_to_add_cuda():
    done = run("add-cuda")
    assert (done.returncode, done.stdout) == (1, "")
    assert "pip install '.[cuda]'" in done.stderr or sys.platform == "darwin"


def test_a_url_cannot_act_in_a_shell():
    command = upgrade_command(Download('http://a/$(b)`c`"!.whl', None))
    assert command.count('/%24%28b%29%60c%60%22%21.whl"') == 2
    assert not set(command.replace("$HOME", "")) & set("$`!")
