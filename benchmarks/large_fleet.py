"""Simulated hours of a very large fleet, whose units lengthen.

Sizes, paces and lengthening are the coordinator's own code. Judging is a queue that runs at `--capacity`,
which load.py measures. The fleet arrives within ten minutes, and nine in ten leave after `--hours`.
"""

import argparse
import heapq
import random
from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import count

from beggar.game.rules import Setup
from beggar_coordinator.kinds.random_deals.thresholds import nominal_speed
from beggar_coordinator.leasing import sizing
from beggar_coordinator.leasing.lengthening import Lengthening, may_be_an_audit
from beggar_coordinator.leasing.reputation import NEWCOMER_UNITS
from beggar_coordinator.results.auditing import AUDIT_CHANCE, AUDIT_SLICE
from beggar_coordinator.settings import Settings

_HOUR, _ARRIVING_SECONDS = 3600, 600
_TERMS = sizing.Terms(nominal_speed(Setup()), Settings.unit_seconds, Settings.lease_seconds)


@dataclass
class _Machine:
    speed: float
    is_tab: bool
    leaves: float
    pace: sizing.Pace | None = None
    credited: int = 0
    is_connected: bool = False
    units: deque[tuple[int, bool, float]] = field(default_factory=deque)  # size, if an audit, when done


class _Project:
    def __init__(self, capacity: float) -> None:
        self._capacity = capacity
        self._lengthening = Lengthening(Settings.unit_seconds)
        self._backlog: deque[tuple[float, float]] = deque()  # when each result came, and when it is judged
        self._audits: deque[int] = deque()
        self.totals, self.most_waiting, self._now = Counter[str](), 0, 0.0

    @property
    def factor(self) -> float:
        return self._lengthening.factor(len(self._backlog), self._now)

    def _take_result(self, machine: _Machine, now: float) -> None:
        size, is_audit, _ = machine.units.popleft()
        begun = max(now, self._backlog[-1][1]) if self._backlog else now
        self._backlog.append((now, begun + 1 / self._capacity))
        self.most_waiting = max(self.most_waiting, len(self._backlog))
        self.totals["results"] += 1
        seconds, machine.credited = size / machine.speed, machine.credited + 1
        machine.pace = sizing.paced(machine.pace, size, seconds, seconds, _TERMS.unit_seconds)
        if not is_audit and (machine.credited <= NEWCOMER_UNITS or random.random() < AUDIT_CHANCE):
            self._audits.append(round(size * AUDIT_SLICE))

    def _lease(self, machine: _Machine, now: float) -> None:
        factor = self.factor
        terms = (_TERMS.for_a_tab() if machine.is_tab else _TERMS).lengthened(factor)
        size = sizing.wanted_size(terms, machine.pace)
        is_audit = bool(self._audits) and machine.credited > NEWCOMER_UNITS and may_be_an_audit(factor)
        if is_audit:
            size = min(size, seeds := self._audits.popleft())
            if seeds > size:
                self._audits.appendleft(seeds - size)
        begun = machine.units[-1][2] if machine.units else now
        machine.units.append((size, is_audit, begun + size / machine.speed))

    def serve(self, machine: _Machine, now: float) -> float | None:
        """Take what it has finished, and give it more. Return when it next calls, or None if it has left."""
        self._now = now
        if not machine.is_connected:
            self._lengthening.note_newcomer(now)
        while self._backlog and self._backlog[0][1] <= now:
            judged = self._backlog.popleft()[1]
            self._lengthening.note_judged(len(self._backlog), judged)
        if machine.is_connected != (now < machine.leaves):
            machine.is_connected = not machine.is_connected
            self._lengthening.note_connected(machine.is_tab, 1 if machine.is_connected else -1)
        if not machine.is_connected:
            return None
        if machine.units and machine.units[0][2] <= now:
            self._take_result(machine, now)
        self.totals["requests"] += 1
        if len(self._backlog) >= Settings.busy_backlog:
            self.totals["turned away"] += 1
            if not machine.units:
                return min(now + max(5, now - self._backlog[0][0]) * random.uniform(1, 2), machine.leaves)
        else:
            while len(machine.units) < (1 if machine.is_tab else 2):
                self._lease(machine, now)
        return min(machine.units[0][2], machine.leaves)


def _simulate(options: argparse.Namespace) -> None:
    random.seed(1)
    project, order, end = _Project(options.capacity), count(), options.hours + 2
    due = []
    for number in range(options.machines):
        is_tab = random.random() < options.tabs
        speed = (2e7 if is_tab else 2e8) * random.lognormvariate(0, 1)
        leaves = (
            (options.hours * _HOUR + random.uniform(0, _ARRIVING_SECONDS)) if number % 10 else end * _HOUR
        )
        due.append((random.uniform(0, _ARRIVING_SECONDS), next(order), _Machine(speed, is_tab, leaves)))
    heapq.heapify(due)
    print("  Hour  Results a second  Of capacity  Most waiting  Requests turned away  Units lengthened")
    for hour in range(1, end + 1):
        project.totals, project.most_waiting = Counter(), 0
        while due[0][0] < hour * _HOUR:
            now, _, machine = heapq.heappop(due)
            if (then := project.serve(machine, now)) is not None:
                heapq.heappush(due, (then, next(order), machine))
        rate, away = (
            project.totals["results"] / _HOUR,
            project.totals["turned away"] / project.totals["requests"],
        )
        figures = f"{rate:16.0f}  {rate / options.capacity:11.0%}  {project.most_waiting:12,}  {away:20.1%}"
        print(f"  {hour:4}  {figures}  {project.factor:10.1f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--machines", type=int, default=100_000)
    parser.add_argument("--tabs", type=float, default=0.2, help="the share of them that are browser tabs")
    parser.add_argument("--hours", type=int, default=4)
    parser.add_argument("--capacity", type=float, default=200, help="results a second")
    _simulate(parser.parse_args())


if __name__ == "__main__":
    main()
