"""`beggar stats`."""

import csv
import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli_support.logs import log_to_stderr
from beggar.cli_support.options import Finite, WholeNumber, any_setup_options, json_option
from beggar.errors import BeggarError, InputError
from beggar.files import writing
from beggar.game.cards import cut, write_deal
from beggar.game.rules import Setup
from beggar_client.commands.options import cores_option, plot_option

if TYPE_CHECKING:
    from beggar.engine.exact.study import Batch, Study

_COLUMNS = (
    "deal rules seed status cards tricks starter winner leader_changes comeback_25 comeback_50 comeback_75"
)
_GAMES = 1_000_000


def _csv_rows(study: "Study", batch: "Batch") -> Iterator[list[object]]:
    """A leading apostrophe keeps a spreadsheet from running a deal or rounding a seed."""
    from beggar.engine.exact.dealing import as_text

    games = zip(batch.rows, batch.records.tolist(), batch.starters.tolist(), strict=True)
    for number, (row, (cards, tricks, winner, changes, comebacks, is_loop), starter) in enumerate(
        games, batch.first
    ):
        deal, seed = (
            write_deal(cut(as_text(row), study.setup.players)),
            study.games and f"'{study.seed_of(number)}",
        )
        status = "finished" if winner else "loop" if is_loop else "limit"
        yield [
            f"'{deal}",
            study.setup.rules,
            seed,
            status,
            cards,
            tricks,
            starter,
            winner or None,
            changes,
            *map(int, comebacks),
        ]


@click.command()
@click.option("--games", type=WholeNumber(), help="How many random deals.  [default: 1000000]")
@click.option("--exhaustive", is_flag=True, help="Play every deal of a small deck once, for exact figures.")
@click.option(
    "--seed", type=WholeNumber(), help="The same seed gives the same figures.  [default: a random one]"
)
@click.option(
    "--limit",
    type=WholeNumber(),
    default=10_000,
    show_default=True,
    help="Stop a game after this many cards.",
)
@click.option(
    "--first", type=click.Choice(["seat1", "coin"]), default="seat1", show_default=True, help="Who starts."
)
@click.option("--pace", type=Finite(0.001, 3600), multiple=True, help="Seconds a card.  [default: 2 and 5]")
@click.option(
    "--csv", "csv_file", type=click.Path(dir_okay=False, path_type=Path), help="Write a row for each game."
)
@plot_option
@cores_option
@any_setup_options
@json_option
def stats(
    games: int | None,
    exhaustive: bool,
    seed: int | None,
    limit: int,
    first: str,
    pace: tuple[float, ...],
    csv_file: Path | None,
    plot: Path | None,
    cores: int,
    setup: Setup,
    as_json: bool,
) -> None:
    """Play many games, and describe them."""
    from beggar.engine.exact.study import Study
    from beggar_client.study.stats_text import report_lines
    from beggar_client.study.summary import Summary

    if exhaustive and games is not None:
        raise InputError("give either --games or --exhaustive")
    log_to_stderr()
    size = None if exhaustive else _GAMES if games is None else games
    study = Study(setup, size, secrets.randbelow(10**9) if seed is None else seed, limit, first == "coin")
    summary = Summary(study)
    with writing(csv_file) if csv_file else nullcontext(), ExitStack() as stack:
        writer = csv_file and csv.writer(
            stack.enter_context(csv_file.open("w", newline="", encoding="utf-8"))
        )
        if writer:
            writer.writerow(_COLUMNS.split())
        bar = stack.enter_context(
            click.progressbar(length=study.size, file=sys.stderr, hidden=not sys.stderr.isatty())
        )
        for batch in study.batches(cores):
            summary.add(batch.records)
            if writer:
                writer.writerows(_csv_rows(study, batch))
            bar.update(batch.records.size)
    report = summary.report(pace or (2, 5))
    click.echo(json.dumps(report) if as_json else "\n".join(report_lines(summary, report)))
    if plot:
        from beggar_client.study.plots import plot_study

        if not report["cards"]:
            raise BeggarError("no game finished, so there is nothing to plot: raise --limit")
        plot_study(f"{study.size:,} games: {setup}", summary.finished["cards"], report, plot)


COMMANDS = (stats,)
