"""Deals from the command line, a file or standard input, for every command that takes them."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, BinaryIO

import click

from beggar.cli_support.options import Command, deck_option, players_option
from beggar.errors import InputError
from beggar.game.cards import Deal
from beggar.game.deal_files import Entry, Problem, entries
from beggar.game.notation import Hints, parse_with_rules
from beggar.game.spellings import NOTATIONS

# A deal usually begins with a dash. These commands can have no short option, which would eat its cards.
TAKES_DEALS = {"ignore_unknown_options": True}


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


def deal_command(function: Command) -> click.Command:
    return click.command(cls=_DealCommand, context_settings=TAKES_DEALS)(function)


def _refuse_mistyped_options(words: tuple[str, ...]) -> None:
    context = click.get_current_context()
    for word in words:
        if re.match("--?[a-z]", word, re.I) and re.search("[bd-il-pr-z]", word, re.I) and "/" not in word:
            known = [name for option in context.command.get_params(context) for name in option.opts]
            if word in known:
                raise InputError(f"put {word} before the --, or join the hands with a /")
            raise click.NoSuchOption(word, possibilities=known, ctx=context)


def _at_most_one(found: Iterable[Entry | Problem], option: str) -> list[Entry | Problem]:
    kept, has_deal = list[Entry | Problem](), False
    for entry in found:
        if has_deal and isinstance(entry, Entry):
            raise InputError(f"{option} takes one deal, and line {entry.line} holds another")
        has_deal = has_deal or isinstance(entry, Entry)
        kept.append(entry)
    return kept


@dataclass(frozen=True)
class Deals:
    words: tuple[str, ...]
    file: BinaryIO | None
    hints: Hints

    def for_each(self, show: Callable[[Deal, str | None], str], only_one: str = "") -> None:
        """`show` takes a deal and any rules stated beside it. A bad line is named, and the others go on.

        `only_one` names an option that cannot take several deals.
        """
        if self.file is None:
            click.echo(show(*parse_with_rules(" ".join(self.words), self.hints)))
            return
        found: Iterable[Entry | Problem] = entries(self.file, self.hints)
        if only_one:
            found = _at_most_one(found, only_one)
        deals = errors = 0
        for entry in found:
            if isinstance(entry, Entry):
                deals += 1
                try:
                    click.echo(show(entry.deal, entry.rules))
                    continue
                except InputError as error:
                    entry = Problem(entry.line, str(error))
            click.echo(f"{'Error' if entry.is_error else 'Note'}: line {entry.line}: {entry.cause}", err=True)
            errors += entry.is_error
        if errors:
            click.get_current_context().exit(InputError.exit_status)
        if not deals:
            raise InputError("the input holds no deals: give either a deal, such as J--/-Q-, or --file")


def deal_options(command: Command) -> Command:
    """Give a command the DEAL argument and the options that bear on reading it, as one `deals`."""

    @click.argument("words", metavar="[DEAL]", nargs=-1, type=click.UNPROCESSED)
    @click.option("--file", type=click.File("rb"), help="A file of deals; - is standard input.")
    @click.option(
        "--notation", type=click.Choice(list(NOTATIONS)), help="How the cards are written, if in doubt."
    )
    @click.option("--round-robin", is_flag=True, help="Deal one row of cards round the table.")
    @players_option
    @deck_option
    @wraps(command)
    def with_deals(words: tuple[str, ...], file: BinaryIO | None, **others: Any) -> None:
        _refuse_mistyped_options(words)
        if not file and (words == ("-",) or not (words or sys.stdin.isatty())):
            words, file = (), sys.stdin.buffer
        if bool(words) == bool(file):
            raise InputError("give either a deal, such as J--/-Q-, or --file")
        stated = {name: others.pop(name) for name in ("players", "deck", "notation", "round_robin")}
        hints = Hints(**stated, rules=others.get("rules"))
        command(deals=Deals(words, file, hints), **others)

    return with_deals
