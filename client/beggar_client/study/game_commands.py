"""`beggar play`, `deal` and `family`."""

import json
from typing import BinaryIO

import click

from beggar.commands import (
    WholeNumber,
    deck_option,
    json_option,
    log_to_stderr,
    players_option,
    rules_option,
    setup_options,
)
from beggar.engine.seeds import deal_of
from beggar.game import reference
from beggar.game.cards import Deal, Deck
from beggar.game.rules import Setup
from beggar_client.study.deal_input import (
    TAKES_DEALS,
    deal_argument,
    deal_command,
    file_option,
    for_each_deal,
)
from beggar_client.study.describe import game_text


@deal_command
@deal_argument
@file_option
@rules_option
@players_option
@deck_option
@json_option
def play(
    words: tuple[str, ...],
    file: BinaryIO | None,
    rules: str,
    players: int | None,
    deck: Deck | None,
    as_json: bool,
) -> None:
    """Play a deal, or each deal in a file.

    A deal is HAND/HAND, top card on the left. J, Q, K and A are court cards, and - is any other.
    """

    def show(deal: Deal, stated_rules: str | None) -> str:
        game = reference.play(deal, stated_rules or rules)
        return json.dumps(game.as_json()) if as_json else game_text(game)

    for_each_deal(words, file, players, deck, show)


@click.command(context_settings=TAKES_DEALS)
@click.argument("seed", type=WholeNumber())
@setup_options
@json_option
def deal(seed: int, setup: Setup, as_json: bool) -> None:
    """Show the deal that a seed names, and how it ends."""
    game = reference.play(deal_of(setup, seed), setup.rules, seed)
    click.echo(json.dumps(game.as_json()) if as_json else game_text(game))


@deal_command
@deal_argument
@file_option
@rules_option
@players_option
@deck_option
@json_option
def family(
    words: tuple[str, ...],
    file: BinaryIO | None,
    rules: str,
    players: int | None,
    deck: Deck | None,
    as_json: bool,
) -> None:
    """Find the longest even deal that runs into the same game."""
    log_to_stderr()

    def show(deal: Deal, stated_rules: str | None) -> str:
        game = reference.play(deal, stated_rules or rules)
        from beggar.engine.family import walk

        walked = walk(game)
        if as_json:
            best = walked.best and walked.best.as_json()
            counts = {"even_deals": walked.even_deals, "positions": walked.positions}
            return json.dumps({"best": best, **counts, "family": game.family, "complete": walked.complete})
        size = f"{walked.positions:,} positions, of which {walked.even_deals:,} are even deals"
        text = (
            f"The family has {size}." if walked.complete else f"The walk stopped at its limit after {size}."
        )
        return f"{text} The longest:\n{game_text(walked.best)}" if walked.best else text

    for_each_deal(words, file, players, deck, show)
