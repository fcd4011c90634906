"""The log of what operators did. It holds ids and never names, so that forgetting need not rewrite it."""

from dataclasses import dataclass

from beggar_coordinator.store.database import Store


@dataclass(frozen=True)
class Action:
    time: float
    operator: str
    action: str
    subject: str = ""
    detail: str = ""


def add(store: Store, action: Action) -> None:
    values = action.time, action.operator, action.action, action.subject, action.detail
    store.run("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?)", *values)


def latest(store: Store, limit: int, subject: str | None = None) -> list[Action]:
    sql = """SELECT time, operator, action, subject, detail FROM actions
        WHERE ?1 IS NULL OR subject = ?1 ORDER BY number DESC LIMIT ?2"""
    return store.rows(Action, sql, subject, limit)
