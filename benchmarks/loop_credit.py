"""The credit that a core earns in a loop campaign, as a share of what it would for random standard deals.

The coordinator's own code runs each campaign. They take turns, so that noise hits all alike.
"""

import time
from random import Random

from beggar.game.cards import CAMICIA
from beggar.game.rules import Setup
from beggar.protocol.messages import Result, Unit
from beggar.work.kinds import kind_of
from beggar_coordinator.kinds import registry
from beggar_coordinator.kinds.loops import renewing
from beggar_coordinator.leasing import issuing, rehearsal
from beggar_coordinator.results import intake, judge
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import campaigns, games
from beggar_coordinator.store.database import Store

SETTINGS = Settings(unit_seconds=1)
SLICES = 10
WARM_UP, TIMED = 10, 10  # units of each campaign; a hunt's parents grow at first


def search(unit: Unit) -> tuple[Result, float]:
    """As a client does. It also gives the processor time that that took."""
    searcher, walker = kind_of(unit).searcher(unit), kind_of(unit).walker(unit, (), ())
    assert walker
    finds, size, began = [], -(-unit.count // SLICES), time.thread_time()
    for first in range(0, unit.count, size):
        count = min(size, unit.count - first)
        finds += walker.search(searcher, unit.first_seed + first, count, unit.threshold)
        relatives = walker.relatives(first + count)
    seconds = time.thread_time() - began
    candidates = tuple((find.seed - unit.first_seed, find.cards) for find in finds)
    place = {"unit": unit.id, "machine": unit.machine, "start": unit.start, "count": unit.count}
    return Result.model_validate(place | {"candidates": candidates, "relatives": relatives}), seconds


class Project:
    """One campaign, and one machine."""

    def __init__(self, kind: str, setup: Setup) -> None:
        self.store = Store(":memory:")
        self.campaign = registry.open_campaign(self.store, setup, 1, time.time(), kind)
        self.machine = rehearsal.greet_nobody(self.store, time.time())
        self.credit, self.seconds, self.replay_seconds = 0, 0.0, 0.0

    def do_unit(self, is_timed: bool) -> None:
        store = self.store
        if not registry.kind_of_campaign(self.campaign).deals_per_seed:
            renewing.prepare(store, campaigns.get(store, self.campaign.id), Random())()(store)
        unit = issuing.lease(store, SETTINGS, self.machine, time.time())
        assert isinstance(unit, Unit)
        result, seconds = search(unit)
        intake.admit(store, self.machine.volunteer, result, b"", time.time())
        began = time.thread_time()
        verdict = replay(unit, result, least_listed=5000)
        replay_seconds = time.thread_time() - began
        receipt = judge.judge(store, SETTINGS, unit.id, verdict, Random(), time.time())
        if is_timed:
            self.credit += receipt.credit
            self.seconds += seconds
            self.replay_seconds += replay_seconds


def main() -> None:
    projects = [Project("random", Setup()), Project("loops", Setup()), Project("loops", Setup(deck=CAMICIA))]
    for number in range(WARM_UP + TIMED):
        for project in projects:
            project.do_unit(is_timed=number >= WARM_UP)
    yardstick = projects[0].credit / projects[0].seconds
    for project in projects:
        rate, loops = project.credit / project.seconds, games.count_loops(project.store, project.campaign.id)
        replay_time = f"{1000 * project.replay_seconds / TIMED:.1f} ms to replay a result"
        figures = f"{rate / 1e6:.1f} million a second ({rate / yardstick:.2f}); {replay_time}; {loops} loops"
        print(f"{registry.title(project.campaign)}: {figures}")


if __name__ == "__main__":
    main()
