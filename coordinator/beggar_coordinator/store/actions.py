"""The log of what operators did. It holds ids and never names, so that forgetting need not rewrite it."""

from typing import Any

from beggar_coordinator.store.database import Store


def add(store: Store, time: float, operator: str, action: str, subject: str, detail: str) -> None:
    store.run("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?)", time, operator, action, subject, detail)


def latest(store: Store, limit: int, subject: str | None = None) -> list[dict[str, Any]]:
    sql = """SELECT time, operator, action, subject, detail FROM actions
        WHERE ?1 IS NULL OR subject = ?1 ORDER BY number DESC LIMIT ?2"""
    return store.rows(dict, sql, subject, limit)
