"""Volunteers, their machines and their credit.

Credit is kept by campaign and added up in Python: one campaign's fits SQLite's integers, and a sum may not.
"""

from math import inf

from beggar.protocol.keys import fingerprint
from beggar.protocol.messages import Hello
from beggar_coordinator.store import profiles, tallies, teams
from beggar_coordinator.store.database import Store


def knows(store: Store, hello: Hello) -> bool:
    """Whether this hello would add neither a volunteer nor a machine."""
    if hello.visiting:
        return bool(store.value("SELECT 1 FROM volunteers WHERE id = ?", fingerprint(hello.volunteer)))
    sql = "SELECT 1 FROM machines WHERE volunteer = ? AND token = ?"
    return bool(store.value(sql, fingerprint(hello.volunteer), hello.machine))


def register(store: Store, hello: Hello, now: float) -> int | None:
    """Return the machine's id, or None for a visit."""
    volunteer = fingerprint(hello.volunteer)
    is_new = store.run(
        """INSERT OR IGNORE INTO volunteers (id, key, name, team, created, number)
        VALUES (?, ?, ?, '', ?, (SELECT coalesce(max(number), 0) + 1 FROM volunteers))""",
        *(volunteer, hello.volunteer, hello.name, now),
    ).rowcount
    if hello.forget:
        profiles.forget(store, volunteer, now)
    else:
        if "name" in hello.changed:
            profiles.set_name(store, volunteer, hello.name)
        if is_new or "team" in hello.changed:
            teams.join(store, volunteer, hello.team, now)
    if hello.visiting:
        return None
    store.run(
        """INSERT INTO machines (volunteer, token, client, last_hello) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT (volunteer, token) DO UPDATE SET client = ?3, last_hello = ?4""",
        *(volunteer, hello.machine, hello.client, now),
    )
    return int(
        store.value("SELECT id FROM machines WHERE volunteer = ? AND token = ?", volunteer, hello.machine)
    )


def count(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM volunteers"))


def machine_token(store: Store, machine: int) -> bytes:
    return bytes(store.value("SELECT token FROM machines WHERE id = ?", machine))


def note_result(store: Store, machine: int, now: float) -> float:
    """Return when the machine's previous result came."""
    before = float(store.value("SELECT last_result FROM machines WHERE id = ?", machine))
    store.run("UPDATE machines SET last_result = ? WHERE id = ?", now, machine)
    return before


def pace(store: Store, machine: int, campaign: int) -> tuple[float, float, int] | None:
    sql = "SELECT deals, seconds, largest FROM paces WHERE machine = ? AND campaign = ?"
    row: tuple[float, float, int] | None = store.run(sql, machine, campaign).fetchone()
    return row


def set_pace(store: Store, machine: int, campaign: int, deals: float, seconds: float, largest: int) -> None:
    store.run(
        """INSERT INTO paces (machine, campaign, deals, seconds, largest) VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET deals = ?3, seconds = ?4, largest = ?5""",
        *(machine, campaign, deals, seconds, largest),
    )


def audit_seconds(store: Store, machine: int, campaign: int) -> float:
    """The time that the machine owes to auditing others."""
    sql = "SELECT audit_seconds FROM paces WHERE machine = ? AND campaign = ?"
    return float(store.value(sql, machine, campaign) or 0)


def set_audit_seconds(store: Store, machine: int, campaign: int, seconds: float) -> None:
    store.run(
        "UPDATE paces SET audit_seconds = ? WHERE machine = ? AND campaign = ?", seconds, machine, campaign
    )


def shortfall(store: Store, volunteer: str) -> float:
    return float(store.value("SELECT shortfall FROM volunteers WHERE id = ?", volunteer))


def set_shortfall(store: Store, volunteer: str, games: float) -> None:
    store.run("UPDATE volunteers SET shortfall = ? WHERE id = ?", games, volunteer)


def add_credit(
    store: Store,
    volunteer: str,
    campaign: int,
    deals: int,
    units: int,
    earned: float,
    team: int | None = None,
    now: float = inf,
) -> None:
    """It goes to their present team, unless another is given."""
    tallies.add(store, volunteer, team, deals, earned, now)
    sql = "UPDATE campaigns SET searched = searched + ?, units = units + ? WHERE id = ?"
    store.run(sql, deals, units, campaign)
    store.run(
        """INSERT INTO credits (volunteer, campaign, deals, units) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT (volunteer, campaign) DO UPDATE SET deals = deals + ?3, units = units + ?4""",
        *(volunteer, campaign, deals, units),
    )


def _totals(rows: list[tuple[int, int]]) -> tuple[int, int]:
    return sum(deals for deals, _ in rows), sum(units for _, units in rows)


def credit(store: Store, volunteer: str) -> tuple[int, int]:
    """Deals and units."""
    return _totals(store.run("SELECT deals, units FROM credits WHERE volunteer = ?", volunteer).fetchall())


def all_credit(store: Store) -> tuple[int, int]:
    return _totals(store.run("SELECT searched, units FROM campaigns").fetchall())


def name(store: Store, volunteer: str) -> str:
    return str(store.value("SELECT name FROM volunteers WHERE id = ?", volunteer))


def team(store: Store, volunteer: str) -> str:
    return str(store.value("SELECT team FROM volunteers WHERE id = ?", volunteer))
