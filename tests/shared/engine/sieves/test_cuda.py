"""The CUDA engine: in the simulator, and through NVIDIA's compiler."""

import os
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.gpus import gpu_searchers
from beggar.engine.search.searcher import general_searcher
from beggar.engine.sieves.cuda import gpus
from beggar.engine.sieves.gpu import host
from beggar.engine.sieves.interface import NoDeviceError
from beggar.game.cards import CAMICIA, STANDARD, Deck
from beggar.game.rules import Setup
from support.extras import cuda_extra
from support.gpus import SIMULATED, fresh_gpus, tell, untested
from support.known import LOOPY, SMALL
from support.processes import PATIENCE


@pytest.fixture(scope="module", autouse=True)
def one_process():
    if "numba-cuda" not in cuda_extra():
        pytest.skip("numba-cuda has no wheels for this system or this Python")
    if not find_spec("numba_cuda"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need the cuda extra")
    with fresh_gpus(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("beggar.engine.sieves.gpu.process.PATIENCE", PATIENCE)  # the simulator is slow
        yield


def agreed_finds(deck, start, count, threshold):
    setup = Setup(deck=deck)
    finds = untested("cuda", SIMULATED, setup).search(start, count, threshold)
    for engine in best_searcher(setup), general_searcher(setup):
        assert finds == engine.search(start, count, threshold)
    return finds


@pytest.mark.parametrize(
    ("start", "count"),
    [(0, 1), (12345, 17), (2**32 - 133, 277), (2**64 - 5, 70), (2**128 - 115, 115), (2**128 - 1, 1)],
)
def test_standard_deals_at_the_edges_of_ranges_blocks_and_seeds(start, count):
    for threshold in 74, 300:
        agreed_finds(STANDARD, start, count, threshold)


def test_a_game_is_found_at_exactly_its_length():
    assert agreed_finds(STANDARD, 26738245 - 20, 41, 3449) == [(26738245, 3449, False)]
    assert agreed_finds(STANDARD, 26738245 - 20, 41, 3450) == []


def test_loops_pass_at_any_threshold():
    loop = next(find.seed for find in best_searcher(SMALL).search(0, 10**7, 10**9))
    for finds in (
        agreed_finds(LOOPY.deck, 0, 40, 10**9),
        agreed_finds(SMALL.deck, max(0, loop - 50), 100, 10**9),
    ):
        assert any(find.is_loop for find in finds)


@pytest.mark.parametrize(
    "counts",
    [
        CAMICIA.counts,
        (47, 4, 4, 4, 4),
        (60, 1, 1, 0, 1),
        (60, 0, 0, 0, 1),
        (3, 4, 4, 4, 4),
        (30, 0, 0, 0, 16),
        (21, 5, 0, 3, 1),
    ],
)
def test_decks_at_the_kernels_limits(counts):
    deck = Deck(counts)
    agreed_finds(deck, 7, 120, 2 * deck.plain + 2 + deck.size * (len(deck.courts) > 1))


def test_decks_past_the_kernels_limits():
    assert not any(
        map(
            gpus.fits,
            (Setup(deck=Deck((61, 1, 0, 0, 0))), Setup(deck=Deck((9, 17, 0, 0, 0))), Setup("knockout")),
        )
    )


def test_a_full_block_of_threads():
    tell(SIMULATED, "set_threads", 128)
    try:
        assert agreed_finds(SMALL.deck, 0, 400, 120)
    finally:
        tell(SIMULATED, "set_threads", 4)


def test_an_overflow_of_the_buffer_loses_nothing(monkeypatch):
    monkeypatch.setattr(host, "ROOM", 3)
    assert len(agreed_finds(STANDARD, 0, 150, 400)) > host.ROOM


def test_the_launches_are_sent_before_any_sleep():
    agreed_finds(STANDARD, 0, 5, 400)
    assert tell(SIMULATED, "last_wait") == ["query", "sleep", "query"]


def test_the_simulated_gpu_passes_its_self_test(monkeypatch):
    monkeypatch.setattr(gpus, "DRIVER", SIMULATED)
    monkeypatch.setattr(gpus, "_has_driver", lambda: True)
    (gpu,) = gpu_searchers(Setup(deck=Deck.of("---------JJQK")), "cuda")  # a small deck's test is quicker
    assert gpu.name == "GPU 0 (the CUDA simulator)"


def test_the_driver_starts_with_this_numpy():
    """With no NVIDIA driver it gets as far as asking for one."""
    try:
        host.adapters(gpus.DRIVER)
    except NoDeviceError as reason:
        assert re.match("CUDA did not start .*(?i:driver)", str(reason))


@pytest.mark.parametrize("architecture", [75, 90])
def test_the_kernel_compiles_with_no_local_memory(architecture, tmp_path, monkeypatch):
    from numba import cuda

    from beggar.engine.sieves.cuda import kernel

    target = divmod(architecture, 10)
    device = SimpleNamespace(compute_capability=target)  # numba asks the GPU even when it is given a target
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: device)
    ptx, _ = cuda.compile_ptx(kernel.sieve, kernel.SIGNATURE, cc=target)
    (tmp_path / "sieve.ptx").write_text(ptx)
    (ptxas,) = Path(find_spec("nvidia.cuda_nvcc").submodule_search_locations[0]).glob("bin/ptxas*")
    command = [ptxas, "--verbose", f"--gpu-name=sm_{architecture}", "sieve.ptx"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert f"for 'sm_{architecture}'" in report and ".local" not in ptx
    assert set(re.findall(r"(\d+) bytes (?:stack frame|spill|lmem)", report)) == {"0"}
    assert int(re.search(r"Used (\d+) registers", report)[1]) <= 64  # or eight blocks would not fit at once
    assert not re.search(
        r"\.f(32|64)\b", ptx
    )  # numba makes a float of a signed and an unsigned 64-bit number
