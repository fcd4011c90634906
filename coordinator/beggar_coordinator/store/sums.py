"""Adding to the `credit` column of a table, exactly and in one statement.

The column has no type. It holds an integer, or decimal text once the sum has passed 64 bits, where SQLite's
own addition would round it.
"""

from beggar_coordinator.store.database import Store


def storable(credit: int) -> int | str:
    return credit if abs(credit) < 2**63 else str(credit)


def _where(key: dict[str, object]) -> str:
    return " AND ".join(f"{column} = ?{number}" for number, column in enumerate(key, start=1))


def get(store: Store, table: str, **key: object) -> int | None:
    """None if there is no such row."""
    credit = store.value(f"SELECT credit FROM {table} WHERE {_where(key)}", *key.values())
    return None if credit is None else int(credit)


def add_if_present(store: Store, table: str, deals: int, **key: object) -> bool:
    """Return whether there is such a row."""
    where, value = _where(key), f"?{len(key) + 1}"
    quick = (
        f"UPDATE {table} SET credit = credit + {value} WHERE {where} AND typeof(credit + {value}) = 'integer'"
    )
    if store.run(quick, *key.values(), storable(deals)).rowcount:
        return True
    if (credit := get(store, table, **key)) is not None:
        store.run(
            f"UPDATE {table} SET credit = {value} WHERE {where}", *key.values(), storable(credit + deals)
        )
    return credit is not None


def add(store: Store, table: str, deals: int, **key: object) -> int:
    """A row exists only while it has credit. Return the change in the number of rows."""
    if deals and not add_if_present(store, table, deals, **key):
        sql = f"INSERT INTO {table} ({', '.join(key)}, credit) VALUES ({'?, ' * len(key)}?)"
        return store.run(sql, *key.values(), storable(deals)).rowcount
    if deals < 0:
        return -store.run(f"DELETE FROM {table} WHERE {_where(key)} AND credit = 0", *key.values()).rowcount
    return 0
