"""GPUs for tests: Mesa's lavapipe for WebGPU, and numba's simulator for CUDA."""

import os
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import pytest

from beggar.engine.search import gpus
from beggar.engine.search.engines import GPU, engines_for
from beggar.engine.search.searcher import SieveSearcher
from beggar.engine.sieves.gpu import host
from beggar.engine.sieves.gpu.process import GpuProcess
from beggar.engine.sieves.webgpu.gpus import DRIVER as WEBGPU

SOFTWARE_GPU = {"BEGGAR_SOFTWARE_GPU": "1"}
FAULTY, SIMULATED = "support.faulty_gpu", "support.simulated"


@contextmanager
def fresh_gpus():
    """Within this a software adapter counts, and nothing is remembered of the GPUs outside it."""
    started = []

    def process(driver, _number):
        started.append(GpuProcess(driver))
        return started[-1]

    with (
        patch.dict(os.environ, SOFTWARE_GPU),
        patch.multiple(host, _process=cache(process), adapters=cache(host.adapters.__wrapped__)),
        patch.multiple(
            gpus, **{name: cache(getattr(gpus, name).__wrapped__) for name in ("_tested", "_usable")}
        ),
    ):
        try:
            yield
        finally:
            for each in started:
                each.release()


@cache
def _has_adapter():
    with fresh_gpus():
        return bool(host.adapters(WEBGPU))


def need_an_adapter():
    if not _has_adapter():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("it needs a GPU, or Mesa's Vulkan drivers")


def untested(engine_name, driver, setup):
    """The driver's first GPU, with no self-test."""
    (engine,) = engines_for(engine_name, GPU)
    assert engine.sieves.fits(setup)
    return SieveSearcher.of(engine, setup, host.opener(driver, 0, setup.deck)())


def tell(driver, function, *arguments, number=0):
    """Call a function in a GPU's process."""
    return host._process(driver, number).call(function, *arguments).value
