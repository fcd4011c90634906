"""Results that cover only the first part of their unit.

A small part holds too few of the unit's candidates to be checked. So it may report shorter games too, and is
then judged and audited as if its unit's threshold had been the shortest of them.
"""

from dataclasses import replace

from beggar.work.kind import Verdict
from beggar_coordinator.kinds.registry import kind_of_campaign
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

_LEAST_EXPECTED = 30  # candidates; a part that should hold fewer proves nothing
# Its sender chose its size and threshold, so it must show about the share with which a whole unit passes.
_LEAST_SHARE_IF_LOWERED = 0.76


def as_searched(store: Store, campaign: Campaign, unit: Lease, verdict: Verdict) -> Lease | None:
    """The unit, with the threshold to which the result goes down. None if it is too little to be checked."""
    if verdict.searched == unit.count:
        return unit
    threshold = min([unit.threshold, *filter(None, verdict.found.values())])
    if is_lowered := threshold < unit.threshold:
        expected = kind_of_campaign(campaign).expected_at(store, campaign, unit, threshold)
        unit = replace(unit, threshold=threshold, expected=expected)
    in_part = unit.expected * verdict.searched / unit.count
    is_lacking = is_lowered and len(verdict.found) < _LEAST_SHARE_IF_LOWERED * in_part
    return None if in_part < _LEAST_EXPECTED or is_lacking else unit
