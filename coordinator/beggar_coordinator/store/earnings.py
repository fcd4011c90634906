"""Paying for a unit, and taking that back, in every table that counts it."""

from beggar.game.outcome import Game
from beggar_coordinator.store import challenges, games, tallies, volunteers
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import Owner
from beggar_coordinator.store.units import Lease


def _add_to_challenges(store: Store, unit: Lease, deals: int) -> list[int]:
    if counting := challenges.of_unit(store, unit):
        owners = Owner(False, tallies.number_of(store, unit.volunteer)), Owner(True, unit.team)
        for challenge in counting:
            for whose in owners:
                challenges.add_credit(store, challenge, whose, deals)
    return counting


def pay(store: Store, unit: Lease, deals: int, found: list[Game], now: float) -> None:
    """`found` has the games of its result."""
    volunteers.add_credit(store, unit.volunteer, unit.campaign, deals, 1, now, unit.team)
    for challenge in _add_to_challenges(store, unit, deals):
        games.keep_challenge_best(store, challenge, unit, found, now)


def take_back(store: Store, unit: Lease, now: float) -> None:
    """Its games stay, as they are true."""
    volunteers.add_credit(
        store, unit.volunteer, unit.campaign, -unit.credit, -1, unit.judged or now, unit.team, now
    )
    _add_to_challenges(store, unit, -unit.credit)
