"""The cache of compiled code: when it is damaged, when its disk is full, and when machines share it."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from beggar.engine.browser import modules
from support.processes import run

PROGRAM = """
import resource, signal, sys
from numba.core import event
from beggar.engine.jit.compiling import kernel

@kernel
def triple(number):
    return 3 * number

if "full" in sys.argv:  # a file can then grow no larger, as on a full disk
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
with event.install_recorder("numba:compile") as compiles:
    print(triple(14), triple(0.5), "compiled" if compiles.buffer else "loaded")
"""


@pytest.fixture
def play(tmp_path):
    """Run a program with a small kernel. It gives whether that was compiled or loaded."""
    if sys.platform == "win32":
        pytest.skip("Windows cannot limit the size of a file")
    (tmp_path / "program.py").write_text(PROGRAM)

    def running(*arguments, **env):
        env["BEGGAR_CACHE"] = str(tmp_path / "cache")
        done = run(*arguments, program=(str(tmp_path / "program.py"),), env=env)
        assert done.stdout.startswith("42 1.5 "), done.stderr
        return done.stdout.split()[-1]

    return running


def test_damaged_files_are_rebuilt_and_a_full_disk_only_costs_time(play, tmp_path):
    assert [play("full"), play()] == ["compiled", "compiled"]
    files = [file for file in (tmp_path / "cache").rglob("*") if file.is_file() and file.stat().st_size]
    for number, file in enumerate(sorted(files)):
        kept = file.read_bytes()
        middle = len(kept) // 2
        file.write_bytes(kept[:middle] + (b"" if number % 2 else bytes(64) + kept[middle + 64 :]))
    assert [play(), play()] == ["compiled", "loaded"]


def test_different_processors_fill_one_cache_at_once(play):
    processors = [{}, {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}]
    with ThreadPoolExecutor() as together:
        assert list(together.map(lambda env: play(**env), processors)) == ["compiled", "compiled"]
        assert list(together.map(lambda env: play(**env), processors)) == ["loaded", "loaded"]


def test_a_damaged_module_for_browsers_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(modules, "cache_folder", lambda _: tmp_path)
    whole = modules._sealed(b"\0asm\1\0\0\0")
    (tmp_path / modules.PLAIN).write_bytes(whole)
    (tmp_path / modules.RELAXED).write_bytes(whole[:-1])
    assert [path.exists() for path in modules.module_paths()] == [True, False]
