"""What a loop campaign keeps: its archive, the cycles on their way into it, and its seeds' parents.

A row of `parents` serves the seeds from the row before up to its own `stop`, and the latest serves all
the rest. A row goes once no unit needs it, so seeds that are leased again may have newer parents.
"""

import json
import zlib
from typing import Any, NamedTuple

from beggar_coordinator.store import campaigns
from beggar_coordinator.store.database import Store

_OFFERS_KEPT = 100  # results; a larger fleet offers more than the archive has time to weigh


class Generation(NamedTuple):
    stop: int
    seeds_per_mutant: int
    positions: tuple[str, ...]


class Renewal(NamedTuple):
    """A campaign's latest choice of parents."""

    time: float
    seconds: float  # that it took
    frontier: int  # the campaign's, at the time


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), level=1)


def unpack(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))


def parents_at(store: Store, campaign: int, offset: int) -> Generation | None:
    """None until the campaign's first have been chosen."""
    sql = """SELECT stop, seeds_per_mutant, positions FROM parents
        WHERE campaign = ? AND stop > ? ORDER BY stop LIMIT 1"""
    row = store.run(sql, campaign, offset).fetchone()
    return Generation(row[0], row[1], tuple(unpack(row[2]))) if row else None


def offer(store: Store, campaign: int, cycles: bytes) -> None:
    store.run("INSERT INTO offers (campaign, cycles) VALUES (?, ?)", campaign, cycles)
    oldest = "SELECT number FROM offers WHERE campaign = ? ORDER BY number DESC LIMIT -1 OFFSET ?"
    store.run(f"DELETE FROM offers WHERE number IN ({oldest})", campaign, _OFFERS_KEPT)


def has_offers(store: Store, campaign: int) -> bool:
    return bool(store.value("SELECT 1 FROM offers WHERE campaign = ?", campaign))


def offers(store: Store, campaign: int) -> dict[int, bytes]:
    """By rising number."""
    return dict(store.run("SELECT number, cycles FROM offers WHERE campaign = ? ORDER BY number", campaign))


def archive(store: Store, campaign: int) -> bytes:
    return bytes(store.value("SELECT members FROM archives WHERE campaign = ?", campaign) or pack([]))


def last_renewal(store: Store, campaign: int) -> Renewal | None:
    return store.row(Renewal, "SELECT time, seconds, frontier FROM archives WHERE campaign = ?", campaign)


def save_archive(
    store: Store, campaign: int, members: bytes, last_offer: int, seconds: float, now: float
) -> None:
    """It has taken in the offers up to this number."""
    sql = "INSERT OR REPLACE INTO archives SELECT id, ?, ?, frontier, ? FROM campaigns WHERE id = ?"
    store.run(sql, now, seconds, members, campaign)
    store.run("DELETE FROM offers WHERE campaign = ? AND number <= ?", campaign, last_offer)


def renew_parents(store: Store, campaign_id: int, seeds_per_mutant: int, positions: list[str]) -> None:
    """Give these to the seeds that have never been leased."""
    campaign = campaigns.get(store, campaign_id)
    if campaign.frontier == campaign.seeds:
        return
    latest = campaign.id, campaign.seeds
    # If a row stops at the frontier already, the latest was never used, and is replaced.
    sql = "UPDATE OR IGNORE parents SET stop = ? WHERE campaign = ? AND stop = ?"
    store.run(sql, campaign.frontier, *latest)
    store.run(
        "INSERT OR REPLACE INTO parents VALUES (?, ?, ?, ?)", *latest, seeds_per_mutant, pack(positions)
    )
    store.run(
        """DELETE FROM parents WHERE campaign = ?1 AND stop != ?2 AND stop NOT IN (
            SELECT (SELECT min(stop) FROM parents WHERE campaign = ?1 AND stop > units.start)
            FROM units WHERE campaign = ?1)""",
        *latest,
    )
