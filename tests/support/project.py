"""A coordinator with no sockets or threads, and a clock that the test sets."""

from random import Random

from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar_coordinator.admin.integrity import check
from beggar_coordinator.kinds import registry
from beggar_coordinator.kinds.random_deals import sampling
from beggar_coordinator.leasing import greeting, issuing
from beggar_coordinator.results import intake, judge
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import campaigns, volunteers
from beggar_coordinator.store.database import Store
from support.ledger import assert_books_balance
from support.peers import hello, honest_result


class Project:
    def __init__(self, *setups, seed=0, path=":memory:", **settings):
        self.store, self.settings = Store(path), Settings(**settings)
        self.chance, self.now, self.lengthening = Random(seed), 1e9, 1.0
        for setup in setups or [Setup()]:
            registry.open_campaign(self.store, setup, 1, self.now)
        self.sample()

    def sample(self):
        while due := sampling.needs_sample(self.store):
            campaigns.save_sample(
                self.store, due[0].id, sampling.grow_sample(due[0].setup, due[1], self.chance)
            )

    def sql(self, query):
        return self.store.run(query).fetchall()

    def join(self, key=None, **changes):
        machine, self.welcome = greeting.greet(self.store, hello(key or Key(), **changes), self.now)
        return machine

    def lease(self, machine):
        return issuing.lease(self.store, self.settings, machine, self.now, self.lengthening, self.chance)

    def judge(self, machine, result, verdict):
        with self.store.transaction():
            answer = intake.admit(self.store, machine.volunteer, result, b"", self.now)
            return answer or judge.judge(
                self.store, self.settings, result.unit, verdict, self.chance, self.now
            )

    def submit(self, machine, unit, count=None, **changes):
        """Search the unit for real, and return the receipt."""
        result = honest_result(unit, count, **changes)
        return self.judge(machine, result, replay(unit, result, least_listed=2000))

    def credit(self, machine):
        return volunteers.credit(self.store, machine.volunteer)[0]

    def check(self):
        assert_books_balance(self.sql)
        assert check(self.store).problems == []
