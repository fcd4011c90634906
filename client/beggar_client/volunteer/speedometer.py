"""The search's speed over the last few seconds."""

import time
from collections import deque

_SPEED_SECONDS, _BURSTY_SECONDS = 3.0, 15.0


class Speedometer:
    def __init__(self, is_bursty: bool = False) -> None:
        """A cluster's total is bursty, as it grows by whole tasks."""
        self._seconds = _BURSTY_SECONDS if is_bursty else _SPEED_SECONDS
        self._readings: deque[tuple[float, int]] = deque()

    def read(self, deals: int) -> float:
        """Deals a second lately, given the total so far."""
        now = time.monotonic()
        if not deals:
            self._readings.clear()  # the time before the engine starts is not slow searching
        self._readings.append((now, deals))
        while len(self._readings) > 2 and self._readings[1][0] < now - self._seconds:
            self._readings.popleft()
        then, before = self._readings[0]
        return (deals - before) / (now - then) if now > then else 0.0
