"""A home with a past: many volunteers and many units, entered through the store's own functions."""

import hashlib
import time
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from beggar.engine.exact.general import game_of
from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar.protocol.messages import PROTOCOL, Challenge, Hello
from beggar_coordinator.home import open_home
from beggar_coordinator.leasing import greeting
from beggar_coordinator.leasing.greeting import Machine
from beggar_coordinator.results import settling
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import (
    campaigns,
    challenges,
    games,
    inbox,
    packing,
    ranges,
    settlement,
    units,
    volunteers,
)
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.finds import Finder
from real_unit import COUNT, START, all_finds

_ROUND = 10_000  # units out at once; they come back in any order


@cache
def key_of(number: int) -> Key:
    return Key(Ed25519PrivateKey.from_private_bytes(hashlib.sha256(str(number).encode()).digest()))


def hello_of(number: int, challenge: Challenge, **more: Any) -> Hello:
    public = key_of(number).public
    return Hello(
        protocol=PROTOCOL,
        volunteer=public,
        machine=public[:16],
        coordinator=challenge.coordinator,
        challenge=challenge.challenge,
        nonce=bytes(16),
        name=f"volunteer number {number}",
        team=f"team {number % 100}",
        rules=("classic",),
        deal_functions=("beggar-deal-1",),
        **more,
    )


def join(store: Store, number: int, now: float) -> Machine:
    blank = Challenge(protocols=(PROTOCOL,), coordinator=bytes(32), challenge=bytes(16))
    return greeting.greet(store, hello_of(number, blank), now)[0]


def _add_round(store: Store, machines: list[Machine], count: int, chance: Random, now: float) -> None:
    campaign, out = campaigns.get(store, 1), []
    for number in range(campaign.units, campaign.units + count):
        machine, start = machines[number % len(machines)], number * COUNT
        assert machine.id
        whose = chance.randbytes(8).hex(), 1, machine.volunteer, machine.id, units.SEARCH
        out.append(units.Lease(*whose, start, COUNT, 3200, 1000, now, now + DAY))
        units.add(store, out[-1])
        ranges.lease(store, campaign, start, start + COUNT, out[-1].id)
    chance.shuffle(out)
    for number, unit in enumerate(out):
        credit = ranges.credit(store, 1, unit.start, unit.start + COUNT, unit.id)
        inbox.put(store, unit.id, b"", now)
        units.mark_judged(store, unit.id, credit, "credited", "", judged := now + number / 100)
        volunteers.add_credit(store, unit.volunteer, 1, credit, 1, judged)


def make_home(home: Path, people: int, count: int, days_ago: float = 10) -> None:
    (_, store), chance, then = open_home(home, create=True), Random(1), time.time() - days_ago * DAY
    with store.transaction():
        machines = [join(store, number, then) for number in range(people)]
    for done in range(0, count, _ROUND):
        with store.transaction():
            _add_round(store, machines, min(_ROUND, count - done), chance, then + done / 100)
    store.close()


def pack(home: Path) -> None:
    (_, store), place = open_home(home), packing.BEGINNING
    with store.transaction():
        while next_place := settling.pack_some(store, place, time.time()):
            place = next_place
        while settlement.shrink_file(store):
            pass
    store.close()


def settle(home: Path) -> None:
    (_, store), has_more = open_home(home), True
    while has_more:
        with store.transaction():
            has_more = settling.settle_some(store, time.time())
    store.close()


def fill_scoreboard(home: Path) -> None:
    """With games, and with a challenge that has just begun."""
    _, store = open_home(home)
    longest = sorted(all_finds(), key=lambda find: -find[1])[: games.LISTED_FAMILIES]
    with store.transaction():
        for number, (offset, _, _) in enumerate(longest):
            finder, game = Finder(key_of(number % 10).fingerprint), game_of(Setup(), START + offset)
            games.keep_family(store, campaigns.get(store, 1), finder, game, time.time())
        challenges.add(store, "Under load", int(time.time()), int(time.time() + DAY), time.time())
    store.close()
