"""`beggar submit` and `verify`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from beggar.cli_support.logs import log_to_stderr
from beggar.cli_support.options import json_option
from beggar.errors import BeggarError, InputError
from beggar.game.cards import Deal, write_deal
from beggar.game.notation import NO_HINTS, parse_deck
from beggar.game.rules import CLASSIC, RULE_SETS, Setup
from beggar.protocol.submitting import read_submission
from beggar.text import MAX_NAME, counted, harmless, public_name
from beggar_client.commands.deal_input import Deals, deal_command, deal_options
from beggar_client.commands.options import default_home, open_settings
from beggar_client.network.address import Address
from beggar_client.volunteer import statements

_TRIES = 100  # for one deal, while the coordinator asks it to wait
_WHOSE_KEY = " Check that this is the project's key."


def _listing_text(game: dict[str, Any]) -> str:
    length = "a loop" if game["status"] == "loop" else counted(game["cards"], "card")
    if not (row := game["listing"]):
        return f"{game['deal']}: {length}, which is too short for the scoreboard."
    if row["volunteer"]:
        finder = f"found here by {public_name(row['name'], row['volunteer'])}"
    else:
        finder = f"submitted by {row['name']} (unverified)" if row["name"] else "submitted with no name"
    whose = "published" if game["players"] == 2 else "running into a game published"
    published = f"{whose} by {game['published']} and " if game["published"] else ""
    relative = "" if row["deal"] == game["deal"] else f" as {row['deal']}"
    listed = f"Its family is listed at {row['cards']:,} cards{relative}, {published}{finder}."
    return f"{game['deal']}: {length}. {listed}"


def _as_the_project_reads(deals: Deals, project_json: bytes, address: Address) -> Deals:
    """The project's campaigns say whether groups of cards are hands, and which card a deal lacks."""
    try:
        campaigns = json.loads(project_json)["campaigns"]
        setups = [Setup(each["rules"], each["players"], parse_deck(each["deck"])) for each in campaigns]
    except (ValueError, KeyError, TypeError):
        raise BeggarError(f"{address.url} does not answer as a Beggar coordinator") from None
    if deals.words:
        setup, deal = read_submission(" ".join(deals.words), setups, deals.hints)
        game = json.dumps({"deal": write_deal(deal), "rules": setup.rules})
        return replace(deals, words=(game,), hints=NO_HINTS)
    if deals.hints.rules is None and all(setup.players == 2 for setup in setups):
        return replace(deals, hints=replace(deals.hints, rules=CLASSIC))
    return deals


@deal_command
@click.argument("url")
@deal_options
@click.option("--name", help="A public name to show beside it, marked as unverified.")
@click.option(
    "--rules", type=click.Choice(RULE_SETS, case_sensitive=False), help="[default: classic for two hands]"
)
@json_option
def submit(url: str, deals: Deals, name: str | None, rules: str | None, as_json: bool) -> None:
    """Send deals that you found elsewhere to a project."""
    from beggar_client.network.http import HttpError, coordinator_behind, fetch

    if len(name or "") > MAX_NAME:
        raise InputError(f"--name has at most {MAX_NAME} characters")
    log_to_stderr()
    proxy = open_settings(default_home()).current.proxy
    address = coordinator_behind(Address.parse(url), proxy)

    deals = _as_the_project_reads(deals, fetch(address, "project.json", proxy), address)

    def send(deal: Deal, stated_rules: str | None) -> str:
        body = {"deal": write_deal(deal), "name": name and harmless(name), "rules": stated_rules or rules}
        try:
            game = json.loads(fetch(address, "api/games", proxy, body, _TRIES))
            if game.get("world_record"):
                statements.keep(default_home(), [game["statement"]])
            return json.dumps(game) if as_json else harmless(_listing_text(game))
        except HttpError as error:
            raise InputError(error.reason) if error.status in (400, 413) else error from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise BeggarError(f"{address.url} does not answer as a Beggar coordinator") from None

    deals.for_each(send)


def _verify_statement(file: Path, wanted: str | None, as_json: bool) -> None:
    from beggar_client.study.statement_check import check_statement, signer, statement_lines

    statement = check_statement(file, wanted)
    if as_json:
        found = {"fingerprint": signer(statement), "games": 1, "problems": []}
        click.echo(json.dumps(found | {"statement": statement.model_dump()}))
    else:
        click.echo("\n".join(map(harmless, statement_lines(statement))))
        click.echo(f"Good: signed by {signer(statement)}, and replayed.{'' if wanted else _WHOSE_KEY}")


@click.command()
@click.argument("source", metavar="DIR_FILE_OR_URL")
@click.option("--fingerprint", help="The key that must have signed it.")
@json_option
def verify(source: str, fingerprint: str | None, as_json: bool) -> None:
    """Check the signature of an export or a statement, and replay its games."""
    from beggar_client.network.address import parse_fingerprint
    from beggar_client.study.export_check import check_folder, check_site

    log_to_stderr()
    wanted = None if fingerprint is None else parse_fingerprint(fingerprint)
    if "://" not in source and Path(source).is_file():
        _verify_statement(Path(source), wanted, as_json)
        return
    if "://" in source:
        address, proxy = Address.parse(source), open_settings(default_home()).current.proxy
        found = check_site(address, proxy, wanted := wanted or address.fingerprint)
    elif Path(source).is_dir():
        found = check_folder(Path(source), wanted)
    else:
        raise InputError(f"{source} is no folder, file, or URL that begins with http:// or https://")
    if as_json:
        click.echo(
            json.dumps({"fingerprint": found.fingerprint, "games": found.games, "problems": found.problems})
        )
    for problem in found.problems:
        click.echo(harmless(problem), err=True)
    if found.problems:
        raise BeggarError(f"the export fails, with {counted(len(found.problems), 'problem')}")
    if not as_json:
        advice = "" if wanted else _WHOSE_KEY
        files, games = counted(len(found.manifest.files), "file"), counted(found.games, "game")
        click.echo(f"Good: {files} signed by {found.fingerprint}, and {games} replayed.{advice}")
