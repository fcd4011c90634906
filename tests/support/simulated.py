"""The CUDA driver in numba's simulator, for a GPU's own process."""

import os
import sys
from types import SimpleNamespace

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
sys.setswitchinterval(1e-4)  # each simulated barrier is polled

import numpy as np  # noqa: E402
from numba import cuda  # noqa: E402
from numba.cuda.simulator.kernelapi import FakeCUDAShared  # noqa: E402

from beggar.engine.sieves.cuda import driver  # noqa: E402

_waiting = []


def shared_array(memory, shape, dtype):
    """The simulator's own can give two threads different arrays if they ask at the same moment."""
    return memory._allocations.setdefault(shape, np.full(shape, 0x5A5A5A5A, dtype.name))


class LateEvent:
    """The simulator's own cannot be asked whether it is done. This one is, the second time."""

    def record(self):
        _waiting.clear()

    def query(self):
        _waiting.append("query")
        return len(_waiting) > 1


def set_threads(threads):
    driver.THREADS = threads


def last_wait():
    return _waiting


FakeCUDAShared.array, cuda.event = shared_array, LateEvent
driver.time = SimpleNamespace(sleep=lambda _seconds: _waiting.append("sleep"))
driver.THREADS = 4  # few, as each is a real thread
adapters, play = driver.adapters, driver.play
