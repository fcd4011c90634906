"""`beggar play`, `deal`, `family` and `records`."""

import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from beggar.cli_support.logs import log_to_stderr
from beggar.cli_support.options import (
    WholeNumber,
    any_rules_option,
    any_setup_options,
    json_option,
    rules_option,
)
from beggar.engine.loops.explaining import explain
from beggar.game import reference, trace
from beggar.game.cards import Deal, read_deal, write_deal
from beggar.game.outcome import Game
from beggar.game.records import PUBLISHED, publisher_of
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar_client.commands.deal_input import TAKES_DEALS, Deals, deal_command, deal_options
from beggar_client.commands.options import plot_option
from beggar_client.study.describe import (
    context_lines,
    explanation_lines,
    game_text,
    measures_line,
    publication_lines,
    trace_lines,
    walk_text,
)
from beggar_client.study.records_text import record_lines


def _published(game: Game) -> dict[str, Any]:
    """A field that is there only for a game of a published family."""
    return {"published": publisher} if (publisher := publisher_of(game)) else {}


@deal_command
@deal_options
@any_rules_option
@click.option("--seed", type=WholeNumber(), help="For the shuffled rules' shuffles.  [default: a random one]")
@click.option("--trace", "with_trace", is_flag=True, help="Show the game trick by trick.")
@click.option("--explain", "with_pieces", is_flag=True, help="Show why a loop never ends, by its pieces.")
@plot_option
@json_option
def play(
    deals: Deals,
    rules: str,
    seed: int | None,
    with_trace: bool,
    with_pieces: bool,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Play a deal, or each deal in a file or on standard input.

    A deal is HAND/HAND, top card on the left. J, Q, K and A are court cards, and - is any other.
    """
    shuffle_seed = secrets.randbelow(10**9) if seed is None else seed

    def show(deal: Deal, stated_rules: str | None) -> str:
        game = reference.play(deal, stated_rules or rules, shuffle_seed=shuffle_seed)
        explanation = explain(game) if with_pieces and game.is_loop else None
        if plot:
            from beggar_client.study.plots import plot_game

            plot_game(game, plot, explanation)
        tricks = trace.tricks(game) if with_trace else []
        if as_json:
            steps = [trick._asdict() | {"hands": write_deal(trick.hands)} for trick in tricks]
            fields = game.as_json() | _published(game) | ({"trace": steps} if with_trace else {})
            if explanation:
                pieces = [piece._asdict() for piece in explanation.pieces]
                fields |= {"pieces": pieces, "pieces_trick": explanation.trick if pieces else None}
            return json.dumps(fields)
        why = explanation_lines(game, explanation) if with_pieces else ()
        return "\n".join([*trace_lines(game, tricks), game_text(game), *context_lines(game), *why])

    deals.for_each(show, only_one="--plot" if plot else "")


@click.command(context_settings=TAKES_DEALS)
@click.argument("seed", type=WholeNumber())
@any_setup_options
@json_option
def deal(seed: int, setup: Setup, as_json: bool) -> None:
    """Show the deal that a seed names, and how it ends."""
    game = reference.play(deal_of(setup, seed), setup.rules, seed, shuffle_seed=seed)
    click.echo(json.dumps(game.as_json()) if as_json else game_text(game))


@deal_command
@deal_options
@rules_option
@click.option("--list", "with_list", is_flag=True, help="Show every even deal of the family, longest first.")
@click.option(
    "--budget",
    type=WholeNumber(),
    help="The most steps that the walk may take.  [default: 20,000,000; for knockout, 600,000,000]",
)
@json_option
def family(deals: Deals, rules: str, with_list: bool, budget: int | None, as_json: bool) -> None:
    """Find the longest even deal that runs into the same game.

    Under knockout, --players may be more than DEAL has hands: players are brought back into its game.
    """
    log_to_stderr()

    def show(deal: Deal, stated_rules: str | None) -> str:
        game, asked = reference.play(deal, stated_rules or rules), (budget, deals.hints.players)
        from beggar.engine.families.family import even_deals, walk

        walked, listed = walk(game, *asked), even_deals(game, *asked).games if with_list else []
        if as_json:
            best = walked.best and walked.best.as_json()
            counts = {"even_deals": walked.even_deals, "positions": walked.positions, "budget": walked.budget}
            report = {"best": best, **counts, "family": game.family, "complete": walked.complete}
            members = {"deals": [each.as_json() for each in listed]} if with_list else {}
            return json.dumps(report | _published(game) | members)
        text = walk_text(walked, game.rules, deals.hints.players or len(deal))
        return "\n".join([text, *publication_lines(game), *map(measures_line, listed)])

    replace(deals, hints=replace(deals.hints, or_fewer=True)).for_each(show)


@click.command()
@json_option
def records(as_json: bool) -> None:
    """List the published games: the longest by cards and by tricks, and the loops."""
    finders = {reference.play(read_deal(record.deal)): record.finder for record in PUBLISHED}
    if as_json:
        games = [game.as_json() | {"published": finder} for game, finder in finders.items()]
        click.echo(json.dumps({"games": games}))
    else:
        click.echo("\n".join(record_lines(finders)))
