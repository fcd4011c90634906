"""One GPU, as the host drives it: short launches, and a buffer that may overflow without loss."""

import logging
import threading
import time
import warnings

import numpy as np
from numba import cuda
from numba.cuda.core.errors import NumbaPerformanceWarning

from beggar.engine.exact.dealing import Numbers
from beggar.engine.sieves import early_exit
from beggar.engine.sieves.cuda import kernel
from beggar.engine.sieves.cuda.casts import IS_SIMULATED
from beggar.game.cards import DEBT, Deck
from beggar.game.seeds import BLOCK, block_keys

MAX_SEEDS = 2**30  # in one call; the kernel counts in 32 bits
_LAUNCH_SECONDS = 0.012  # less than a frame, as a desktop's drawing waits for a launch to end
_FIRST_LAUNCH = 2**20
_BLOCKS_PER_PROCESSOR = 8  # as many as fit at once on any GPU from 2018 on
_LEAST_PER_THREAD = 4
_ASLEEP = 0.8  # of a launch's expected time; CUDA's own waiting would fill a core
_BUFFER = 2**14
_OPTIONS = {} if IS_SIMULATED else {"lto": False}  # by way of PTX, as the tests compile it

warnings.filterwarnings("ignore", "Grid size", NumbaPerformanceWarning)  # a small range needs a small grid
logging.getLogger("numba.cuda.cudadrv.driver").setLevel(logging.CRITICAL)  # it logs each error that it raises


def count() -> int:
    return len(cuda.gpus)


class Gpu:
    def __init__(self, number: int, buffer: int = _BUFFER, threads: int = kernel.THREADS) -> None:
        self._device, self._threads = cuda.gpus[number], threads
        self.name = "the CUDA simulator" if IS_SIMULATED else str(self._device.name)
        self._blocks = 2 if IS_SIMULATED else _BLOCKS_PER_PROCESSOR * self._device.MULTIPROCESSOR_COUNT
        self.width = self._blocks * threads  # the games that it plays at once
        self._speed = _FIRST_LAUNCH / _LAUNCH_SECONDS
        self._lock = threading.Lock()
        self._keys_in_place: tuple[int, ...] = ()
        with self._device:
            self._sieve = cuda.jit(kernel.SIGNATURE, **_OPTIONS)(kernel.sieve)
            self._keys = cuda.device_array(early_exit.MAX_COURTS // 2, np.uint32)
            self._passed = cuda.device_array(1 + buffer, np.uint32)

    def sieve(self, deck: Deck, start: int, count: int, threshold: int) -> Numbers:
        """Rising offsets from `start` that include every loop and every game of `threshold` cards or more.

        The range lies within one block, and has at most MAX_SEEDS seeds.
        """
        if not (least_cards := early_exit.least_cards(deck, threshold)):
            return np.arange(count)
        block, first_seed = divmod(start, BLOCK)
        parts, done, most = [np.zeros(0, np.int64)], 0, count
        with self._lock, self._device:
            self._put_keys(block_keys(deck, block))
            while done < count:
                size = min(count - done, most, max(self.width, int(self._speed * _LAUNCH_SECONDS)))
                found = self._launch(deck, first_seed + done, size, least_cards)
                if found >= self._passed.size:  # some did not fit, so do these seeds again, fewer at a time
                    most = max(1, size * self._passed.size // (2 * found))
                    continue
                if found:
                    parts.append(np.sort(self._passed[1 : 1 + found].copy_to_host()).astype(np.int64) + done)
                done += size
        return np.concatenate(parts)

    def _put_keys(self, keys: tuple[int, ...]) -> None:
        if keys != self._keys_in_place:
            self._keys[: len(keys)].copy_to_device(np.array(keys, np.uint32))
            self._keys_in_place = keys

    def _launch(self, deck: Deck, first_seed: int, size: int, least_cards: int) -> int:
        """Return how many games passed."""
        per_block = max(-(-size // self._blocks), _LEAST_PER_THREAD * self._threads)
        debts = sum(DEBT[court] - 1 << 30 - 2 * number for number, court in enumerate(deck.courts))
        began, counter = time.perf_counter(), self._passed[:1]
        counter.copy_to_device(np.zeros(1, np.uint32))
        self._sieve[-(-size // per_block), self._threads](
            self._keys,
            deck.plain,
            len(deck.courts),
            debts,
            first_seed,
            size,
            per_block,
            least_cards,
            self._passed,
        )
        time.sleep(_ASLEEP * min(size / self._speed, _LAUNCH_SECONDS))
        found = int(counter.copy_to_host()[0])
        if 2 * size >= self._speed * _LAUNCH_SECONDS:  # a small launch is mostly overhead
            self._speed = size / (time.perf_counter() - began)
        return found
