import logging
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import numba
import pytest
from filelock import FileLock
from numba.core import event

import beggar
from beggar.engine.exact import general
from beggar.engine.jit import cache, compiling


def test_a_slow_first_start_is_announced_once(caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    announcer, now = compiling._Announcer(), time.monotonic()
    with monkeypatch.context() as patch:
        for minutes in range(3):
            patch.setattr(time, "monotonic", lambda minutes=minutes: now + 60 * minutes)
            announcer.on_start(SimpleNamespace(data={"dispatcher": general.classic_trick}))
    assert caplog.text.count("is done once") == 1


def test_a_part_is_compiled_once_and_runs_only_within_a_kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "cache_folder", lambda _: tmp_path)
    part = compiling.inline(lambda x, y: x * y)
    inner = compiling.kernel(lambda x: part(x, 2) + part(3, y=4))
    outer = compiling.kernel(lambda x: inner(x) + inner(5))
    with event.install_recorder("numba:compile") as recorder:
        assert outer(1) == 36
    assert sum(step.is_start for _, step in recorder.buffer) == 3
    (compiled,) = part.overloads.values()
    assert not compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name)
    assert inner(1) == 14


def test_a_kernel_waits_for_whoever_is_compiling_it_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "cache_folder", lambda _: tmp_path)
    monkeypatch.setattr(compiling, "_LONGEST_WAIT", 0.5)

    @compiling.kernel
    def double(x):
        return 2 * x

    began, compiles = time.monotonic(), []
    with (
        FileLock(double._cache.path((numba.int64,)).with_suffix(".lock")),
        event.install_timer("numba:compile", compiles.append),
    ):
        assert double(4) == 8
    assert time.monotonic() - began - compiles[0] >= 0.5


@pytest.mark.parametrize(
    ("edited", "recompiled"),
    [
        ("engine/search/threads.py", set()),
        ("engine/sieves/vector/steps.py", {"sieve.py"}),
        ("engine/exact/replayer.py", {"replayer.py"}),
        ("engine/exact/table.py", {"general.py", "replayer.py"}),  # the replayer imports it indirectly
        ("game/seeds.py", {"general.py", "replayer.py", "sieve.py"}),
    ],
)
def test_an_edit_recompiles_only_the_kernels_that_draw_on_it(tmp_path, edited, recompiled):
    library = tmp_path / "beggar"
    shutil.copytree(Path(beggar.__file__).parent, library, ignore=shutil.ignore_patterns("__pycache__"))

    def digests():
        kernels = "exact/general.py", "exact/replayer.py", "sieves/vector/sieve.py"
        return {
            (Path(name).name, cache.source_digest(library / "engine" / name, tmp_path)) for name in kernels
        }

    before = digests()
    with (library / edited).open("a") as source:
        source.write("EDITED = True\n")
    assert {name for name, _ in digests() - before} == recompiled
