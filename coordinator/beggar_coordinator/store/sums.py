"""Adding to the `credit` column of a table, exactly and in one statement.

The column has no type. It holds an integer, or decimal text once the sum has passed 64 bits, where SQLite's
own addition would round it.
"""

from functools import cache
from typing import NamedTuple

from beggar_coordinator.store.database import Store


def _storable(credit: int) -> int | str:
    return credit if abs(credit) < 2**63 else str(credit)


class _Statements(NamedTuple):
    """Each takes the key's values, and then any credit."""

    select: str
    add_within_64_bits: str
    update: str
    insert: str
    delete_if_empty: str


@cache
def _sql(table: str, *key: str) -> _Statements:
    where = " AND ".join(f"{column} = ?{number}" for number, column in enumerate(key, start=1))
    value = f"?{len(key) + 1}"
    total = f"credit + {value}"
    return _Statements(
        f"SELECT credit FROM {table} WHERE {where}",
        f"UPDATE {table} SET credit = {total} WHERE {where} AND typeof({total}) = 'integer'",
        f"UPDATE {table} SET credit = {value} WHERE {where}",
        f"INSERT INTO {table} ({', '.join(key)}, credit) VALUES ({'?, ' * len(key)}?)",
        f"DELETE FROM {table} WHERE {where} AND credit = 0",
    )


def get(store: Store, table: str, **key: object) -> int | None:
    """None if there is no such row."""
    credit = store.value(_sql(table, *key).select, *key.values())
    return None if credit is None else int(credit)


def add_if_present(store: Store, table: str, deals: int, **key: object) -> bool:
    """Return whether there is such a row."""
    sql = _sql(table, *key)
    if store.run(sql.add_within_64_bits, *key.values(), _storable(deals)).rowcount:
        return True
    if (credit := get(store, table, **key)) is not None:
        store.run(sql.update, *key.values(), _storable(credit + deals))
    return credit is not None


def add(store: Store, table: str, deals: int, **key: object) -> int:
    """A row exists only while it has credit. Return the change in the number of rows."""
    if deals and not add_if_present(store, table, deals, **key):
        return store.run(_sql(table, *key).insert, *key.values(), _storable(deals)).rowcount
    if deals < 0:
        return -store.run(_sql(table, *key).delete_if_empty, *key.values()).rowcount
    return 0
