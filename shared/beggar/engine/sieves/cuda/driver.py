"""The CUDA driver, through numba-cuda. It runs in a GPU's own process: see `gpu/launches.py`."""

import time
import warnings
from functools import cache
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.core.errors import NumbaPerformanceWarning

from beggar.engine.sieves.cuda import kernel
from beggar.engine.sieves.cuda.casts import IS_SIMULATED
from beggar.engine.sieves.gpu.launches import REPORT_HEADER, Adapter, Launch, Report
from beggar.game.cards import DEBT, Deck

THREADS = kernel.THREADS
_BLOCKS_PER_PROCESSOR = 8  # as many as fit at once on any GPU from 2018 on
_LEAST_PER_THREAD = 4
_POLL_SECONDS = 0.001
_OPTIONS = {} if IS_SIMULATED else {"lto": False}  # by way of PTX, as the tests compile it

warnings.filterwarnings("ignore", "Grid size", NumbaPerformanceWarning)  # a small range needs a small grid


def _blocks(gpu: Any) -> int:
    return 2 if IS_SIMULATED else int(_BLOCKS_PER_PROCESSOR * gpu.MULTIPROCESSOR_COUNT)


def adapters() -> list[Adapter]:
    try:
        gpus = list(cuda.gpus)
    except Exception as error:
        if "NO_DEVICE" in str(error):
            return []
        raise RuntimeError(f"CUDA did not start ({error})") from None
    names = ["the CUDA simulator" if IS_SIMULATED else str(gpu.name) for gpu in gpus]
    return [
        Adapter(name, _blocks(gpu) * THREADS, True, IS_SIMULATED)
        for name, gpu in zip(names, gpus, strict=True)
    ]


@cache
def _compiled() -> Any:
    return cuda.jit(kernel.SIGNATURE, **_OPTIONS)(kernel.sieve)


def _wait() -> None:
    """CUDA's own waiting would fill a core. Asking also sends the launches, which Windows holds back."""
    done = cuda.event()
    done.record()
    while not done.query():
        time.sleep(_POLL_SECONDS)


def play(number: int, deck: Deck, keys: tuple[int, ...], launches: list[Launch], room: int) -> list[Report]:
    debts = sum(DEBT[court] - 1 << 30 - 2 * place for place, court in enumerate(deck.courts))
    gpu = cuda.gpus[number]
    with gpu:
        keys_there = cuda.to_device(np.array(keys, np.uint32))
        reports = cuda.to_device(np.zeros((len(launches), REPORT_HEADER + room), np.uint32))
        for place, (first_seed, seeds, least_cards) in enumerate(launches):
            per_block = max(-(-seeds // _blocks(gpu)), _LEAST_PER_THREAD * THREADS)
            games = deck.plain, len(deck.courts), debts, first_seed, seeds, per_block, least_cards
            _compiled()[-(-seeds // per_block), THREADS](keys_there, *games, reports[place])
        _wait()
        return [Report.of(row) for row in reports.copy_to_host()]
