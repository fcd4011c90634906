"""Keeping each machine's pace up to date."""

from beggar_coordinator.leasing import sizing
from beggar_coordinator.leasing.sizing import Pace
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import inbox, volunteers
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease


def of(store: Store, machine: int, campaign: int) -> Pace | None:
    """None until the machine has been credited in this campaign."""
    row = volunteers.pace(store, machine, campaign)
    return Pace(*row) if row else None


def note_unit(store: Store, settings: Settings, unit: Lease, searched: int) -> None:
    """A machine holds its next unit in advance, so this one began when the last result came."""
    received = inbox.received(store, unit.id)
    began = max(unit.issued, volunteers.note_result(store, unit.machine, received))
    pace, seconds = of(store, unit.machine, unit.campaign), received - began
    if seconds >= 0:  # or the clock has gone back
        pace = sizing.paced(pace, searched, seconds, received - unit.issued, settings.unit_seconds)
        volunteers.set_pace(store, unit.machine, unit.campaign, *pace)
