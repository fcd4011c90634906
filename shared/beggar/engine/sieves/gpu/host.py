"""A GPU's sieve, as the host drives it: short launches, each of which is checked before it is believed."""

import itertools
from functools import cache

import numpy as np

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Numbers
from beggar.engine.sieves import early_exit
from beggar.engine.sieves.gpu.launches import Adapter, Launch, Report
from beggar.engine.sieves.gpu.pace import GpuPace
from beggar.engine.sieves.gpu.process import GpuError, GpuProcess
from beggar.engine.sieves.interface import BusyError, NoDeviceError, Opener, Sieve
from beggar.game.cards import Deck
from beggar.game.rules import Setup
from beggar.game.seeds import BLOCK, block_keys

ROOM = 2**14  # for the offsets of one launch
_BATCH = 16  # launches that are read back together, at most
_SAMPLED_SHARE, _MOST_SAMPLED = 1 / 128, 2**18  # of a call's seeds, which the GPU sifts again
_PLAYED, _COMPARED_SHARE = 1024, 1 / 32  # of those, which the processor plays; and their longest


@cache
def _process(driver: str, number: int) -> GpuProcess:
    return GpuProcess(driver)


@cache
def adapters(driver: str) -> list[Adapter]:
    """The GPUs that a driver sees. The first one's process lists them, which saves starting another."""
    try:
        listed: list[Adapter] = _process(driver, 0).call("adapters").value
    except (GpuError, OSError) as error:
        raise NoDeviceError(str(error)) from None
    if not listed:
        _process(driver, 0).release()
    return listed


def opener(driver: str, number: int, deck: Deck) -> Opener:
    return GpuSieve(driver, number, deck).opened


class GpuSieve:
    """One GPU, playing one deck. It raises GpuError rather than give an answer that fails a check."""

    def __init__(self, driver: str, number: int, deck: Deck) -> None:
        self._process, self._adapter = _process(driver, number), adapters(driver)[number]
        self._number, self._deck = number, deck
        self._pace = GpuPace(self._adapter.width)
        self._random = np.random.default_rng()

    def opened(self) -> Sieve:
        return Sieve(self._adapter.name, self.sift, BLOCK, self._adapter.width, self._process.release)

    def sift(self, start: int, count: int, threshold: int) -> Numbers:
        if not (least_cards := early_exit.least_cards(self._deck, threshold)):
            return np.arange(count)
        if self._pace.rest_left and not self._adapter.is_software:  # the system shares out a processor
            raise BusyError(self._pace.rest_left)
        block, first_seed = divmod(start, BLOCK)
        sample, must_pass = self._sample(block, first_seed, count)
        parts, done = [], 0
        while done < count:
            size = min(count - done, _BATCH * self._pace.launch_seeds)
            launches = _split(Launch(first_seed + done, size, least_cards), self._pace.launch_seeds)
            done += size
            parts += self._passes(block, launches + [sample] * (done == count))  # last, so it covers them all
        if not np.isin(must_pass, parts.pop()).all():
            raise self._process.fail("it missed a game that the processor found")
        return np.concatenate(parts) - first_seed

    def _sample(self, block: int, first_seed: int, count: int) -> tuple[Launch, Numbers]:
        """A launch over some of these seeds, and seeds that it must pass.

        Finds are too rare to check a sample by, so it has a low threshold of its own.
        """
        size = min(max(int(count * _SAMPLED_SHARE), min(count, 32)), _MOST_SAMPLED)
        first = first_seed + int(self._random.integers(count - size + 1))
        played = first + self._random.integers(size, size=min(size, _PLAYED))
        outcomes = general.play_seeds(Setup(deck=self._deck), block * BLOCK, played)
        long = int(np.quantile(outcomes["cards"], 1 - _COMPARED_SHARE))
        threshold = next(
            cards for cards in itertools.count(long) if early_exit.least_cards(self._deck, cards)
        )
        must_pass = (outcomes["cards"] >= threshold) | (outcomes["winner"] == general.LOOP)
        return Launch(first, size, early_exit.least_cards(self._deck, threshold)), played[must_pass]

    def _passes(self, block: int, launches: list[Launch]) -> list[Numbers]:
        """For each launch, the rising seeds that passed, within the block."""
        arguments = self._number, self._deck, block_keys(self._deck, block), launches, ROOM
        reports, seconds, _ = self._process.call("play", *arguments, compiles=self._deck)
        self._pace.note(sum(launch.seeds for launch in launches), seconds)
        return [self._checked(block, *pair) for pair in zip(launches, reports, strict=True)]

    def _checked(self, block: int, launch: Launch, report: Report) -> Numbers:
        if report.finished != launch.seeds:
            raise self._process.fail(f"it finished {report.finished:,} of a launch's {launch.seeds:,} deals")
        offsets = np.unique(report.offsets).astype(np.int64)
        if (
            report.passed > launch.seeds
            or offsets.size < report.offsets.size
            or (offsets >= launch.seeds).any()
        ):
            raise self._process.fail("it reported seeds that it was not given")
        if report.passed == offsets.size:
            return offsets + launch.first_seed
        pieces = _split(launch, max(1, launch.seeds * ROOM // (2 * report.passed)))  # as some did not fit
        batches = (pieces[at : at + _BATCH] for at in range(0, len(pieces), _BATCH))
        return np.concatenate([part for batch in batches for part in self._passes(block, batch)])


def _split(launch: Launch, most_seeds: int) -> list[Launch]:
    """Launches of nearly equal size."""
    pieces = -(-launch.seeds // most_seeds)
    edges = [launch.first_seed + launch.seeds * piece // pieces for piece in range(pieces + 1)]
    return [Launch(first, end - first, launch.least_cards) for first, end in itertools.pairwise(edges)]
