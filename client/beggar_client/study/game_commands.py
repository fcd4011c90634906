"""`beggar play`, `deal` and `family`."""

import json
import re
from collections.abc import Callable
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
from beggar.errors import InputError
from beggar.game import reference
from beggar.game.cards import Deal, Deck
from beggar.game.notation import deal_lines, parse_deal
from beggar.game.rules import Setup
from beggar_client.study.describe import game_text

_MAX_FILE_BYTES = 64 * 2**20
# A deal usually begins with a dash. These commands can have no short option, which would eat its cards.
_TAKES_DEALS = {"ignore_unknown_options": True}
_deal_argument = click.argument("words", metavar="[DEAL]", nargs=-1, type=click.UNPROCESSED)
_file_option = click.option("--file", type=click.File("rb"), help="One deal a line; - is standard input.")


class _DealCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """After a hand, `--` is another hand of two plain cards, not the end of the options."""
        args = list(args)
        for place, (before_that, before, word) in enumerate(
            zip(["", "", *args], ["", *args], args, strict=False)
        ):
            if word == "--" and re.fullmatch("[-.jqka]+", before, re.I) and not before_that.startswith("--d"):
                args[place] = ".."
        return super().parse_args(ctx, args)


def _refuse_mistyped_options(words: tuple[str, ...]) -> None:
    context = click.get_current_context()
    for word in words:
        if re.match("--?[a-z]", word, re.I) and re.search("[bd-il-pr-z]", word, re.I) and "/" not in word:
            known = [name for option in context.command.get_params(context) for name in option.opts]
            if word in known:
                raise InputError(f"put {word} before the --, or join the hands with a /")
            raise click.NoSuchOption(word, possibilities=known, ctx=context)


def _for_each_deal(
    words: tuple[str, ...],
    file: BinaryIO | None,
    players: int | None,
    deck: Deck | None,
    show: Callable[[Deal], str],
) -> None:
    """A bad line of a file is named, the others are still shown, and the exit status says so."""
    _refuse_mistyped_options(words)
    if bool(words) == bool(file):
        raise InputError("give either a deal, such as J--/-Q-, or --file")
    if file is None:
        click.echo(show(parse_deal(" ".join(words), players, deck)))
        return
    if len(data := file.read(_MAX_FILE_BYTES + 1)) > _MAX_FILE_BYTES:
        raise InputError(f"a file of deals has at most {_MAX_FILE_BYTES // 2**20} MB")
    lines = list(deal_lines(data))
    if not lines:
        raise InputError(f"{file.name} holds no deals")
    status = 0
    for number, line in lines:
        try:
            click.echo(show(parse_deal(line, players, deck)))
        except InputError as error:
            click.echo(f"Error: line {number}: {error}", err=True)
            status = error.exit_status
    click.get_current_context().exit(status)


@click.command(cls=_DealCommand, context_settings=_TAKES_DEALS)
@_deal_argument
@_file_option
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

    def show(deal: Deal) -> str:
        game = reference.play(deal, rules)
        return json.dumps(game.as_json()) if as_json else game_text(game)

    _for_each_deal(words, file, players, deck, show)


@click.command(context_settings=_TAKES_DEALS)
@click.argument("seed", type=WholeNumber())
@setup_options
@json_option
def deal(seed: int, setup: Setup, as_json: bool) -> None:
    """Show the deal that a seed names, and how it ends."""
    game = reference.play(deal_of(setup, seed), setup.rules, seed)
    click.echo(json.dumps(game.as_json()) if as_json else game_text(game))


@click.command(cls=_DealCommand, context_settings=_TAKES_DEALS)
@_deal_argument
@_file_option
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

    def show(deal: Deal) -> str:
        game = reference.play(deal, rules)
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

    _for_each_deal(words, file, players, deck, show)
