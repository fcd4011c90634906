"""What `beggar verify` says of things that are no export. The coordinator's tests give it real ones."""

import os

import pytest
from click.testing import CliRunner

from beggar.protocol import manifest
from beggar.protocol.keys import Key
from beggar_client.cli import main
from support.site import static_host


def verify(source):
    return CliRunner().invoke(main, ["verify", str(source)])


@pytest.fixture
def site(tmp_path):
    (folder := tmp_path / "site").mkdir()
    files = {"games.json": b'{"games": []}'}
    for name, data in (files | manifest.sign(files, Key(), 0)).items():
        (folder / name).write_bytes(data)
    return folder


def test_a_huge_file_is_named_and_not_read(site):
    os.truncate(site / "games.json", manifest.MAX_FILE_BYTES + 1)
    done = verify(site)
    assert (done.exit_code, "games.json is larger than 256 MB" in done.stderr) == (1, True)


def test_a_part_of_an_export_is_told_what_is_needed(site, tmp_path):
    with static_host(site) as url:
        for source in (site / "games.json", f"{url.rstrip('/')}/games.json", tmp_path):
            done = verify(source)
            assert done.exit_code and "folder or URL of a whole export" in done.stderr, source


def test_a_live_site_is_told_to_be_exported(coordinator):
    done = verify(coordinator.url)
    assert (done.exit_code, "`beggar-coordinator export`" in done.stderr) == (2, True)
