"""`status`, `actions`, `export`, `backup`, `restore` and `check`."""

import json
import re
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit

import click

from beggar.cli_support.options import json_option
from beggar.errors import BeggarError, InputError
from beggar.text import counted, harmless
from beggar_coordinator.commands.options import FILE, FOLDER, WEB_ADDRESS, home_option, log_action, open_store
from beggar_coordinator.commands.status_text import action_line, status_lines

_PROBLEMS_SHOWN = 50

_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|::1")


@click.command()
@home_option
@json_option
def status(home: Path, as_json: bool) -> None:
    """Show the key's fingerprint, the campaigns, the fleet, leases, the backlog, audits and refusals."""
    from beggar_coordinator.home import open_home
    from beggar_coordinator.reports.status import status as status_report

    key, store = open_home(home)
    with closing(store), store.transaction(writes=False):
        report = {"fingerprint": key.fingerprint} | status_report(store, time.time())
    click.echo(json.dumps(report) if as_json else "\n".join(status_lines(report)))


@click.command("actions")
@home_option
@click.option("--limit", type=click.IntRange(1, 2**31), default=50, show_default=True, help="How many.")
@json_option
def actions_(home: Path, limit: int, as_json: bool) -> None:
    """Show what operators have done, the latest first."""
    from beggar_coordinator.store import actions

    with open_store(home) as store:
        rows = actions.latest(store, limit)
    click.echo(json.dumps({"actions": rows}) if as_json else "\n".join(map(action_line, rows)) or "None yet.")


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@home_option
@click.option("--public-url", type=WEB_ADDRESS, help="The coordinator's.  [default: the one last served]")
def export(folder: Path, home: Path, public_url: str | None) -> None:
    """Write the public site to DIR, for any static host."""
    from beggar_coordinator.export.folder import replace
    from beggar_coordinator.export.snapshot import snapshot
    from beggar_coordinator.home import open_home
    from beggar_coordinator.store import project

    key, store = open_home(home)
    with closing(store), store.transaction(writes=False):
        files, served = snapshot(store, key, public_url, time.time()), project.public_url(store)
    replace(folder, files)
    if not public_url and (not served or _LOOPBACK.fullmatch(urlsplit(served).hostname or "")):
        address = f"{served} as the address to join" if served else "no address to join"
        click.echo(f"Warning: it gives {address}, so others cannot: set --public-url.", err=True)
    click.echo(f"Wrote {len(files)} files to {folder}, signed by {key.fingerprint}.")


@click.command()
@click.argument("file", metavar="FILE_OR_DIR", type=click.Path(path_type=Path))
@home_option
@click.option("--keep", type=click.IntRange(1), help="In a folder, how many to keep.  [default: all]")
def backup(file: Path, home: Path, keep: int | None) -> None:
    """Save the key, the database and the settings in one zip file. In a folder, it is named for the time."""
    from beggar_coordinator.admin.backup import back_up, back_up_into
    from beggar_coordinator.home import open_home

    if keep and not file.is_dir():
        raise InputError(f"--keep needs a folder for the backups, and there is none at {file}")
    _, store = open_home(home)
    with closing(store):
        if file.is_dir():
            file = back_up_into(store, home, file, keep, time.time())
        else:
            back_up(store, home, file)
        with store.transaction():
            log_action(store, "backup", detail=str(file.absolute()))
    click.echo(
        f"Wrote {file}, {file.stat().st_size / 1e6:,.2f} MB. It holds the signing key: keep it private."
    )


@click.command()
@click.argument("file", type=FILE)
@home_option
def restore(file: Path, home: Path) -> None:
    """Unpack a backup into a home that has no database. Move a damaged one away first."""
    from beggar_coordinator.admin import backup
    from beggar_coordinator.home import open_home
    from beggar_coordinator.store import project

    backup.restore(file, home)
    key, store = open_home(home)
    with closing(store), store.transaction():
        project.set_pulse(store, None, time.time())
        log_action(store, "restore", detail=str(file.absolute()))
    click.echo(f"Restored {home}, with the key {key.fingerprint}. Serve it at its old address.")


@click.command()
@home_option
@json_option
def check(home: Path, as_json: bool) -> None:
    """Prove that ranges have no gap or overlap, credit adds up, and every stored game replays."""
    from beggar_coordinator.admin.integrity import check

    with open_store(home) as store:
        findings = check(store)
    if as_json:
        click.echo(json.dumps({"ok": not findings.problems} | asdict(findings)))
    elif findings.problems:
        click.echo("\n".join(map(harmless, findings.problems[:_PROBLEMS_SHOWN])))
    else:
        click.echo(f"The ranges of {counted(findings.campaigns, 'campaign')} have no gap or overlap.")
        click.echo(f"Credit adds up.\n{counted(findings.games, 'stored game')} replayed as stored.")
    if findings.problems:
        rest = "; --json lists them all" if len(findings.problems) > _PROBLEMS_SHOWN and not as_json else ""
        raise BeggarError(f"the check found {counted(len(findings.problems), 'problem')}{rest}")
