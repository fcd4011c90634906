"""Keeping recent credit steady when the machine's clock is set. It decays by that clock: see `tallies`."""

from beggar_coordinator.settings import DAY
from beggar_coordinator.store import project, tallies
from beggar_coordinator.store.database import Store

_HARMLESS_SECONDS = 600.0  # a step this small changes recent credit by under 0.1%
_LONGEST_SLEEP = 30 * DAY  # of a machine whose server is running; any longer gap is the clock's doing


def _last_seen(store: Store) -> float | None:
    noted = project.noted(store, "clock")
    return float(noted) if noted else None


def follow(store: Store, now: float) -> None:
    """Call it often, and before each credit. If the clock has been set since, no time counts as passed."""
    last = _last_seen(store)
    if last is None or abs(now - last) > _HARMLESS_SECONDS:
        project.note(store, "clock", now)
        if last is not None and not 0 < now - last < _LONGEST_SLEEP:
            tallies.shift_recent(store, now - last)


def resume(store: Store, now: float) -> None:
    """As a server starts. It may have been down for any time, but not since before its project began."""
    last, began = _last_seen(store), store.value("SELECT min(created) FROM campaigns")
    if last is None:
        tallies.cap_recent(store, now)
    elif began - DAY < last < now:
        project.note(store, "clock", now)
    follow(store, now)
