"""What a coordinator must know to run a campaign of some kind. `beggar.work.kind` searches and checks it."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from beggar.game.rules import Setup
from beggar.work.kind import Verdict
from beggar_coordinator.store.audits import Audit
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.games import Listing
from beggar_coordinator.store.units import Lease

CANDIDATES = 1000  # in each unit, roughly

Preparation = Callable[[], Callable[[Store], object]]
"""Slow work, done away from the database. It returns the function that saves its outcome."""


class Plan(NamedTuple):
    """The shape of one unit."""

    size: int
    threshold: int
    expected: float  # the candidates and loops that an honest search should find


class CampaignKind(Protocol):
    deal_function: str
    deals_per_seed: int  # the random deals that searching a seed plays
    suits_newcomers: bool  # its engine is one that a client has compiled by its first unit
    most_unit_seconds: float  # whatever the operator has set

    def seeds(self, setup: Setup) -> int:
        """How many a new campaign has. It raises InputError if this kind cannot have the setup."""

    def nominal_speed(self, setup: Setup) -> float:
        """Seeds a second on one ordinary core: the guess for a machine that has returned nothing."""

    def next_preparation(self, store: Store) -> Preparation | None:
        """Any work that the coordinator should do itself for campaigns of this kind."""

    def is_ready(self, store: Store, campaign: Campaign) -> bool:
        """Whether units can be planned yet."""

    def plan(self, store: Store, campaign: Campaign, wanted: int, seeds: range, audit: Audit | None) -> Plan:
        """A unit of about the size wanted, from the start of `seeds`."""

    def threshold_for(self, store: Store, campaign: Campaign, size: int) -> int:
        """The threshold that gives this many seeds about the usual number of candidates."""

    def expected_at(self, store: Store, campaign: Campaign, unit: Lease, threshold: int) -> float:
        """What the whole unit should hold at a lower threshold than its own; 0 if that is not known."""

    def unit_fields(self, store: Store, campaign: Campaign, start: int) -> dict[str, Any]:
        """What a unit from this offset carries beside its range. It stays the same while the unit lives."""

    def keep_finds(
        self, store: Store, campaign: Campaign, volunteer: str, verdict: Verdict, now: float
    ) -> None:
        """Store what a result found, whether or not it earns credit."""

    def note_searched(self, store: Store, unit: Lease, verdict: Verdict) -> None:
        """Add a result to the campaign's statistics. Its seeds have not been counted before."""

    def loops_found(self, store: Store, campaign: Campaign) -> int:
        """How many count as the campaign's own."""

    def loops_built(self, store: Store, unit: Lease) -> int:
        """The new cycles that a judged unit gave."""

    def leading(self, store: Store, campaign: Campaign, rows: int) -> list[Listing]:
        """The campaign's best finds, for a client's leaderboard."""

    def latest(self, store: Store, campaign: Campaign, rows: int) -> list[Listing]:
        """The recent finds that a client shows. With none, it shows the longest games."""
