"""What the progress page is drawn from. None of it grows with the number of units."""

import json
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

_BUCKET = 50  # cards
_ACTIVE_MINUTES = 60


def note_unit(store: Store, unit: Lease, deals: int, now: float) -> None:
    minute = int(now // 60)
    store.run("DELETE FROM activity WHERE minute <= ?", minute - _ACTIVE_MINUTES)
    store.run(
        "INSERT INTO activity VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET deals = deals + excluded.deals",
        *(minute, unit.campaign, deals, unit.issued),
    )


def speed(store: Store, campaign: int, now: float) -> float:
    """Deals credited a second over the last hour, or since work began if that is later."""
    sql = "SELECT total(deals), min(since) FROM activity WHERE campaign = ? AND ? - minute BETWEEN -1 AND ?"
    deals, since = store.run(sql, campaign, int(now // 60), _ACTIVE_MINUTES - 1).fetchone()
    return float(deals / min(max(now - since, 1), 60 * _ACTIVE_MINUTES)) if deals else 0.0


def _count_by_bucket(rising: list[int], first: int) -> dict[int, int]:
    counts, start = {}, bisect_left(rising, first)
    while start < len(rising):
        bucket = rising[start] - rising[start] % _BUCKET
        stop = bisect_left(rising, bucket + _BUCKET, start)
        counts[bucket], start = stop - start, stop
    return counts


def note_lengths(store: Store, unit: Lease, deals: int, lengths: Iterable[int]) -> None:
    """A unit sees only the buckets above its threshold, so its deals are counted at the first of those."""
    first = -(-unit.threshold // _BUCKET) * _BUCKET
    games = {first: 0} | _count_by_bucket(sorted(lengths), first)
    store.run(
        """INSERT INTO histogram SELECT ?, key, value, ? * (CAST(key AS INTEGER) = ?)
        FROM json_each(?) WHERE true
        ON CONFLICT DO UPDATE SET games = games + excluded.games, deals = deals + excluded.deals""",
        *(unit.campaign, deals, first, json.dumps(games)),
    )


def tail(store: Store, campaign: int) -> list[tuple[int, float]]:
    """Lengths, each with the share of deals that were found to last at least so long."""
    rows = store.run(
        "SELECT cards, games, deals FROM histogram WHERE campaign = ? ORDER BY cards", campaign
    ).fetchall()
    shares = [
        games / seen for (_, games, _), seen in zip(rows, accumulate(row[2] for row in rows), strict=True)
    ]
    at_least = reversed(list(accumulate(reversed(shares))))
    return [(row[0], share) for row, share in zip(rows, at_least, strict=True) if share]


def note_best(store: Store, campaign: int, volunteer: str) -> bool:
    """Mark a milestone if this volunteer's best is now the campaign's, and return whether it is."""
    marked = store.run(
        """INSERT INTO milestones SELECT campaign, cards, found, deal, volunteer FROM personal_bests
        WHERE campaign = ?1 AND volunteer = ?2
        AND cards > (SELECT coalesce(max(cards), 0) FROM milestones WHERE campaign = ?1)""",
        *(campaign, volunteer),
    )
    return bool(marked.rowcount)


def milestones(store: Store, campaign: int) -> list[dict[str, Any]]:
    """The games that were the campaign's longest when they were found."""
    sql = """SELECT found, cards, deal, volunteer, coalesce(name, '') AS name
        FROM milestones LEFT JOIN volunteers ON volunteers.id = volunteer WHERE campaign = ? ORDER BY cards"""
    return store.rows(dict, sql, campaign)
