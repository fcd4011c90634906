"""`news add`, `list` and `remove`."""

import json
import time
from dataclasses import asdict
from pathlib import Path

import click

from beggar.cli_support.options import Words, json_option
from beggar.errors import InputError
from beggar_coordinator.commands.options import home_option, log_action, open_store
from beggar_coordinator.commands.status_text import news_text


@click.group("news")
def news_() -> None:
    """Announce things on the page, in the feed and on volunteers' screens."""


@news_.command()
@click.argument("title", type=Words(200))
@click.option(
    "--body", type=Words(4000, has_lines=True), default="", help="Plain text, in lines if you like."
)
@home_option
@json_option
def add(title: str, body: str, home: Path, as_json: bool) -> None:
    """Publish an item. A running coordinator shows it at once."""
    from beggar_coordinator.store import news

    if not title:
        raise InputError("the TITLE is empty")
    with open_store(home, writes=True) as store:
        item = news.add(store, title, body, time.time())
        log_action(store, "news add", item.id)
    click.echo(json.dumps(asdict(item)) if as_json else news_text(asdict(item)))


@news_.command("list")
@home_option
@json_option
def list_(home: Path, as_json: bool) -> None:
    """Show every item with its number, the latest first."""
    from beggar_coordinator.store import news

    with open_store(home) as store:
        items = [asdict(item) for item in news.latest(store)]
    click.echo(json.dumps({"news": items}) if as_json else "\n".join(map(news_text, items)) or "None yet.")


@news_.command()
@click.argument("number", type=click.IntRange(1, 2**31))
@home_option
@json_option
def remove(number: int, home: Path, as_json: bool) -> None:
    """Take an item down, by the NUMBER that `news list` gives."""
    from beggar_coordinator.store import news

    with open_store(home, writes=True) as store:
        item = news.remove(store, number)
        log_action(store, "news remove", number)
    click.echo(json.dumps(asdict(item)) if as_json else f"Removed item {number}: {item.title}")
