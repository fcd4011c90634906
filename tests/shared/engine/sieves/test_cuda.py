"""The CUDA engine: in the simulator, through NVIDIA's compiler, and on a real GPU where there is one."""

import json
import os
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from beggar.engine.search import gpus
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.searcher import general_searcher
from beggar.engine.search.sweep import sweep
from beggar.engine.sieves.cuda import cards
from beggar.game.cards import CAMICIA, STANDARD, Deck
from beggar.game.rules import Setup
from support.extras import cuda_extra
from support.known import LOOPY, SMALL
from support.processes import CHECKOUT, run, run_json

SIMULATED = (str(CHECKOUT / "tests" / "support" / "simulated.py"),)
SEARCH = "search", "--start", 2**32 - 150, "--count", 300, "--min-cards", 700
NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(autouse=True)
def the_cuda_extra():
    if "numba-cuda" not in cuda_extra():
        pytest.skip("numba-cuda has no wheels for this system or this Python")
    if not find_spec("numba_cuda"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need the cuda extra")


def assert_simulator_agrees(*cases, buffer=4096, threads=4):
    """Each case is a deck, a start, a count and some thresholds. Return what the simulator said of each."""
    sent = [(deck.cards, start, count, buffer, threads, *rest) for deck, start, count, *rest in cases]
    done = run("compare", json.dumps(sent), program=SIMULATED)
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout)
    for (deck, start, count, *thresholds), answer in zip(cases, answers, strict=True):
        setup = Setup(deck=deck)
        assert cards.fits(setup) and answer["launches"]
        for threshold, finds in zip(thresholds, answer["finds"], strict=True):
            for engine in (best_searcher(setup), general_searcher(setup)):
                assert list(map(tuple, finds)) == engine.search(start, count, threshold), (
                    deck,
                    start,
                    threshold,
                )
    return answers


def test_standard_deals_at_the_edges_of_ranges_blocks_and_seeds():
    ranges = (0, 1), (12345, 17), (2**32 - 133, 277), (2**64 - 5, 70), (2**128 - 115, 115), (2**128 - 1, 1)
    assert_simulator_agrees(*[(STANDARD, *each, 74, 300) for each in ranges])


def test_a_game_is_found_at_exactly_its_length():
    (answer,) = assert_simulator_agrees((STANDARD, 26738245 - 20, 41, 3449, 3450))
    assert answer["finds"] == [[[26738245, 3449, False]], []]


def test_loops_pass_at_any_threshold():
    loop = next(find.seed for find in best_searcher(SMALL).search(0, 10**7, 10**9))
    answers = assert_simulator_agrees(
        (LOOPY.deck, 0, 40, 10**9), (SMALL.deck, max(0, loop - 50), 100, 200, 10**9)
    )
    assert all(any(is_loop for *_, is_loop in answer["finds"][-1]) for answer in answers)


def test_decks_at_the_kernels_limits():
    counts = (
        (47, 4, 4, 4, 4),
        (60, 1, 1, 0, 1),
        (60, 0, 0, 0, 1),
        (3, 4, 4, 4, 4),
        (30, 0, 0, 0, 16),
        (21, 5, 0, 3, 1),
    )
    decks = [CAMICIA, *map(Deck, counts)]
    assert_simulator_agrees(
        *[(deck, 7, 120, 2 * deck.plain + 2 + deck.size * (len(deck.courts) > 1)) for deck in decks]
    )
    assert not any(
        map(
            cards.fits,
            (Setup(deck=Deck((61, 1, 0, 0, 0))), Setup(deck=Deck((9, 17, 0, 0, 0))), Setup("knockout")),
        )
    )


def test_a_full_block_of_threads():
    assert_simulator_agrees((SMALL.deck, 0, 700, 150), threads=128)


def test_an_overflow_of_the_buffer_loses_nothing():
    (answer,) = assert_simulator_agrees((STANDARD, 0, 150, 400), buffer=3)
    assert answer["launches"][0] > len(answer["finds"][0]) > 3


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


def test_the_command_gives_the_same_games_on_the_simulated_gpu():
    search = *SEARCH, "--deck", "---------JJQK", "--min-cards", 60  # the self-test is quicker on a small deck
    report = run_json(*search, "--device", "cuda", program=SIMULATED)
    assert report["games"] == run_json(*search, "--device", "cpu")["games"] != []
    assert report["gpus"] == [report["engine"]] == ["GPU 0 (the CUDA simulator)"]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"env": NO_GPU}, "no NVIDIA driver|sees no GPU"),
        ({"program": (*SIMULATED, "wrong")}, "gave a wrong answer"),
    ],
)
def test_without_a_sound_gpu_auto_says_why_and_cuda_is_an_error(options, why):
    auto, cuda = (run(*SEARCH, "--json", "--device", device, **options) for device in ("auto", "cuda"))
    assert re.search(f"Using no GPU: .*({why})", auto.stderr)
    assert (json.loads(auto.stdout)["gpus"], len(json.loads(auto.stdout)["games"]) > 0) == ([], True)
    assert (cuda.returncode, cuda.stdout) == (1, "")
    assert re.fullmatch(f"Error: cannot use --device cuda: .*({why}).*\n", cuda.stderr)


def test_every_command_refuses_cuda_without_a_gpu(coordinator, tmp_path):
    for command in (
        ("bench",),
        ("solo", "--home", tmp_path / "a"),
        ("join", coordinator.url, "--home", tmp_path / "b"),
    ):
        done = run(*command, "--device", "cuda", env=NO_GPU)
        assert (done.returncode, "Error: cannot use --device cuda" in done.stderr) == (1, True)
    assert coordinator.sql("SELECT 1 FROM units WHERE state = 'leased'") == []
    done = run("search", "--device", "cuda", "--rules", "knockout")
    assert (done.returncode, "plays only classic" in done.stderr) == (2, True)


def test_a_real_gpu_agrees_with_the_processor(full):
    if not (found := gpus.gpu_searchers(Setup(), "auto")):
        pytest.skip("it needs an NVIDIA GPU")
    seeds = 2**31, 2**32 if full else 2**27, 2400
    expected = [find for _, finds in sweep(best_searcher(Setup()), *seeds, os.cpu_count()) for find in finds]
    assert [gpu.search(*seeds) == expected for gpu in found] == [True] * len(found)
