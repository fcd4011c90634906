import pytest

from beggar.engine.jit import cache
from beggar.engine.search import first_start


@pytest.fixture(autouse=True)
def two_cores_and_any_cache(monkeypatch):
    monkeypatch.setattr(first_start, "usable_cores", lambda: 2)
    monkeypatch.setattr(first_start, "cache_folder", cache.cache_folder.__wrapped__)


def test_other_processes_fill_an_empty_cache_once(tmp_path, monkeypatch, full):
    monkeypatch.setenv("BEGGAR_CACHE", str(tmp_path / "cache"))
    if not full:
        monkeypatch.delitem(first_start._KERNELS, "families/classic.py")
    threads = first_start.compile_aside()
    assert len(threads) == 1 + full
    for thread in threads:
        thread.join()
    assert first_start.compile_aside() == []


def test_none_starts_for_kernels_that_this_process_has_compiled():
    for module in first_start._KERNELS:
        first_start._compile(module)
    assert first_start.compile_aside() == []


@pytest.mark.parametrize(("cores", "folder"), [(1, "cache"), (2, "file/cache")])
def test_none_starts_with_one_core_or_nowhere_to_write(tmp_path, monkeypatch, cores, folder):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BEGGAR_CACHE", str(tmp_path / folder))
    monkeypatch.setattr(first_start, "usable_cores", lambda: cores)
    assert first_start.compile_aside() == []
