"""Step 4: turn a verdict into credit, once. The caller's transaction commits both together."""

from random import Random

from beggar.protocol.messages import Code, Receipt
from beggar.work.kind import Verdict
from beggar_coordinator.kinds.registry import kind_of_campaign
from beggar_coordinator.leasing import audit_turns, ending, paces
from beggar_coordinator.results import auditing, count_check, parts, penalties, receipts
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import (
    audits,
    campaigns,
    clock,
    earnings,
    progress,
    ranges,
    refusals,
    units,
    volunteers,
)
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import AUDIT, Lease, State


def _find_fault(
    store: Store, unit: Lease, verdict: Verdict, worth: float, now: float
) -> tuple[Code, str] | None:
    expected, found = unit.expected * verdict.searched / unit.count, len(verdict.found)
    shortfall, passes = count_check.check_count(
        volunteers.shortfall(store, unit.volunteer), expected, found, worth
    )
    volunteers.set_shortfall(store, unit.volunteer, shortfall)
    if not passes:
        counts = f"{found} where about {expected:.0f} were expected"
        return Code.TOO_FEW, f"this result and those before it have too few candidates: {counts}"
    if audit := audits.given_to(store, unit.id):
        seeds = range(unit.start, unit.start + verdict.searched)
        finds = {unit.start + offset: cards for offset, cards in verdict.found.items()}
        if lacking := auditing.compare(store, audit, seeds, finds, now):
            return Code.FAILED_AUDIT, auditing.describe_miss(store, audit, lacking)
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


def _decide(
    store: Store, settings: Settings, unit: Lease, verdict: Verdict, chance: Random, now: float
) -> None:
    campaign, searched = campaigns.get(store, unit.campaign), verdict.searched
    kind = kind_of_campaign(campaign)
    if verdict.fault:
        return penalties.penalise(store, unit, *verdict.fault, now)
    # They are true, whatever the result earns.
    kind.keep_finds(store, campaigns.keeper_of_games(store, campaign), unit.volunteer, verdict, now)
    leased, checked = unit, parts.as_searched(store, campaign, unit, verdict)
    if checked is None:
        return units.mark_judged(
            store, unit.id, 0, Code.HANDED_BACK, "too little was searched to be checked", now
        )
    if checked != leased:
        units.set_threshold(store, unit := checked)  # for its audit
    if fault := _find_fault(store, unit, verdict, leased.expected / unit.expected, now):
        return penalties.penalise(store, unit, *fault, now)

    paces.note_unit(store, settings, unit, searched)
    audit_turns.note_unit(store, unit, searched)
    credit = _earnings(store, unit, searched)
    if not credit:
        reason = "the result came after its seeds had gone to someone else"
        refusals.add(store, unit, Code.TOO_LATE, reason, False, now)
        return units.mark_judged(store, unit.id, 0, Code.TOO_LATE, reason, now)
    reason = "some of the seeds were already credited to someone else" if credit < searched else ""
    units.mark_judged(store, unit.id, credit, Code.CREDITED, reason, now)
    earnings.pay(store, unit, credit, verdict.games, now)
    progress.note_unit(store, unit, credit, now)
    if unit.purpose != AUDIT and credit == searched:
        kind.note_searched(store, unit, verdict)
    if unit.purpose != AUDIT and (seeds := auditing.pick_slice(store, unit, searched, chance, now)):
        audits.add(store, unit.id, seeds, (unit.start + offset for offset in verdict.found), now)
    return None


def judge(
    store: Store, settings: Settings, unit_id: str, verdict: Verdict, chance: Random, now: float
) -> Receipt:
    """A second verdict on the same unit changes nothing."""
    unit = units.get(store, unit_id)
    if unit.state == State.RETURNED:
        clock.follow(store, now)
        _decide(store, settings, unit, verdict, chance, now)
        ending.release(store, unit_id)
    return receipts.receipt_for(units.get(store, unit_id))
