"""How an export takes the old one's place on macOS and Windows, which cannot exchange two folders."""

from types import SimpleNamespace

import pytest

from beggar_coordinator.export import folder


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "sys", SimpleNamespace(platform="darwin"))
    (site := tmp_path / "site").mkdir()
    (site / "old").touch()
    return site


def test_the_folders_change_places(site):
    (draft := site.with_name("draft")).mkdir()
    (draft / "new").touch()
    folder._swap(draft, site)
    assert sorted(site.parent.glob("*/*")) == [draft / "old", site / "new"]


def test_the_old_export_is_put_back_if_the_new_cannot_be_moved_in(site):
    with pytest.raises(FileNotFoundError):
        folder._swap(site.with_name("missing"), site)
    assert list(site.parent.glob("*/*")) == [site / "old"]
