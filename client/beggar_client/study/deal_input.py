"""Deals from the command line or a file, for every command that takes them."""

import re
from collections.abc import Callable
from typing import BinaryIO

import click

from beggar.errors import InputError
from beggar.game.cards import Deal, Deck
from beggar.game.notation import deal_lines, parse_deal

_MAX_FILE_BYTES = 64 * 2**20
# A deal usually begins with a dash. These commands can have no short option, which would eat its cards.
TAKES_DEALS = {"ignore_unknown_options": True}
deal_argument = click.argument("words", metavar="[DEAL]", nargs=-1, type=click.UNPROCESSED)
file_option = click.option("--file", type=click.File("rb"), help="One deal a line; - is standard input.")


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


def deal_command(function: Callable[..., None]) -> click.Command:
    return click.command(cls=_DealCommand, context_settings=TAKES_DEALS)(function)


def _refuse_mistyped_options(words: tuple[str, ...]) -> None:
    context = click.get_current_context()
    for word in words:
        if re.match("--?[a-z]", word, re.I) and re.search("[bd-il-pr-z]", word, re.I) and "/" not in word:
            known = [name for option in context.command.get_params(context) for name in option.opts]
            if word in known:
                raise InputError(f"put {word} before the --, or join the hands with a /")
            raise click.NoSuchOption(word, possibilities=known, ctx=context)


def for_each_deal(
    words: tuple[str, ...],
    file: BinaryIO | None,
    players: int | None,
    deck: Deck | None,
    show: Callable[[Deal, str | None], str],
) -> None:
    """`show` takes a deal and any rules stated beside it. A bad line is named, and the others go on."""
    _refuse_mistyped_options(words)
    if bool(words) == bool(file):
        raise InputError("give either a deal, such as J--/-Q-, or --file")
    if file is None:
        click.echo(show(parse_deal(" ".join(words), players, deck), None))
        return
    if len(data := file.read(_MAX_FILE_BYTES + 1)) > _MAX_FILE_BYTES:
        raise InputError(f"a file of deals has at most {_MAX_FILE_BYTES // 2**20} MB")
    lines = list(deal_lines(data))
    if not lines:
        raise InputError(f"{file.name} holds no deals")
    status = 0
    for number, line, rules in lines:
        try:
            click.echo(show(parse_deal(line, players, deck), rules))
        except InputError as error:
            click.echo(f"Error: line {number}: {error}", err=True)
            status = error.exit_status
    click.get_current_context().exit(status)
