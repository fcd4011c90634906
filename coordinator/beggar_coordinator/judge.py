"""Turning a verdict into credit, once. The caller's transaction commits both together."""

from collections.abc import Mapping
from random import Random

from beggar.protocol.messages import Receipt
from beggar_coordinator import leases, sizing, trust
from beggar_coordinator.replay import Verdict
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import (
    audits,
    campaigns,
    games,
    inbox,
    progress,
    ranges,
    refusals,
    units,
    volunteers,
)
from beggar_coordinator.store.audits import Audit
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import AUDIT, Lease


def _missed(store: Store, audit: Audit, offsets: set[int]) -> str:
    seed = int(campaigns.get(store, audit.campaign).base_seed) + min(offsets)
    return f"an audit showed that the result left out seed {seed}, which reaches the threshold"


def compare_audit(
    store: Store, audit: Audit, seeds: range, found: Mapping[int, int | None], now: float
) -> set[int]:
    """Penalise the audited unit if it lacks a find among `seeds`. Return those that `found` lacks."""
    theirs = {offset for offset in audit.found if seeds.start <= offset < seeds.stop}
    ours = {offset for offset, cards in found.items() if cards is None or cards >= audit.threshold}
    audited = units.get(store, audit.unit)
    if ours - theirs and audited.credit:
        trust.penalise(store, audited, "failed_audit", _missed(store, audit, ours - theirs), now)
    return theirs - ours


def _find_fault(store: Store, unit: Lease, verdict: Verdict, now: float) -> tuple[str, str] | None:
    expected, found = unit.expected * verdict.searched / unit.count, len(verdict.found)
    shortfall, passes = trust.check_count(volunteers.shortfall(store, unit.volunteer), expected, found)
    volunteers.set_shortfall(store, unit.volunteer, shortfall)
    if not passes:
        counts = f"{found} where about {expected:.0f} were expected"
        return "too_few", f"this result and those before it have too few candidates: {counts}"
    if audit := audits.given_to(store, unit.id):
        seeds = range(unit.start, unit.start + verdict.searched)
        finds = {unit.start + offset: cards for offset, cards in verdict.found.items()}
        if lacking := compare_audit(store, audit, seeds, finds, now):
            return "failed_audit", _missed(store, audit, lacking)
    return None


def _earnings(store: Store, unit: Lease, searched: int) -> int:
    """The seeds that nobody was paid for yet. They are now this unit's."""
    if unit.purpose != AUDIT:
        return ranges.credit(store, unit.campaign, unit.start, unit.start + searched, unit.id)
    audit = audits.given_to(store, unit.id)
    if audit is None:
        return 0
    audits.cut(store, audit, unit.start + searched)
    audits.remove(store, audit)
    return searched


def _note_pace(store: Store, settings: Settings, unit: Lease, searched: int) -> None:
    """A machine holds its next unit in advance, so this one began when the last result came."""
    received = inbox.received(store, unit.id)
    began = max(unit.issued, volunteers.note_result(store, unit.machine, received))
    pace, seconds = volunteers.pace(store, unit.machine, unit.campaign), received - began
    clock_went_back = seconds < 0
    if not (clock_went_back or sizing.is_backlog(pace, searched, seconds, received - unit.issued)):
        pace = sizing.paced(pace, searched, seconds, settings.unit_seconds)
        volunteers.set_pace(store, unit.machine, unit.campaign, pace)


def _keep_games(store: Store, unit: Lease, verdict: Verdict, now: float) -> None:
    campaign = campaigns.get(store, unit.campaign)
    if verdict.games:
        games.keep_finished(store, campaign, unit.volunteer, verdict.games, now)
    if verdict.loops:
        games.keep_loops(store, campaign, unit.volunteer, verdict.loops, now)


def _decide(
    store: Store, settings: Settings, unit: Lease, verdict: Verdict, chance: Random, now: float
) -> None:
    searched = verdict.searched
    if verdict.fault:
        return trust.penalise(store, unit, *verdict.fault, now)
    if searched < unit.count and unit.expected * searched / unit.count < trust.LEAST_EXPECTED:
        _keep_games(store, unit, verdict, now)
        return units.mark_judged(
            store, unit.id, 0, "handed_back", "too little was searched to be checked", now
        )
    if fault := _find_fault(store, unit, verdict, now):
        return trust.penalise(store, unit, *fault, now)

    _keep_games(store, unit, verdict, now)
    _note_pace(store, settings, unit, searched)
    credit = _earnings(store, unit, searched)
    if not credit:
        reason = "the result came after its seeds had gone to someone else"
        refusals.add(store, unit, "too_late", reason, False, now)
        return units.mark_judged(store, unit.id, 0, "too_late", reason, now)
    reason = "some of the seeds were already credited to someone else" if credit < searched else ""
    units.mark_judged(store, unit.id, credit, "credited", reason, now)
    volunteers.add_credit(store, unit.volunteer, unit.campaign, credit, 1, now)
    progress.note_unit(store, unit, credit, now)
    if unit.purpose != AUDIT and credit == searched:
        progress.note_lengths(store, unit, credit, filter(None, verdict.found.values()))
    if unit.purpose != AUDIT and (seeds := trust.pick_audit(store, unit, searched, chance, now)):
        audits.add(store, unit.id, seeds, (unit.start + offset for offset in verdict.found), now)
    return None


def judge(
    store: Store, settings: Settings, unit_id: str, verdict: Verdict, chance: Random, now: float
) -> Receipt:
    """A second verdict on the same unit changes nothing."""
    unit = units.get(store, unit_id)
    if unit.state == "returned":
        _decide(store, settings, unit, verdict, chance, now)
        leases.release(store, unit_id)
    return leases.receipt_for(units.get(store, unit_id))
