import json
import os
import plistlib
import shlex

import pytest
from click.testing import CliRunner

from beggar.errors import InputError
from beggar_client.cli import main
from beggar_client.settings.layers import Layers


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


def test_flags_beat_the_environment_which_beats_the_file(file, monkeypatch):
    file.write_text("cores = 3\ncpu-share = 30\nhours = '9am to 5:30pm'\n")
    monkeypatch.setenv("BEGGAR_CORES", "4")
    monkeypatch.setenv("BEGGAR_CPU_SHARE", "40%")
    preferences = Layers([file], {"cores": "5"}).current
    assert (preferences.cores, preferences.cpu_share, preferences.hours) == (5, 40, "09:00-17:30")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_however_it_was_saved_keeps_its_comments(file, encoding):
    file.write_bytes('# mine\r\nname = "Zo\xeb"\r\nbuffer-hours = "1,5"\r\n'.encode(encoding))
    settings = Layers([file])
    assert (settings.current.name, settings.current.buffer_hours) == ("Zo\xeb", 1.5)
    settings.save({"buffer_hours": "2", "team": 'a "b" \\'})
    assert Layers([file]).current == settings.current
    assert file.read_text(encoding="utf-8").startswith("# mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cpu_shar = 5", "cpu_shar in .*settings.toml is no setting: did you mean cpu_share"),
        ("cpu_share = 500", "cpu_share in .* cannot be '500': .* range 1<=x<=100"),
        ("cores = true", "not a valid integer"),
        ("cores = 'many'", "not a valid integer"),
        ("hours = '25:00-03:00'", "no such time"),
        ("hours = 'night'", "22:00-07:00"),
        ("buffer_hours = nan", "buffer_hours"),
        ("proxy = 'ftp://x'", "system, none"),
        ("name = Ann", "not valid TOML.* line 1"),
    ],
)
def test_a_mistyped_setting_names_the_cause(file, text, cause):
    file.write_text(text)
    with pytest.raises(InputError, match=cause):
        Layers([file])


def test_a_later_file_may_empty_a_setting_and_numbers_may_be_written_loosely(file, tmp_path):
    file.write_text("name = 'Ann'\nteam = 7\ncpu_share = 50.0\nlow_priority = false\ndevice = 'CPU'")
    (later := tmp_path / "later.toml").write_text("name = ''\npause_when_busy = '20 %'")
    read = Layers([file, later]).current
    assert (read.name, read.team, read.cpu_share, read.pause_when_busy) == ("", "7", 50, 20)
    assert (read.low_priority, read.device) == (False, "cpu")


def test_a_bad_flag_or_variable_is_named(file, monkeypatch):
    assert "'--cpu-share': 0 is not in the range" in beggar("settings", "--cpu-share", 0).stderr
    monkeypatch.setenv("BEGGAR_PAUSED", "perhaps")
    with pytest.raises(InputError, match="BEGGAR_PAUSED cannot be 'perhaps'"):
        Layers([file])


def test_an_edit_beats_its_flag_and_a_bad_edit_changes_nothing(file):
    settings = Layers([file], {"cores": 7, "cpu_share": 20})
    file.write_text("cores = 3")
    settings.reload()
    assert (settings.current.cores, settings.current.cpu_share) == (3, 20)
    file.write_text("cores = ")
    os.utime(file, (1, 1))
    with pytest.raises(InputError):
        settings.reload()
    settings.reload()  # it is reported once
    assert settings.current.cores == 3


def beggar(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_the_settings_command_saves_and_a_home_has_its_own(tmp_path, monkeypatch):
    monkeypatch.delenv("BEGGAR_LOW_PRIORITY")
    assert "cpu_share = 60" in beggar("settings", "--home", tmp_path, "--cpu-share", 60, "--paused").stdout
    saved = json.loads(beggar("settings", "--home", tmp_path, "--json").stdout)
    assert (saved["cpu_share"], saved["paused"], saved["low_priority"]) == (60, True, True)
    assert json.loads(beggar("settings", "--home", tmp_path / "other", "--json").stdout)["cpu_share"] == 100


def test_service_files_carry_an_awkward_home_whole(tmp_path):
    home, url = tmp_path / "it's 100% <mine> & $x", f"https://example.org/#{'a' * 32}"
    words = ["-m", "beggar_client", "join", url, "--headless", "--home", str(home)]
    systemd, launchd, windows = (
        beggar("service", url, "--home", home, "--for", manager).stdout
        for manager in ("systemd", "launchd", "windows")
    )
    start = next(line for line in systemd.splitlines() if line.startswith("ExecStart="))
    assert shlex.split(start.replace("%%", "%").replace("$$", "$"))[1:] == words
    assert "\nKillMode=mixed\n" in systemd
    assert "100%% <mine> & $$x" in start
    assert plistlib.loads(launchd.encode())["ProgramArguments"][1:] == words
    assert "it''s 100% <mine> & $x\"'" in windows
    assert beggar("service", "--home", home).exit_code == 2
