"""Proof that the ranges have no gap or overlap and that credit adds up. Each function yields what is wrong.

Sums are by campaign in SQL and across campaigns in Python, as only one campaign's fit SQLite's integers.
"""

from collections import Counter
from collections.abc import Iterator

from beggar_coordinator.store import packing, settlement
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

_STRAYS = {
    "unit {} was paid {:,} deals for {:,} seeds": """
        SELECT id, credit * (purpose = 'search') AS paid, (SELECT coalesce(sum(stop - start), 0) FROM ranges
        WHERE unit = id AND state = 'credited') AS seeds FROM units WHERE paid != seeds""",
    "unit {} has seeds outside its own range": """
        SELECT id FROM ranges JOIN units ON id = unit WHERE ranges.campaign != units.campaign
        OR ranges.start < units.start OR stop > units.start + count""",
    "packed unit {} was paid for seeds that are not its alone": """
        SELECT printf('%016x', id)
        FROM (SELECT *, lag(start + credit, 1, 0) OVER (PARTITION BY campaign ORDER BY start) AS before
            FROM packed_units WHERE start IS NOT NULL) AS packed
        WHERE start < before OR NOT coalesce((
            SELECT state = 'credited' AND unit IS NULL AND stop >= packed.start + credit FROM ranges
            WHERE campaign = packed.campaign AND start <= packed.start ORDER BY start DESC LIMIT 1), 0)""",
    "campaign {} has seeds from offset {:,} that are leased to no live unit": """
        SELECT ranges.campaign, ranges.start FROM ranges LEFT JOIN units ON id = unit
        WHERE ranges.state = 'leased' AND coalesce(units.state, '') NOT IN ('leased', 'returned')""",
    "unit {} is {}, which does not agree with the inbox": """
        SELECT id, state FROM units WHERE (state = 'returned') != (id IN (SELECT unit FROM inbox))""",
    "volunteer {} has {:,} deals in {:,} units of campaign {}, but earned {:,} in {:,}": """
        SELECT volunteer, sum(deals), sum(units), campaign, sum(earned), sum(earning) FROM (
            SELECT volunteer, campaign, deals, units, settled_deals AS earned, settled_units AS earning
            FROM credits UNION ALL SELECT volunteer, campaign, 0, 0, credit, 1 FROM units WHERE credit > 0
            UNION ALL SELECT volunteer, campaign, 0, 0, credit, 1
            FROM packed_units JOIN machines ON machines.id = machine)
        GROUP BY volunteer, campaign HAVING sum(deals) != sum(earned) OR sum(units) != sum(earning)""",
}


def damage(store: Store) -> Iterator[str]:
    for (line,) in store.run("PRAGMA integrity_check"):
        if line != "ok":
            yield f"the database is damaged: {' '.join(line.split())}"
    for table, _, parent, _ in store.run("PRAGMA foreign_key_check"):
        yield f"a row of {table} names a missing row of {parent}"


def strays(store: Store) -> Iterator[str]:
    for problem, sql in _STRAYS.items():
        for row in store.run(sql):
            yield problem.format(*row)


def ranges(store: Store, campaign: Campaign) -> Iterator[str]:
    name, reached = f"campaign {campaign.id}", 0
    credited = settled = 0
    sql = "SELECT start, stop, state, unit FROM ranges WHERE campaign = ? ORDER BY start"
    for start, stop, state, unit in store.run(sql, campaign.id):
        if start != reached:
            fault, (first, last) = "a gap" if start > reached else "an overlap", sorted((start, reached))
            yield f"{name} has {fault} from offset {first:,} to {last:,}"
        reached = max(reached, stop)
        credited += (stop - start) * (state == "credited")
        settled += (stop - start) * (state == "credited" and unit is None)
    if reached != campaign.frontier:
        yield f"{name} has ranges up to offset {reached:,}, but has leased up to {campaign.frontier:,}"
    if credited != campaign.covered:
        yield f"{name} counts {campaign.covered:,} seeds as covered, but its ranges hold {credited:,}"
    totals = settlement.totals(store, campaign.id)
    settled -= packing.seeds(store, campaign.id)
    if settled != (paid := totals.deals - totals.audit_deals):
        yield f"{name} has {settled:,} settled seeds, but its daily totals paid for {paid:,}"


def campaign_credit(store: Store, campaign: Campaign) -> Iterator[str]:
    columns = "deals", "units", "settled_deals", "settled_units"
    sums = ", ".join(f"coalesce(sum({column}), 0)" for column in columns)
    theirs = store.run(f"SELECT {sums} FROM credits WHERE campaign = ?", campaign.id).fetchone()
    settled = settlement.totals(store, campaign.id)
    ours = campaign.searched, campaign.units, settled.deals, settled.units
    for column, counted, held in zip(columns, ours, theirs, strict=True):
        if counted != held:
            what = column.replace("_", " ")
            yield f"campaign {campaign.id} counts {counted:,} {what}, but its volunteers have {held:,}"


def totals(store: Store) -> Iterator[str]:
    earned: Counter[str] = Counter()
    for volunteer, deals in store.run("SELECT volunteer, deals FROM credits"):
        earned[volunteer] += deals
    for volunteer, credit in store.run("SELECT id, credit FROM volunteers"):
        if int(credit) != earned[volunteer]:
            yield f"volunteer {volunteer} is shown with {int(credit):,} deals, but has {earned[volunteer]:,}"
