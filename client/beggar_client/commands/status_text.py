"""`beggar status`, in words."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from beggar.text import counted, public_name, short_number, short_time
from beggar_client.volunteer import statements

Report = dict[str, Any]
_FRESH_SECONDS = 120
_WORKERS_SHOWN = 8


def _ago(moment: float) -> str:
    return f"{short_time(max(0.0, time.time() - moment))} ago"


def _state(report: Report) -> str:
    if not report["running"]:
        return "not running"
    if not report["connection"]:
        return "running, but it does not answer"
    if report["paused"]:
        return f"paused: {report['paused']}"
    return f"running, at {short_number(report['deals_per_second'])} {report['counts']} a second"


def _machine(machine: Report) -> str:
    result = f"last result {_ago(machine['last_result'])}" if machine["last_result"] else "no result yet"
    return (
        f"{machine['machine'][:8]}  {machine['client']}, {result}{' (this one)' if machine['this'] else ''}"
    )


def _workers(workers: list[Report], counts: str) -> Iterator[str]:
    """The slowest come first, as they are the ones to look into."""
    for worker in sorted(workers, key=lambda worker: worker["speed"])[:_WORKERS_SHOWN]:
        hardware = " and ".join([counted(worker["cores"], "core"), *worker["gpus"]])
        yield f"{worker['address']}  {hardware}, {short_number(worker['speed'])} {counts} a second"
    if len(workers) > _WORKERS_SHOWN:
        yield f"and {len(workers) - _WORKERS_SHOWN:,} faster"


def _rows(report: Report) -> Iterator[tuple[str, str]]:
    several = report["clients"] > 1
    yield "Clients" if several else "Client", f"{report['clients']:,}, " * several + _state(report)
    for number, line in enumerate(_workers(report["workers"], report["counts"])):
        yield "" if number else "Workers", line
    if report["solo"]:
        yield "Project", "your own, from `beggar solo`"
    else:
        yield "Project", f"{report['project_name']}  {report['project'] or 'none joined'}".lstrip()
    for number, command in enumerate(report["invitations"]):
        yield "" if number else "To join", command
    if report["connection"]:
        yield "Network", report["connection"].partition(" to http")[0]
    if not report["heard"]:
        return
    yield "Volunteer", public_name(report["name"], report["volunteer"])
    age = f" ({_ago(report['heard'])})" if time.time() - report["heard"] > _FRESH_SECONDS else ""
    rank = f"rank {report['rank']:,} of {report['volunteers']:,}"
    yield "Credit", f"{short_number(int(report['credit']))}, {rank}{age}"
    if report["best_cards"]:
        yield (
            "Best game",
            f"{report['best_cards']:,} cards  {(report['best'] or {}).get('deal', '')}".rstrip(),
        )
    for number, machine in enumerate(report["machines"]):
        yield "" if number else "Machines", _machine(machine)
    if report["running"] or not report["solo"]:
        yield "Your page", report["page"]


def status_lines(report: Report) -> Iterator[str]:
    yield from (f"{label:<11}{text}" for label, text in _rows(report))
    yield from (statements.advice(Path(path)) for path in report["statements"])
    if report["upgrade"]:
        yield report["upgrade"]
