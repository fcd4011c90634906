"""One real five-minute unit, searched once and kept, from which the load benchmarks answer every lease."""

import json
from bisect import bisect_left
from functools import cache
from typing import Any

from platformdirs import user_cache_path

from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.sweep import sweep
from beggar.game.rules import Setup
from beggar.game.tail import STANDARD_TAIL
from beggar.protocol.messages import Unit
from beggar.work.kind import UnitFinds
from beggar.work.random_deals.relatives import FamilyWalker
from beggar_coordinator.kinds.random_deals import thresholds

START, COUNT = 2**100, 4_500_000_000
_SLICES = 11  # an audit of any tenth can be answered
_COUNTS = [COUNT // _SLICES**power for power in reversed(range(5))]


@cache
def all_finds(count: int = COUNT) -> UnitFinds:
    """Enough of those in the first `count` seeds for any unit there of over an eleventh of that size."""
    least = thresholds.fit_unit(STANDARD_TAIL, count // _SLICES)[1]
    kept = user_cache_path("beggar", appauthor=False, ensure_exists=True) / f"unit-{count}-{least}.json"
    if not kept.exists():
        print(f"Searching {count:,} deals, once.", flush=True)
        steps = sweep(best_searcher(Setup()), START, count, least, usable_cores())
        kept.write_text(json.dumps([(seed - START, *rest) for _, finds in steps for seed, *rest in finds]))
    return tuple((offset, cards, is_loop) for offset, cards, is_loop in json.loads(kept.read_text()))


@cache
def _candidates(count: int, threshold: int) -> tuple[tuple[int, int], ...]:
    return tuple((offset, cards) for offset, cards, _ in all_finds(count) if cards >= threshold)


class Results:
    """True results for units that lie within the real one. It has no loops."""

    def __init__(self) -> None:
        for count in _COUNTS:
            all_finds(count)
        walker, least = FamilyWalker(Setup(), START), thresholds.fit_unit(STANDARD_TAIL, COUNT)[1]
        walker.walk(tuple(find for find in all_finds() if find[1] >= least))
        self._relatives = [each.model_dump() for each in walker.relatives(COUNT)]

    def fields_of(self, unit: Unit) -> dict[str, Any]:
        """Those of a `Result`, which would cost the fleet too much to make. Only the whole has relatives."""
        first, stop = unit.first_seed - START, unit.first_seed - START + unit.count
        found = _candidates(next(count for count in _COUNTS if stop <= count), unit.threshold)
        found = found[bisect_left(found, (first,)) : bisect_left(found, (stop,))]
        return {
            "unit": unit.id,
            "machine": unit.machine,
            "start": unit.start,
            "count": unit.count,
            "candidates": [(offset - first, cards) for offset, cards in found] if first else found,
            "relatives": self._relatives if unit.count == COUNT else [],
        }
