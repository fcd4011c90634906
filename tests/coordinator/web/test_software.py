"""The wheel that a project offers, its minimum version, and what it prepares as it starts."""

import hashlib
import io
import json
import mimetypes
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.version import Version

from beggar import __version__
from beggar.protocol.codec import ProtocolError
from beggar.protocol.keys import Key
from beggar.protocol.messages import Error, Welcome
from beggar_client.network.address import Address
from beggar_client.network.connection import Identity, RefusedError, open_connection
from beggar_coordinator.software.offer import refuse_if_too_old
from beggar_coordinator.software.wheel import own_wheel
from beggar_coordinator.web.site_files import fix_media_types, static_files
from support.peers import hello, scripted_client
from support.processes import CHECKOUT, Processes
from support.site import call


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("software"))
    yield processes.coordinator("--min-version", "0.2", "--log-level", "debug")
    processes.kill_all()


def test_the_wheel_holds_what_a_built_one_does():
    built = {file.distribution_path for file in WheelBuilder(str(CHECKOUT)).recurse_included_files()}
    packed = zipfile.ZipFile(io.BytesIO(own_wheel().data)).namelist()
    assert {name for name in packed if ".dist-info/" not in name} == built
    assert "beggar_client/tui/app.tcss" in built


def test_a_checkout_publishes_no_file_that_it_ignores(processes, tmp_path):
    copy, parts = tmp_path / "checkout", ("shared", "client", "coordinator")
    for part in parts:
        shutil.copytree(CHECKOUT / part, copy / part)
    shutil.copy(CHECKOUT / "pyproject.toml", copy)
    (copy / ".gitignore").write_text("*.key\n")
    for folder in ("shared/beggar", "coordinator/beggar_coordinator/web/site"):
        (copy / folder / "secret.key").write_text("secret")
    url = processes.coordinator(env={"PYTHONPATH": os.pathsep.join(str(copy / part) for part in parts)}).url
    with build_opener(ProxyHandler({})).open(call(f"{url}/api/project")[1]["software"]["url"]) as answer:
        names = zipfile.ZipFile(io.BytesIO(answer.read())).namelist()
    assert "beggar/files.py" in names and not [name for name in names if "secret" in name]
    with pytest.raises(HTTPError, match="404"):
        build_opener(ProxyHandler({})).open(f"{url}/secret.key")


def test_an_exports_install_line_outlives_an_upgrade(processes, tmp_path, export):
    def fetch(path):
        with build_opener(ProxyHandler({})).open(f"{upgraded.url}/{path}") as answer:
            return answer.read()

    before = processes.coordinator()
    assert before.url and before.stop() == 0
    offered = json.loads((export(before.home) / "project.json").read_text())["software"]
    shutil.copytree(CHECKOUT / "shared", newer := tmp_path / "newer")
    for part in ("client", "coordinator"):
        shutil.copytree(CHECKOUT / part, newer, dirs_exist_ok=True)
    about = newer / "beggar" / "__init__.py"
    about.write_text(about.read_text().replace(__version__, "99.0.0"))
    upgraded = processes.coordinator(env={"PYTHONPATH": str(newer)})
    assert call(f"{upgraded.url}/api/project")[1]["software"]["version"] == "99.0.0"
    assert (
        hashlib.sha256(fetch(offered["url"].removeprefix(f"{before.url}/"))).hexdigest() == offered["sha256"]
    )

    released = "beggar_at_home-0.2.0-py3-none-any.whl"  # as the exports of that release name it
    (tmp_path / released).write_bytes(fetch(f"software/{released}"))
    install = "pip", "install", "--offline", "--no-deps", "--no-cache", "--python", sys.executable
    uv = shutil.which("uv", path=Path(sys.executable).parent) or pytest.skip("it needs uv")
    subprocess.run([uv, *install, "--target", tmp_path / "target", tmp_path / released], check=True)
    assert "99.0.0" in (tmp_path / "target" / "beggar" / "__init__.py").read_text()


def test_the_api_the_welcome_and_the_export_offer_the_same_wheel(served, export):
    project = call(f"{served.url}/api/project")[1]
    software = project["software"]
    with build_opener(ProxyHandler({})).open(software["url"]) as answer:
        assert hashlib.sha256(answer.read()).hexdigest() == software["sha256"]
    assert call(software["url"], **{"If-None-Match": answer.headers["ETag"]})[0] == 304
    with scripted_client(served) as client:
        offered = client.greet().expect(Welcome).software
    assert (offered.version, f"{served.url}/{offered.url}") == (__version__, software["url"])
    assert offered.sha256 == software["sha256"]

    site = export(served.home)
    exported, manifest = (json.loads((site / name).read_text()) for name in ("project.json", "manifest.json"))
    assert manifest["files"][exported["software"].pop("copy")] == software["sha256"]
    assert (exported["software"], exported["install"]) == (software, project["install"])
    commands = [command for way in project["install"] for command in way["commands"].values()]
    served.says("with pipx", times=2)
    assert all(f'{software["url"]}#sha256={software["sha256"]}"' in command for command in commands)
    assert len(commands) == 6 and all(command in served.output for command in commands)


def test_without_a_public_url_the_commands_name_the_address_that_the_visitor_used(served):
    project = call(f"{served.url}/api/project", Host="attic:8344")[1]
    assert 'join "http://attic:8344/#' in project["install"][0]["commands"]["linux"]


def test_only_an_older_beggar_is_turned_away(served):
    with scripted_client(served) as client:
        error = client.greet(client="beggar 0.1.9").expect(Error)
    assert (error.code, error.retry, "uv tool install" in error.reason) == ("too_old", None, True)
    for program, forget in (("beggar 0.10", False), ("other 0.1", False), ("", False), ("beggar 0.1", True)):
        with scripted_client(served) as client:
            assert client.greet(client=program, forget=forget).expect(Welcome)


@pytest.mark.parametrize(
    ("module", "ending"), [(None, r'\.whl"$'), ("numba_cuda", r'<3\.15" "\S+\.whl\[cuda\]"$')]
)
async def test_the_command_for_a_client_that_is_too_old_keeps_its_extras(served, monkeypatch, module, ending):
    monkeypatch.setattr("beggar_client.network.connection.__version__", "0.1")
    monkeypatch.setattr("beggar.cli_support.installing.find_spec", lambda name: name == module)
    async with open_connection(Address(served.url), Identity(Key(), bytes(16)), "none") as connection:
        with pytest.raises(RefusedError, match=ending):
            await connection.greet(None)


def test_only_our_own_extras_reach_the_command_and_cuda_is_named_if_that_is_too_long():
    def reason(url):
        said = hello(Key(), client="beggar 0.1", extras=("cuda", "$(other)"))
        with pytest.raises(ProtocolError) as refusal:
            refuse_if_too_old(said, Version("0.2"), own_wheel(), url)
        return str(refusal.value)

    assert reason("https://beggar.example.org").endswith('.whl[cuda]"')
    assert reason(f"https://example.org/{'long/' * 40}").endswith("view=join and then run: beggar add-cuda")


@pytest.mark.parametrize(("version", "cause"), [("99", "is later than"), ("new", "is no version")])
def test_a_minimum_that_nobody_could_meet_is_refused(command, version, cause):
    done = command("serve", "--min-version", version)
    assert (done.exit_code, cause in done.stderr) == (2, True)


def test_the_replayer_is_compiled_before_any_result_comes(served):
    assert served.says("The replayer is ready")


def test_media_types_do_not_depend_on_the_machine():
    names = [*static_files(), "engine.wasm"]
    try:
        for name in names:
            mimetypes.add_type("text/wrong", "." + name.rpartition(".")[2])
        fix_media_types()
        types = {name: mimetypes.guess_type(name)[0] for name in names}
    finally:
        mimetypes.init()
    assert [name for name in names if types[name] == "text/wrong"] == []
    assert (types["index.html"], types["engine.wasm"]) == ("text/html", "application/wasm")
