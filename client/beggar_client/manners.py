"""When the search should get out of the way."""

import logging
import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from beggar_client.preferences import Preferences, parse_hours

log = logging.getLogger(__name__)

_LOWEST = 19  # as a nice value

# Resuming takes a lower load and a longer wait than pausing, so a load near the limit cannot flap.
_SECONDS_TO_PAUSE, _SECONDS_TO_RESUME, _RESUME_BELOW = 5.0, 30.0, 0.7


class Conditions(NamedTuple):
    minute_of_day: int
    on_battery: bool
    other_load: float  # the percentage of the whole machine that other programs use


class Sensors:
    def __init__(self) -> None:
        self._process = psutil.Process()
        self.read()  # each load is measured since the reading before

    def read(self) -> Conditions:
        now = time.localtime()
        try:
            battery = psutil.sensors_battery()
        except (AttributeError, OSError):  # not every platform can tell
            battery = None
        load = psutil.cpu_percent() - self._process.cpu_percent() / (psutil.cpu_count() or 1)
        return Conditions(
            now.tm_hour * 60 + now.tm_min, bool(battery and battery.power_plugged is False), load
        )


class Manners:
    def __init__(self) -> None:
        self._is_busy = False
        self._agreed_at: float | None = None  # when the load last agreed with `_is_busy`

    def _follow_load(self, limit: int, load: float, now: float) -> None:
        looks_busy = load > limit * (_RESUME_BELOW if self._is_busy else 1)
        if not limit:
            self._is_busy, self._agreed_at = False, None
        elif looks_busy == self._is_busy or self._agreed_at is None:
            self._agreed_at = now
        elif now - self._agreed_at >= (_SECONDS_TO_RESUME if self._is_busy else _SECONDS_TO_PAUSE):
            self._is_busy, self._agreed_at = looks_busy, now

    def reason_to_pause(self, preferences: Preferences, conditions: Conditions, now: float) -> str:
        """Empty if there is none."""
        self._follow_load(preferences.pause_when_busy, conditions.other_load, now)
        start, end = parse_hours(preferences.hours) or (0, 0)
        day = 24 * 60
        if preferences.paused:
            return "you asked for it"
        if (conditions.minute_of_day - start) % day >= ((end - start) % day or day):
            return f"working hours are {preferences.hours}"
        if preferences.pause_on_battery and conditions.on_battery:
            return "on battery"
        return "the machine is busy" if self._is_busy else ""


def lower_priority() -> None:
    """Linux keeps a priority for each thread. Threads and children started later inherit it."""
    try:
        process = psutil.Process()
        for each in (
            [psutil.Process(thread.id) for thread in process.threads()] if psutil.LINUX else [process]
        ):
            each.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _LOWEST))
    except psutil.Error as error:
        log.warning("Could not lower the priority: %s.", error)


def go_last() -> None:
    """On Linux, put a thread of the lowest priority below even that, so that the screen answers at once."""
    if sys.platform == "linux" and os.nice(0) == _LOWEST:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
