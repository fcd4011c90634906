"""A simulated fleet. Leases, verdicts and credit are the real code; only the searching is drawn by chance."""

import heapq
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from beggar.game.tail import STANDARD_TAIL
from beggar.protocol.messages import Result, Wait
from beggar.work.kind import Verdict
from beggar_coordinator.leasing.greeting import Machine
from beggar_coordinator.results import auditing
from beggar_coordinator.store import audits, units
from support.project import Project


def honest(found, size):
    return found


def searching(share):
    return lambda found, size: {offset: cards for offset, cards in found.items() if offset < share * size}


def thinning(share):
    """Skipping seeds all through the range, where `searching` skips its end."""
    return lambda found, size: {
        offset: cards for offset, cards in found.items() if offset % 100 < 100 * share
    }


def hiding_the_longest(found, size):
    longest = max(found, key=found.get, default=None)
    return {offset: cards for offset, cards in found.items() if offset != longest}


@dataclass(eq=False)
class Member:
    machine: Machine
    speed: float
    reports: object = honest
    cheats_as_auditor: bool = True
    stops_at: float = 1  # of each unit
    receipts: list = field(default_factory=list)


class Fleet(Project):
    def __init__(self, *setups, seed=0, true_shares=None, **settings):
        """`true_shares` gives, by campaign, the share of deals that really reach a threshold."""
        super().__init__(*setups, seed=seed, **settings)
        self.random, self.true_shares = np.random.default_rng(seed), true_shares or {1: STANDARD_TAIL.share}
        self.own_deals = 0
        self.own_candidates = 0  # those that its audits met
        self._audited_until = self.now
        self._truth = {}  # by unit, while it has an audit open: cards by offset in the campaign
        self._due, self._order = [], count()

    def add(self, speed=2e7, reports=honest):
        member = Member(self.join(), speed, reports)
        self._start(member)
        return member

    def remove(self, member):
        self._due = [entry for entry in self._due if entry[2] is not member]
        heapq.heapify(self._due)

    def _start(self, member):
        unit = self.lease(member.machine)
        seconds = unit.seconds if isinstance(unit, Wait) else unit.count / member.speed
        heapq.heappush(self._due, (self.now + seconds, next(self._order), member, unit))

    def _draw(self, share, size):
        return self.random.integers(0, size, self.random.binomial(size, share)).tolist()

    def _known(self, audit, start, stop):
        return {offset: cards for offset, cards in self._truth[audit.unit].items() if start <= offset < stop}

    def _search(self, lease):
        share = self.true_shares[lease.campaign]
        if audit := audits.given_to(self.store, lease.id):
            shorter = self._draw(max(0, share(lease.threshold) - share(audit.threshold)), lease.count)
            known = self._known(audit, lease.start, lease.start + lease.count)
            return dict.fromkeys(shorter, audit.threshold - 1) | {
                o - lease.start: c for o, c in known.items()
            }
        offsets = self._draw(share(lease.threshold), lease.count)
        cards = lease.threshold + self.random.geometric(1 / 205, len(offsets))
        return dict(zip(offsets, cards.tolist(), strict=True))

    def finish(self, member, unit):
        searched = unit.count if member.stops_at == 1 else round(member.stops_at * unit.count)
        lease = replace(
            units.get(self.store, unit.id), count=searched, threshold=unit.threshold_for(searched)
        )
        found = self._search(lease)
        result = Result(unit=unit.id, machine=unit.machine, start=unit.start, count=searched)
        reports = member.reports if lease.purpose == "search" or member.cheats_as_auditor else honest
        verdict = Verdict(searched, reports(found, searched))
        member.receipts.append(self.judge(member.machine, result, verdict))
        if self.store.value("SELECT 1 FROM audits WHERE unit = ?", unit.id):
            self._truth[unit.id] = {lease.start + offset: cards for offset, cards in found.items()}
        if len(self._truth) > 500:
            self._truth = {unit: self._truth[unit] for (unit,) in self.sql("SELECT unit FROM audits")}

    def do_own_audits(self):
        """As many as fit in the fifth of its time that a coordinator gives them."""
        while self._audited_until <= self.now:
            if not (own := auditing.next_own_audit(self.store, self.settings, self.chance, self.now)):
                self._audited_until = self.now
                return
            self._audited_until += 5 * auditing._OWN_AUDIT_SECONDS
            found = self._known(own.audit, own.seeds.start, own.seeds.stop)
            auditing.finish_own_audit(self.store, own, found, self.now)
            self.own_deals += len(own.seeds)
            self.own_candidates += len(found)

    def step(self):
        time, _, member, unit = heapq.heappop(self._due)
        self.now = max(self.now, time)
        if not isinstance(unit, Wait):
            self.finish(member, unit)
        self.do_own_audits()
        self._start(member)

    def run(self, member, more_units, until=lambda: False):
        goal = len(member.receipts) + more_units
        while len(member.receipts) < goal and not until():
            self.step()

    def faults(self, member):
        sql = "SELECT code FROM refusals WHERE volunteer = ? AND is_fault"
        return [code for (code,) in self.store.run(sql, member.machine.volunteer)]
