"""Options that both commands take, and the types of their numbers."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any

import click

from beggar.game.cards import STANDARD
from beggar.game.notation import parse_deck
from beggar.game.rules import ALL_RULES, CLASSIC, RULE_SETS, Setup
from beggar.text import harmless

Command = Callable[..., None]


class WholeNumber(click.ParamType[int]):
    """Exact at any size: 1000000, 1,000,000, 1_000_000, 1e6, 2^20, 2**20 or 0xFFFFF."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip().lower()
        if re.fullmatch(r"\d{1,3}([,_ ]\d{3})+", text):
            text = re.sub("[,_ ]", "", text)
        if power := re.fullmatch(r"(\d{1,3})(?:\^|\*\*)(\d{1,3})([+-]\d{1,40})?", text):
            number = int(power[1]) ** int(power[2]) + int(power[3] or 0)
        elif re.fullmatch(r"0x[0-9a-f]{1,60}", text):
            number = int(text, 16)
        elif re.fullmatch(r"\d{1,60}(\.\d{1,60})?(e\+?\d{1,2})?", text) and Decimal(text) == int(
            Decimal(text)
        ):
            number = int(Decimal(text))
        else:
            number = -1
        if number < 0:
            self.fail(f"{value!r} is not a whole number from 0 up, such as 1000000, 1e6 or 2^20", param, ctx)
        return int(number)


class Finite(click.FloatRange):
    """click's own range lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = float(super().convert(value, param, ctx))
        if math.isnan(number):
            self.fail(f"{value!r} is not a number", param, ctx)
        return number


class Words(click.ParamType[str]):
    """Text for the public, made harmless."""

    name = "text"

    def __init__(self, most: int, has_lines: bool = False) -> None:
        self._most, self._has_lines = most, has_lines

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        lines = str(value).splitlines() if self._has_lines else [str(value)]
        text = "\n".join(map(harmless, lines)).strip()
        if len(text) > self._most:
            self.fail(f"it has {len(text):,} characters, and may have {self._most:,}", param, ctx)
        return text


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON on standard output.")
rules_option, any_rules_option = (
    click.option(
        "--rules", type=click.Choice(names, False), default=CLASSIC, show_default=True, help="The rule set."
    )
    for names in (RULE_SETS, ALL_RULES)
)
players_option = click.option("--players", type=int, help="2 for classic; 2 to 8 for knockout.")
deck_option = click.option(
    "--deck",
    metavar="standard|camicia|COUNTS|CARDS",
    callback=lambda _context, _option, text: None if text is None else parse_deck(text),
    help="A named deck; counts of plain cards, J, Q, K and A, such as 16,4,4,4,4; or cards, such as ----JJ.",
)


def setup_options(command: Command, rules_option: Callable[[Command], Command] = rules_option) -> Command:
    """Give a command --rules, --players and --deck, as one `setup`."""

    @wraps(command)
    def with_setup(rules: str, players: int | None, deck: Any, **others: Any) -> None:
        command(setup=Setup(rules, 2 if players is None else players, deck or STANDARD), **others)

    return rules_option(players_option(deck_option(with_setup)))


def any_setup_options(command: Command) -> Command:
    """The same, with the shuffled rules too."""
    return setup_options(command, any_rules_option)
