"""A coordinator with no sockets or threads, and a clock that the test sets."""

from random import Random

from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar_coordinator import chores, judge, leases
from beggar_coordinator.check import check
from beggar_coordinator.replay import replay
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import campaigns, volunteers
from beggar_coordinator.store.database import Store
from support.ledger import assert_books_balance
from support.peers import hello, honest_result


class Project:
    def __init__(self, *setups, seed=0, path=":memory:", **settings):
        self.store, self.settings = Store(path), Settings(**settings)
        self.chance, self.now = Random(seed), 1e9
        for setup in setups or [Setup()]:
            campaigns.add(self.store, setup, 1, self.now)
        self.sample()

    def sample(self):
        while due := chores.needs_sample(self.store):
            campaigns.save_sample(self.store, due[0].id, chores.grow_sample(due[0].setup, due[1]))

    def sql(self, query):
        return self.store.run(query).fetchall()

    def join(self, key=None, **changes):
        machine, self.welcome = leases.greet(self.store, hello(key or Key(), **changes), self.now)
        return machine

    def lease(self, machine):
        return leases.lease(self.store, self.settings, machine, self.now)

    def judge(self, machine, result, verdict):
        with self.store.transaction():
            answer = leases.receive(self.store, machine.volunteer, result, b"", self.now)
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
