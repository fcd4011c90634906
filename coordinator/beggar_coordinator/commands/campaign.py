"""`campaign add`, `list`, `pause`, `resume`, `weight` and `retire`."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli_support.options import Command, Finite, json_option, setup_options
from beggar.game.records import solution_of
from beggar.game.rules import Setup
from beggar_coordinator.commands.options import home_option, log_action, open_store
from beggar_coordinator.commands.status_text import campaign_lines

if TYPE_CHECKING:
    from beggar_coordinator.store.database import Store

_CAMPAIGN = click.IntRange(1, 2**31)
_WEIGHT = Finite(0.001, 1e6)


@click.group()
def campaign() -> None:
    """Add, list and steer campaigns. A running coordinator follows at once."""


def _show_campaigns(store: "Store", as_json: bool, only: int | None = None) -> str:
    from beggar_coordinator.reports import figures, status

    shown = [
        status.campaign_report(store, each)
        for each in figures.of_campaigns(store, time.time())
        if only in (None, each.campaign.id)
    ]
    if as_json:
        return json.dumps(shown[0] if only else {"campaigns": shown})
    return "\n".join(line for report in shown for line in campaign_lines(report))


@campaign.command()
@home_option
@click.option(
    "--kind",
    type=click.Choice(("random", "loops"), case_sensitive=False),
    default="random",
    show_default=True,
    help="Search random deals for long games, or build endless ones.",
)
@setup_options
@click.option("--weight", type=_WEIGHT, default=1, show_default=True, help="Its share of the time.")
@json_option
def add(home: Path, kind: str, setup: Setup, weight: float, as_json: bool) -> None:
    """Start a campaign of another kind, rule set or deck, or bring back a retired one."""
    from beggar_coordinator.kinds import registry

    with open_store(home, writes=True) as store:
        added = registry.open_campaign(store, setup, weight, time.time(), kind)
        log_action(store, "campaign add", added.id, f"{registry.title(added)}, weight {weight:g}")
        text = _show_campaigns(store, as_json, added.id)
    click.echo(text)
    if solution := solution_of(setup):
        click.echo(f"{solution} This campaign can find nothing new.", err=True)


@campaign.command("list")
@home_option
@json_option
def list_(home: Path, as_json: bool) -> None:
    """Show each campaign's progress, longest game and loops."""
    with open_store(home) as store:
        click.echo(_show_campaigns(store, as_json))


def _change(home: Path, number: int, as_json: bool, action: str, detail: str = "", **columns: float) -> None:
    from beggar_coordinator.store import campaigns

    with open_store(home, writes=True) as store:
        text = _show_campaigns(store, as_json, campaigns.change(store, number, **columns).id)
        log_action(store, f"campaign {action}", number, detail)
    click.echo(text)


def _about_one(command: Command) -> Command:
    return click.argument("number", type=_CAMPAIGN)(home_option(json_option(command)))


@campaign.command()
@_about_one
def pause(number: int, home: Path, as_json: bool) -> None:
    """Lease no more of a campaign. Units already out are still credited."""
    _change(home, number, as_json, "pause", paused=True)


@campaign.command()
@_about_one
def resume(number: int, home: Path, as_json: bool) -> None:
    """Lease a paused campaign again."""
    _change(home, number, as_json, "resume", paused=False)


@campaign.command("weight")
@_about_one
@click.argument("weight", type=_WEIGHT)
def weight_(number: int, weight: float, home: Path, as_json: bool) -> None:
    """Change a campaign's share of the volunteers' time."""
    _change(home, number, as_json, "weight", f"{weight:g}", weight=weight)


@campaign.command()
@_about_one
def retire(number: int, home: Path, as_json: bool) -> None:
    """End a campaign. Its games and credit stay, and units already out are still credited."""
    _change(home, number, as_json, "retire", paused=True, retired=True)
