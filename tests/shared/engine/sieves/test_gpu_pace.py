"""The size of a GPU's launches, and its rests, on a GPU that is only a speed and a clock."""

import pytest

from beggar.engine.sieves.gpu.pace import LAUNCH_SECONDS, GpuPace

SPEED = 10**9


class Timeline:
    def __init__(self):
        self.now = 1000.0
        self.pace = GpuPace(2**17, lambda: self.now)

    def run(self, seconds, speed, late=0.0):
        """Search as a GPU's thread does, in slices of 0.1 s. Return the share of the time worked."""
        began, worked, seeds = self.now, 0.0, 256
        while self.now < began + seconds:
            if rest := self.pace.rest_left:
                self.now, seeds = self.now + rest, 256
            batch = min(seeds, 16 * self.pace.launch_seeds)
            taken = batch / speed + late + 0.0005
            self.now, worked, seeds = self.now + taken, worked + batch / speed, int(0.1 * batch / taken)
            self.pace.note(batch, taken)
        return worked / (self.now - began)


@pytest.mark.parametrize("speed", [2 * 10**7, SPEED, 10**10])
@pytest.mark.parametrize("late", [0, 0.0025, 0.0156])
def test_launches_are_short_and_a_late_wake_costs_only_its_own_time(speed, late):
    timeline = Timeline()
    assert timeline.run(60, speed, late) > 0.98 - late / 0.1
    assert 0.8 * LAUNCH_SECONDS < timeline.pace.launch_seeds / speed <= LAUNCH_SECONDS


def test_it_backs_off_while_another_program_takes_turns_and_comes_back_after():
    timeline = Timeline()
    timeline.run(10, SPEED)
    assert timeline.run(1800, SPEED / 2) < 0.02
    assert timeline.pace.launch_seeds / (SPEED / 2) <= LAUNCH_SECONDS
    timeline.run(60, SPEED)
    assert timeline.run(60, SPEED) > 0.98


def test_a_hiccup_or_a_warm_gpu_brings_no_rest():
    timeline = Timeline()
    timeline.run(10, SPEED)
    timeline.pace.note(SPEED // 10, 5.0)
    assert timeline.run(60, 0.75 * SPEED) > 0.98


def test_a_gpu_that_is_slower_for_good_comes_back_to_work():
    timeline = Timeline()
    timeline.run(10, SPEED)
    timeline.run(2 * 3600, SPEED / 2)
    assert timeline.run(60, SPEED / 2) > 0.98
