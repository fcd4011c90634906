import csv
import gzip
import json
import os
import shutil
import subprocess
from contextlib import closing
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from beggar.game.records import RECORDS
from beggar.protocol import manifest
from beggar.protocol.keys import Key
from beggar_client.cli import main
from beggar_coordinator.export import folder, snapshot
from beggar_coordinator.home import open_home
from beggar_coordinator.reports import downloads
from beggar_coordinator.reports.spreadsheets import as_csv
from beggar_coordinator.store import project, volunteers
from support.peers import hello
from support.processes import COORDINATOR, eventually, run
from support.site import NAMES, TEAMS, static_host


def beggar(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def files_of(site):
    paths = (path for path in site.rglob("*") if path.is_file() and path.name != ".gitattributes")
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in paths}


def test_an_export_verifies_from_a_folder_or_a_url_against_its_key(home, export):
    site, key = export(home), Key.load(home / "coordinator.key")
    assert beggar("verify", site, "--fingerprint", key.fingerprint).stdout.startswith("Good")
    with static_host(site) as url:
        assert beggar("verify", f"{url}#{key.fingerprint}").exit_code == 0
        other = beggar("verify", url, "--fingerprint", "0" * 32)
    assert (other.exit_code, key.fingerprint in other.stderr) == (1, True)
    secret = (home / "coordinator.key").read_bytes().splitlines()[1]
    assert not [name for name, data in files_of(site).items() if secret in data or b"127.0.0.1" in data]


@pytest.mark.parametrize("own_attributes", [b"", b"* text=auto\n"])
def test_an_export_verifies_after_a_trip_through_git(home, command, tmp_path, own_attributes):
    def git(*arguments):
        options = ["-c", "core.autocrlf=true", "-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
        subprocess.run(["git", *options, *arguments], cwd=site, check=True, capture_output=True)

    (site := tmp_path / "site").mkdir()
    git("init")
    if own_attributes:
        (site / ".gitattributes").write_bytes(own_attributes)
    assert command("export", site, home=home).exit_code == 0
    git("add", ".")
    git("commit", "--no-gpg-sign", "-m", "Publish")
    git("clone", ".", tmp_path / "clone")
    assert beggar("verify", tmp_path / "clone").stdout.startswith("Good")
    assert (site / ".gitattributes").read_bytes().startswith(own_attributes)


def test_one_changed_byte_in_any_file_is_named(home, export):
    site = export(home)
    for name, data in files_of(site).items():
        middle = len(data) // 2
        (site / name).write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
        done = beggar("verify", site)
        assert (done.exit_code, name in done.stderr) == (1, True), name
        (site / name).write_bytes(data)
    (site / "extra.js").touch()
    (site / "teams.json").unlink()
    assert all(name in beggar("verify", site).stderr for name in ("extra.js", "teams.json"))


@pytest.mark.parametrize("name", ["games.json", "games.csv", "volunteers.json", "project.json"])
def test_a_false_length_is_named_even_when_the_operator_signs_it(home, export, name):
    site = export(home)
    best = json.loads((site / "project.json").read_text())["campaigns"][0]["milestones"][-1]
    files = {name: data for name, data in files_of(site).items() if not name.startswith("manifest")}
    for before in (":", ","):
        files[name] = files[name].replace(f"{before}{best['cards']},".encode(), f"{before}9999,".encode())
    folder.replace(site, files | manifest.sign(files, Key.load(home / "coordinator.key"), 0))
    done = beggar("verify", site)
    assert done.exit_code == 1
    assert (
        f"{name}, the game {best['deal']}: it says cards is 9999, but replay gives {best['cards']}"
        in done.stderr
    )


def test_csv_holds_no_formula_and_our_own_parser_reads_it_back(home, export):
    site = export(home)
    listed = json.loads((site / "games.json").read_text())
    for name in ("games.csv", "volunteers.csv"):
        rows = list(csv.DictReader((site / name).read_text(encoding="utf-8-sig").splitlines()))
        cells = [cell for row in rows for cell in row.values()]
        assert not [
            cell for cell in cells if cell.startswith(tuple("=+-@")) or (cell.isdigit() and len(cell) > 15)
        ]
        assert {row["name"].removeprefix("'").replace(";'", ";") for row in rows} == set(NAMES)
    played = map(json.loads, beggar("play", "--file", site / "games.csv", "--json").stdout.splitlines())
    assert all(game.items() <= row.items() for game, row in zip(played, listed, strict=True))


@pytest.mark.parametrize("name", ["x;=1+1;", 'x;"=1+1";', "; +1;-2;@a", "\uff1d1+1"])
@pytest.mark.parametrize("separator", ",;")
def test_no_name_is_a_formula_whichever_separator_splits_it(name, separator):
    text = as_csv(["rank", "name", "team"], [{"rank": 1, "name": name, "team": name}]).decode("utf-8-sig")
    cells = [cell.strip('" ') for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\uff1d"))]


def test_the_boinc_statistics(home, export):
    key, store = Key(), open_home(home)[1]
    volunteers.register(store, hello(key, name="Gone", team="Lost"), 2e9)
    volunteers.add_credit(store, key.fingerprint, 1, 5, 1, 2e9)
    volunteers.register(store, hello(key, forget=True), 2e9)
    stats = export(home) / "stats"
    text = {
        name: gzip.decompress((stats / f"{name}.gz").read_bytes())
        for name in ("user", "team", "user_deleted")
    }
    users, teams, deleted = map(ElementTree.fromstring, text.values())
    assert [user.findtext("name") for user in users] == [name.replace("\ufffe", "") for name in NAMES]
    assert [tag.tag for tag in users[0]] == [
        "id",
        "name",
        "create_time",
        "total_credit",
        "expavg_credit",
        "expavg_time",
        "cpid",
        "teamid",
    ]
    assert {team.findtext("id"): team.findtext("name") for team in teams}[
        users[0].findtext("teamid")
    ] == TEAMS[0]
    assert (deleted.tag, deleted[0].findtext("cpid"), text["user"].count(b"\n<user>\n")) == (
        "users_deleted",
        key.fingerprint,
        5,
    )
    tables = ElementTree.parse(stats / "tables.xml")
    deals = volunteers.all_credit(store)[0]
    assert float(tables.findtext("total_credit")) == pytest.approx(deals / 1e9, abs=1e-6)
    for rows in (users, teams):
        assert sum(float(row.findtext("total_credit")) for row in rows) == pytest.approx(
            deals / 1e9, abs=1e-5
        )
    assert (tables.findtext("nusers_total"), tables.findtext("nteams_total")) == ("5", "2")


def test_it_replaces_an_export_and_refuses_any_other_folder(home, export):
    site = export(home)
    first = (site / "manifest.json").read_bytes()
    assert (export(home) / "manifest.json").read_bytes() != first
    assert not list(site.parent.glob(".*"))
    (site / "stats" / "notes.txt").write_text("mine")
    for target in (site, home):
        before = files_of(site)
        done = run("export", target, "--home", home, program=COORDINATOR)
        assert (done.returncode, "no part of an export" in done.stderr, files_of(site)) == (2, True, before)


@pytest.mark.parametrize("bystanders", [[], [".git/HEAD", ".nojekyll", "stats/.DS_Store", "CNAME"]])
def test_the_current_folder_and_its_bystanders_outlive_an_export(
    home, command, tmp_path, monkeypatch, bystanders
):
    site, old = tmp_path / "site", {"old/gone.js": b""}
    folder.replace(site, old | manifest.sign(old, Key(), 0))
    for name in bystanders:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("kept")
    if not bystanders:
        monkeypatch.chdir(site)
    before = site.stat()
    assert command("export", site if bystanders else ".", home=home).exit_code == 0
    assert os.path.samestat(site.stat(), before)
    ours = manifest.read((site / "manifest.json").read_bytes()).names
    assert {name: data for name, data in files_of(site).items() if name not in ours} == dict.fromkeys(
        bystanders, b"kept"
    )
    assert (manifest.strangers(site, ours), (site / "index.html").exists()) == ([], True)


def test_an_export_warns_of_an_address_that_others_cannot_reach(home, command, tmp_path):
    def warning(served, *options):
        with closing(open_home(home)[1]) as store:
            project.set_public_url(store, served)
        return command("export", tmp_path / "site", *options, home=home).stderr

    assert "gives http://127.0.0.1:8344 as the address to join" in warning("http://127.0.0.1:8344")
    assert warning("http://[::1]:8344", "--public-url", "https://example.org") == ""
    assert warning("https://example.org") == ""


def test_a_capped_export_says_so(home, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_ROWS", 3)
    key, store = open_home(home)
    files = snapshot.snapshot(store, key, None, 0)
    assert json.loads(files["project.json"])["export"]["capped"] == ["games", "volunteers"]
    assert len({(game["rules"], game["deck"]) for game in json.loads(files["games.json"])}) == 3


def test_people_can_join_and_submit_from_a_scheduled_export(processes, tmp_path):
    site = tmp_path / "site"
    coordinator = processes.coordinator("--export", site, "--export-minutes", 0.01)
    eventually((site / "manifest.json").exists)
    with static_host(site) as url:
        assert processes.client(url, "reader", "--units", 1).wait() == 0
        said = run("submit", url, RECORDS[3].deal, "--name", "Zed").stdout
        assert f"as {RECORDS[5].deal}, published by Mann and Wu 2007" in said
        assert "submitted by Zed (unverified)" in said
        assert processes.client(f"{url}#{'0' * 32}", "doubter").wait() == 1
    eventually(lambda: all(name in (site / "games.json").read_text() for name in ("reader", "Zed")))
    assert coordinator.stop() == 0
    assert beggar("verify", shutil.copytree(site, tmp_path / "copy")).exit_code == 0
