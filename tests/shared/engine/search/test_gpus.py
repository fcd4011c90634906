"""Choosing GPUs, and losing nothing when one fails. The GPU is lavapipe, in its own process."""

import json
import logging
import os
import re
import threading
import time
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue

import psutil
import pytest

import beggar
from beggar.engine.search import gpus
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.job import Job
from beggar.engine.search.sweep import sweep
from beggar.engine.search.threads import SearchThreads
from beggar.engine.sieves.cuda import gpus as cuda
from beggar.engine.sieves.gpu import host, process
from beggar.engine.sieves.interface import BusyError
from beggar.engine.sieves.webgpu import gpus as webgpu
from beggar.errors import BeggarError
from beggar.game.rules import Setup
from support.gpus import FAULTY, SOFTWARE_GPU, WEBGPU, fresh_gpus, need_an_adapter, tell, untested
from support.known import SMALL
from support.processes import PATIENCE, eventually, run, run_json

SEARCH = "search", "--start", 2**32 - 15_000, "--count", 30_000, "--min-cards", 1400
without_a_real_gpu = pytest.mark.skipif(webgpu._may_have_gpu(), reason="this machine may have a GPU")


@pytest.fixture
def faulty(monkeypatch):
    """The WebGPU engine, with a driver whose faults the test brings on."""
    need_an_adapter()
    monkeypatch.setattr(webgpu, "DRIVER", FAULTY)
    with fresh_gpus():
        yield


def gpu_processes(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        if child.status() != psutil.STATUS_ZOMBIE and process.__name__ in " ".join(child.cmdline()):
            found.append(child)
    return found


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("skips deals", r"it finished [\d,]+ of a launch's [\d,]+ deals"),
        ("skips deals but counts them", "it missed a game that the processor found"),
        ("invents seeds", "it reported seeds that it was not given"),
        ("does not compile", "deal"),
        ("is lost", "(?i)lost|invalid|destroyed|finished 0 of"),
        ("aborts", r"its process ended with status -?\d+: .*destroyed"),
        ("hangs", "it gave no answer in 0.5 seconds"),
        ("is killed", "its process ended with status"),
    ],
)
def test_a_gpu_that_fails_is_dropped_with_a_reason_and_nothing_is_lost(
    faulty, fault, reason, caplog, monkeypatch
):
    sound, slices = untested("webgpu", FAULTY, Setup()), []

    def sieve(start, count, threshold):
        if count > 2**12 and not slices:
            slices.append(count)
            if fault == "is killed":
                threading.Timer(0.01, gpu_processes()[-1].kill).start()
            tell(FAULTY, "bring_on", "hangs" if fault == "is killed" else fault)
            if fault == "hangs":
                monkeypatch.setattr(process, "PATIENCE", 0.5)
        return sound.sieve(start, count, threshold)

    monkeypatch.setattr(host, "_SAMPLED_SHARE", 1 / 4)  # as full a sample as a real GPU's slices have
    cores, seeds = best_searcher(Setup()), (5, 2**21, 1400)
    steps = sweep(cores, *seeds, 1, [replace(sound, sieve=sieve)], "gpu")
    assert [find for _, finds in steps for find in finds] == cores.search(*seeds)
    (warning,) = [record.message for record in caplog.records if record.levelno == logging.WARNING]
    assert re.search(reason, warning.partition(" failed, and the search goes on without it: ")[2])
    eventually(lambda: not gpu_processes())


def test_a_gpu_that_fails_its_self_test_is_left_out_and_the_others_work(faulty, monkeypatch, caplog):
    monkeypatch.setenv("GPU_NAMES", "One,Two,One")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    tell(FAULTY, "bring_on", "skips deals", number=1)
    assert [gpu.name for gpu in gpus.gpu_searchers(SMALL, "gpu")] == ["GPU 0 (One)", "GPU 1 (One)"]
    assert "Two failed the webgpu engine's self-test (it finished" in caplog.text


def test_with_no_sound_gpu_auto_says_why_and_gpu_is_an_error(faulty, caplog):
    caplog.set_level(logging.INFO)
    tell(FAULTY, "bring_on", "skips deals but counts them")
    assert gpus.gpu_searchers(Setup(), "auto") == ()
    assert re.search("Using no GPU: .* failed the webgpu engine's self-test", caplog.text)
    with pytest.raises(BeggarError, match=r"cannot use --device gpu: .*self-test"):
        gpus.gpu_searchers(Setup(), "gpu")


@pytest.mark.parametrize("slower", ["cuda", "webgpu"])
def test_a_gpu_that_both_engines_see_is_used_once_by_the_quicker(faulty, slower, monkeypatch):
    """Here the engines are two processes on one adapter."""
    numbers = {"cuda": 0, "webgpu": 1}
    monkeypatch.setenv("GPU_NAMES", "NVIDIA T4,T4")
    for name, module in ("cuda", cuda), ("webgpu", webgpu):
        monkeypatch.setattr(
            module, "openers", lambda setup, at=numbers[name]: [host.opener(FAULTY, at, setup.deck)]
        )
        assert len(gpus.gpu_searchers(SMALL, name)) == 1
    tell(FAULTY, "bring_on", "is slow", number=numbers[slower])
    assert [gpu.engine.name for gpu in gpus.gpu_searchers(SMALL, "auto")] == list(numbers.keys() - {slower})
    assert len(gpu_processes()) == 1


@pytest.mark.parametrize(("visible", "used"), [("", 0), ("-1", 0), ("1", 0), ("0,1", 2), ("GPU-a,GPU-b", 2)])
def test_webgpu_takes_no_gpu_that_a_scheduler_hides(visible, used, monkeypatch):
    adapters = [host.Adapter("NVIDIA T4", 1, True)] * 2 + [host.Adapter("Intel", 1, False)]
    monkeypatch.setattr(host, "adapters", lambda _driver: adapters)
    monkeypatch.setattr(webgpu, "_may_have_gpu", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert len(webgpu.openers(Setup())) == used + 1


def test_a_resting_gpu_hands_its_seeds_back_and_does_not_hold_up_a_quit(faulty):
    sieve, done = host.GpuSieve(FAULTY, 0, Setup().deck), SimpleQueue()
    sieve._adapter = sieve._adapter._replace(is_software=False)
    sieve._pace._rest_until = time.monotonic() + 10 * PATIENCE
    with pytest.raises(BusyError):
        sieve.sift(0, 1000, 2000)
    asked = threading.Event()
    gpu = replace(untested("webgpu", FAULTY, Setup()), sieve=lambda *seeds: asked.set() or sieve.sift(*seeds))
    with closing(SearchThreads(0, done.put)) as threads:
        threads.add_gpus([gpu])
        threads.set_pace(1, device="gpu")
        threads.add(
            Job(best_searcher(Setup()), 0, 5000, 2000, lambda seeds, _: seeds == 5000 and done.put("done"))
        )
        assert asked.wait(PATIENCE)
        threads.set_pace(1, device="auto")
        assert (done.get(timeout=PATIENCE), threads.gpus_for(gpu.scope)) == ("done", (gpu,))


def test_no_core_spins_while_a_gpu_works(faulty):
    gpu = untested("webgpu", FAULTY, Setup())
    if "llvmpipe" not in gpu.name:
        pytest.skip("it compares the waiting with lavapipe's work")
    gpu.search(0, 1000, 3000)

    def seconds():
        """On the processor: those of lavapipe's own threads, and those of Python's in both processes."""
        whole, in_python = tell(FAULTY, "processor_seconds")
        return whole - in_python, in_python + time.thread_time()

    before = seconds()
    gpu.search(0, 2**20, 3000)
    playing, waiting = (after - earlier for earlier, after in zip(before, seconds(), strict=True))
    assert waiting < playing / 2


def test_the_python_api(faulty):
    on_gpu, on_cores = (
        beggar.search(start=0, count=20_000, min_cards=1400, device=each) for each in ("gpu", "cpu")
    )
    assert list(on_gpu.seeds) == list(on_cores.seeds) != []


def test_search_and_bench_name_the_gpu():
    need_an_adapter()
    on_gpu, on_both = (run_json(*SEARCH, "--device", device, env=SOFTWARE_GPU) for device in ("gpu", "auto"))
    assert on_gpu["games"] == on_both["games"] == run_json(*SEARCH, "--device", "cpu")["games"] != []
    assert on_gpu["gpus"] == on_both["gpus"] != [] and "vector" not in on_gpu["engine"]
    bench = run_json(
        "bench", "--device", "gpu", "--seconds", 0.1, "--deck", SMALL.deck.cards, env=SOFTWARE_GPU
    )
    assert bench["cores"] == 0 and bench["gpus"][0]["deals_per_second"] > 0


def test_a_client_earns_credit_on_a_gpu_and_carries_on_when_its_process_is_killed(coordinator, processes):
    need_an_adapter()
    client = processes.client(coordinator.join_url, "Ada", "--device", "gpu", env=SOFTWARE_GPU)

    def credited():
        return coordinator.sql("SELECT total(deals) FROM credits")[0][0]

    client.says("GPU 0 .* passed the webgpu engine's self-test|cuda engine's self-test")
    earned = eventually(credited)
    assert "failed" not in client.output
    for child in gpu_processes(client.popen.pid):
        child.kill()
    client.says("GPU 0 .* failed, and the search goes on without it: its process ended")
    eventually(lambda: credited() > earned + 2**22)
    assert client.stop() == 0
    assert coordinator.sql("SELECT * FROM refusals") == []


def test_a_gpus_process_ends_with_a_parent_that_is_killed(processes):
    need_an_adapter()
    search = processes.start("search", "--device", "gpu", "--deck", SMALL.deck.cards, env=SOFTWARE_GPU)
    search.says("passed the .* self-test")
    children = gpu_processes(search.popen.pid)
    search.kill()
    assert children
    eventually(
        lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in children)
    )


@without_a_real_gpu
def test_a_software_adapter_is_no_gpu_unless_asked_for():
    with fresh_gpus():
        del os.environ["BEGGAR_SOFTWARE_GPU"]
        assert host.adapters(WEBGPU) == []


@without_a_real_gpu
def test_without_a_gpu_nothing_is_started_or_loaded():
    script = (
        "import subprocess, sys, beggar, beggar.api; subprocess.Popen = None;"
        "beggar.search(start=0, count=9, min_cards=9); print({'wgpu', 'numba_cuda'} & set(sys.modules))"
    )
    assert run(script, program=("-c",)).stdout == "set()\n"


@without_a_real_gpu
@pytest.mark.parametrize("device", ["gpu", "cuda"])
def test_every_command_refuses_to_do_without_the_gpu_that_it_was_asked_for(device, coordinator, tmp_path):
    for command in (
        SEARCH,
        ("bench",),
        ("solo", "--home", tmp_path / "a"),
        ("join", coordinator.url, "--home", tmp_path / "b"),
    ):
        done = run(*command, "--device", device)
        assert (done.returncode, f"Error: cannot use --device {device}: CUDA sees no" in done.stderr) == (
            1,
            True,
        )
    assert coordinator.sql("SELECT 1 FROM units WHERE state = 'leased'") == []
    done = run("search", "--device", device, "--rules", "knockout", "--players", 3)
    assert (done.returncode, "plays only" in done.stderr) == (2, True)


@without_a_real_gpu
def test_auto_says_why_it_uses_no_gpu():
    done = run(*SEARCH, "--json")
    assert re.search("Using no GPU: .*WebGPU sees no GPU", done.stderr)
    assert json.loads(done.stdout)["gpus"] == []


@pytest.mark.parametrize("engine", ["cuda", "webgpu"])
def test_a_real_gpu_agrees_with_the_processor(engine, full):
    if not (found := gpus.gpu_searchers(Setup(), engine, required=False)):
        pytest.skip("it needs a GPU")
    cores, seeds = best_searcher(Setup()), (2**31, 2**32 if full else 2**27, 2400)

    def finds(*more):
        return [find for _, some in sweep(cores, *seeds, os.cpu_count(), *more) for find in some]

    expected = finds()
    for gpu in found:
        assert finds([gpu], engine) == expected
        assert gpu.search(0, 1000, 1000) == cores.search(0, 1000, 1000)  # so it was not dropped on the way
