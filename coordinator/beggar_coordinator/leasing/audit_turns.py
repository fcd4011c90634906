"""Which audit a machine is given. It spends a small share of its time on them, however fast its peers are.

A slice that it can afford is searched whole. With time left over, it searches a random piece of a larger one.
"""

from random import Random

from beggar_coordinator.leasing import paces
from beggar_coordinator.store import audits, volunteers
from beggar_coordinator.store.audits import Audit
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import AUDIT, Lease

LEAST_IN_SLICE = 20  # expected candidates
_SHARE = 0.04  # of the time that a machine searches; auditing its equals takes 2.5%
# In units' times: the most that it saves up, what it keeps for whole slices, and a piece.
_MOST_SAVED, _KEPT, _PIECE = 0.4, 0.15, 0.1
_LEAST_COST = 1 / 300  # likewise, or a fast machine would spend its time in asking for tiny audits


def random_slice(seeds: range, size: int, chance: Random) -> range:
    """Drawn so that the ends are no safer than the middle."""
    if size >= seeds.stop - seeds.start:
        return seeds
    start = min(max(chance.randint(seeds.start - size, seeds.stop), seeds.start), seeds.stop - size)
    return range(start, start + size)


def note_unit(store: Store, unit: Lease, searched: int) -> None:
    """Each search adds to the time that its machine owes to audits."""
    if unit.purpose != AUDIT and (pace := paces.of(store, unit.machine, unit.campaign)):
        owed = volunteers.audit_seconds(store, unit.machine, unit.campaign) + _SHARE * searched / pace.speed
        volunteers.set_audit_seconds(store, unit.machine, unit.campaign, owed)


def take(
    store: Store, volunteer: str, machine: int, campaign: int, size: int, unit_seconds: float, chance: Random
) -> Audit | None:
    """An audit, if one is due from this machine, whose units of `size` seeds take `unit_seconds`."""
    owed = min(volunteers.audit_seconds(store, machine, campaign) / unit_seconds, _MOST_SAVED)
    if owed < _LEAST_COST:
        return None
    audit = audits.largest_for(store, volunteer, campaign, owed * size)
    if not audit and owed >= _KEPT + _PIECE and (large := audits.oldest_for(store, volunteer, campaign)):
        piece = random_slice(range(large.start, large.stop), max(1, round(_PIECE * size)), chance)
        audit = audits.copy_piece(store, large, piece)
        if chance.random() < len(piece) * large.density / LEAST_IN_SLICE:  # on average, once pieces hold that
            audits.remove(store, large)
    if audit:
        cost = max((audit.stop - audit.start) / size, _LEAST_COST)
        volunteers.set_audit_seconds(store, machine, campaign, (owed - cost) * unit_seconds)
    return audit
