"""The disk that a million units take, and leasing and `status` after them.

With --beside, the home has that commit's schema, and this one migrates it.
"""

import argparse
import sqlite3
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median

import history
import versions
from beggar_coordinator.admin.integrity import check
from beggar_coordinator.home import DATABASE_FILE, open_home
from beggar_coordinator.leasing import issuing
from beggar_coordinator.reports import status
from beggar_coordinator.settings import DAY, Settings
from real_unit import COUNT

PEOPLE, FEW, ROUNDS = 10_000, 1000, 300
_THEN = (time.time() // DAY - 10) * DAY  # a midnight, so that all the units are judged on one day
_CREDIT_EVERYONE = """
import history, pathlib
history.make_home(pathlib.Path({home!r}), {people}, 0)
_, store = history.open_home(pathlib.Path({home!r}))
with store.transaction():
    for (volunteer,) in store.run("SELECT id FROM volunteers").fetchall():
        history.volunteers.add_credit(store, volunteer, 1, {units} * {size}, {units}, {then})
store.close()
"""
_ROUND_OF_UNITS = """INSERT INTO units (id, campaign, volunteer, machine, purpose, start, count, threshold,
    expected, issued, expires, state, judged, credit, code, reason)
    SELECT lower(hex(randomblob(8))), 1, volunteer, id, 'search',
    (:round * (SELECT count(*) FROM machines) + id - 1) * :size, :size, 3200, 999.9, :then, :then + 259200,
    'judged', :then + abs(random() % 1e5) / 1e3, :size, 'credited', '' FROM machines"""
_AS_RETURNED = """UPDATE units SET returned = judged,
    team = (SELECT team_number FROM volunteers WHERE id = volunteer)"""


def _size(home: Path) -> str:
    return f"{(home / DATABASE_FILE).stat().st_size / 1e6:.1f} MB"


def _add_units(home: Path, rounds: int, is_older: bool) -> None:
    """Every machine returns a unit in each round. The store's own functions would take ten minutes."""
    with closing(sqlite3.connect(home / DATABASE_FILE)) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        for number in range(rounds):
            database.execute(_ROUND_OF_UNITS, {"round": number, "size": COUNT, "then": _THEN + 100 * number})
        if not is_older:
            database.execute(_AS_RETURNED)
        database.execute("INSERT INTO ranges SELECT 1, start, start + count, 'credited', id FROM units")
        database.execute("UPDATE campaigns SET frontier = searched, covered = searched")


def migrate(home: Path) -> None:
    began = time.perf_counter()
    open_home(home)[1].close()
    print(f"  Migrated: {_size(home)}, in {time.perf_counter() - began:.0f} s", flush=True)


def make(home: Path, count: int, older: versions.Version | None) -> None:
    writer = older or versions.CURRENT
    people = min(count, PEOPLE)
    writer.run(
        _CREDIT_EVERYONE.format(home=str(home), people=people, units=count // people, size=COUNT, then=_THEN)
    )
    _add_units(home, count // people, bool(older))
    print(f"{count:,} units, as {writer.name} first keeps them: {_size(home)}", flush=True)
    if older:
        migrate(home)
    else:
        history.pack(home)
        print(f"  Packed: {_size(home)}")
    versions.CURRENT.check(home)
    began = time.perf_counter()
    history.settle(home)
    print(f"  Settled: {_size(home)}, at {count / (time.perf_counter() - began):,.0f} a second")


def compare(few: Path, many: Path) -> None:
    """The two take turns, so that a busy moment slows both."""
    stores = [open_home(home)[1] for home in (few, many)]
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    for number in range(ROUNDS):
        for which, store in enumerate(stores):
            with store.transaction():
                machine = history.join(store, number, time.time())
            began = time.perf_counter()
            with store.transaction():
                issuing.lease(store, Settings(), machine, time.time())
            leased = time.perf_counter()
            with store.transaction(writes=False):
                status.status(store, time.time())
            seconds["lease", which].append(leased - began)
            seconds["status", which].append(time.perf_counter() - leased)
    for task in ("lease", "status"):
        short, long = (1000 * median(seconds[task, which]) for which in (0, 1))
        print(f"{task}: {long:.2f} ms against {short:.2f} ms, or {long / short:.2f} times")
    print("Problems found by check:", check(stores[1]).problems or "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=1_000_000)
    versions.add_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few"), Path(folder, "many")
        make(few, FEW, options.beside)
        make(many, options.units, options.beside)
        compare(few, many)


if __name__ == "__main__":
    main()
