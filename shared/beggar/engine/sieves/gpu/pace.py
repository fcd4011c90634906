"""How large a GPU's launches are, and when it rests because another program wants it."""

import time
from collections.abc import Callable

LAUNCH_SECONDS = 0.012  # less than a frame, as a desktop's drawing may wait for a launch to end
_MOST_SEEDS = 2**27  # in a launch. WebGPU allows 65,535 workgroups
_TELLING_SECONDS = 0.005  # a shorter batch of launches is mostly overhead
_SLOWED = 0.6  # of its usual speed. Taking turns with one other program gives a half
_SLOW_BATCHES = 3  # in a row, as a GPU's clock takes a moment to rise after a rest
_FIRST_REST, _LONGEST_REST = 2.0, 60.0
_HALF_LIFE = 6 * 3600  # of the usual speed, so that a GPU that is slower for good comes back to work


class GpuPace:
    """One GPU's speed on one deck. No sleep depends on it, so a late wake cannot feed on itself."""

    def __init__(self, least_seeds: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.launch_seeds = self._least_seeds = least_seeds
        self._clock = clock
        self._best_speed = self._best_at = self._rest_until = self._rest = 0.0
        self._slow_batches = 0

    @property
    def rest_left(self) -> float:
        """Seconds for which to leave the GPU to others."""
        return max(0.0, self._rest_until - self._clock())

    def note(self, seeds: int, seconds: float) -> None:
        """Take in the time of a batch of launches. Whatever else happened in it only makes it look slower."""
        now, speed = self._clock(), seeds / max(seconds, 1e-6)
        size = min(max(int(speed * LAUNCH_SECONDS), self._least_seeds), _MOST_SEEDS)
        if seeds >= self.launch_seeds or size > self.launch_seeds:
            self.launch_seeds = size
        usual = self._best_speed * 0.5 ** ((now - self._best_at) / _HALF_LIFE)
        if speed > usual:
            self._best_speed, self._best_at = speed, now
        if speed >= _SLOWED * usual:
            self._slow_batches, self._rest = 0, self._rest / 2
        elif seeds >= usual * _TELLING_SECONDS:
            self._slow_batches += 1
        if self._slow_batches == _SLOW_BATCHES:
            self._slow_batches, self._rest = 0, min(max(2 * self._rest, _FIRST_REST), _LONGEST_REST)
            self._rest_until = now + self._rest
