import os
from pathlib import Path

import pytest

from beggar.protocol.messages import MAX_CANDIDATES
from beggar_client.volunteer.held_unit import Progress
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.outbox import Outbox
from support.peers import searched, unit_for, walked


def test_checkpoints_and_results_come_back_whole(tmp_path):
    begun, done = walked(searched(unit_for(), 50_000)), walked(searched(unit_for()))
    assert begun.progress.relatives
    done.result = done.as_result()
    for work in (begun, done):
        Outbox(tmp_path, "project").save(work)
    assert [vars(work) for work in Outbox(tmp_path, "project").load()] == [vars(done), vars(begun)]
    assert Outbox(tmp_path, "another").load() == []


def test_any_damage_sets_a_checkpoint_aside_and_spares_the_others(tmp_path, caplog):
    sound, harmed = searched(unit_for()), searched(unit_for(), 3000)
    for work in (sound, harmed):
        Outbox(tmp_path, "project").save(work)
    file = next(tmp_path.rglob(f"{harmed.unit.id}.work"))
    data = file.read_bytes()
    flipped = (data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :] for place in range(len(data)))
    for damaged in (b"", data[:-1], *flipped):
        file.write_bytes(damaged)
        assert [work.unit for work in Outbox(tmp_path, "project").load()] == [sound.unit]
    assert "is damaged and is set aside" in caplog.text


def test_a_result_is_cut_to_what_a_message_may_hold():
    finds = tuple((2 * number, 9, False) for number in range(MAX_CANDIDATES + 5))
    assert Progress(10**6, finds).within_limits() == (2 * MAX_CANDIDATES, finds[:MAX_CANDIDATES], ())


def test_a_result_that_cannot_be_read_is_kept_until_it_can(tmp_path, monkeypatch, caplog):
    def refuse(_path):
        raise PermissionError(13, "Permission denied")

    Outbox(tmp_path, "project").save(work := searched(unit_for(), 100))
    with monkeypatch.context() as patched:
        patched.setattr(Path, "read_bytes", refuse)
        assert Outbox(tmp_path, "project").load() == []
    assert ("Permission denied" in caplog.text, "damaged" in caplog.text) == (True, False)
    assert [held.unit for held in Outbox(tmp_path, "project").load()] == [work.unit]


def test_a_sound_file_that_was_called_damaged_is_taken_back(tmp_path):
    Outbox(tmp_path, "project").save(work := searched(unit_for(), 100))
    (file := next(tmp_path.rglob("*.work"))).rename(file.with_suffix(".damaged"))
    assert [held.unit for held in Outbox(tmp_path, "project").load()] == [work.unit]


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can give files away")
def test_what_root_writes_in_a_home_belongs_to_its_owner(tmp_path):
    os.chown(tmp_path, 4321, 4321)
    Home(tmp_path).close()
    Outbox(tmp_path, "project").save(searched(unit_for(), 100))
    assert {path.stat().st_uid for path in tmp_path.rglob("*")} == {4321}
