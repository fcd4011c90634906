"""`beggar stats`."""

import csv
import json
import secrets
import signal
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli_support.logs import log_to_stderr
from beggar.cli_support.options import Finite, WholeNumber, any_setup_options, json_option
from beggar.errors import BeggarError, InputError
from beggar.files import writing
from beggar.game.cards import cut, write_deal
from beggar.game.rules import Setup
from beggar_client.commands.options import FILE, cluster_option, cores_option, plot_option
from beggar_client.commands.progress import ProgressLine
from beggar_client.study.checkpoints import checkpoints

if TYPE_CHECKING:
    from beggar.engine.exact.study import Batch, Study
    from beggar.engine.search.crew import Crew
    from beggar_client.study.summary import Counts, Summary

_COLUMNS = (
    "deal rules seed status cards tricks starter winner leader_changes comeback_25 comeback_50 comeback_75"
)
_GAMES = 1_000_000


def _csv_rows(study: "Study", batch: "Batch") -> Iterator[list[object]]:
    """A leading apostrophe keeps a spreadsheet from running a deal or rounding a seed."""
    from beggar.engine.exact.dealing import as_text

    games = zip(batch.rows, batch.records.tolist(), batch.starters.tolist(), strict=True)
    for number, (row, record, starter) in enumerate(games, batch.first):
        cards, tricks, winner, changes, comebacks, is_loop = record
        deal = write_deal(cut(as_text(row), study.setup.players))
        game = f"'{deal}", study.setup.rules, study.games and f"'{study.seed_of(number)}"
        status = "finished" if winner else "loop" if is_loop else "limit"
        yield [*game, status, cards, tricks, starter, winner or None, changes, *map(int, comebacks)]


def _counts(summary: "Summary", crew: "Crew", csv_file: Path | None) -> Iterator["Counts"]:
    """Only for a CSV file do the games themselves come back from the crew."""
    from beggar_client.study.summary import added, count, count_batch

    study = summary.study
    if not csv_file:
        yield from crew.map(partial(count_batch, study), study.firsts(summary.played), added)
        return
    with writing(csv_file), csv_file.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS.split())
        for batch in crew.map(study.batch, study.firsts()):
            writer.writerows(_csv_rows(study, batch))
            yield count(batch.records)


def _play(summary: "Summary", crew: "Crew", csv_file: Path | None, output: Path | None) -> None:
    from beggar_client.study.saved_study import save

    progress = ProgressLine(crew, summary.played)
    with checkpoints(partial(save, summary, output) if output else None) as checkpoint, closing(progress):
        for counts in _counts(summary, crew, csv_file):
            summary.add(counts)
            checkpoint()
            progress.show_share("Played", summary.played, summary.study.size, "games")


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
@click.option("--csv", "csv_file", type=FILE, help="Write a row for each game.")
@click.option(
    "--output",
    type=FILE,
    help="Keep the counts in this file. The same command then resumes where it stopped.",
)
@plot_option
@cores_option
@cluster_option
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
    output: Path | None,
    plot: Path | None,
    cores: int,
    cluster: str | None,
    setup: Setup,
    as_json: bool,
) -> None:
    """Play many games, and describe them."""
    from beggar.engine.cluster.crew import open_crew
    from beggar.engine.exact.study import Study, check_exhaustible
    from beggar_client.study import saved_study
    from beggar_client.study.stats_text import report_lines
    from beggar_client.study.summary import Summary

    if exhaustive and games is not None:
        raise InputError("give either --games or --exhaustive")
    if csv_file and output:
        raise InputError("a CSV file cannot be resumed: give either --csv or --output")
    log_to_stderr(over_progress=True)
    size = None if exhaustive else _GAMES if games is None else games
    study = Study(setup, size, secrets.randbelow(10**9) if seed is None else seed, limit, first == "coin")
    summary = saved_study.resume(study, output, seed is None) if output else Summary(study)
    if summary.played:
        click.echo(f"Resuming after {summary.played:,} games.", err=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_crew(cores, cluster=cluster) as crew:
        if exhaustive:
            check_exhaustible(setup, crew.most_deals)
        _play(summary, crew, csv_file, output)
    report = summary.report(pace or (2, 5))
    click.echo(json.dumps(report) if as_json else "\n".join(report_lines(summary, report)))
    if plot:
        from beggar_client.study.plots import plot_study

        if not report["cards"]:
            raise BeggarError("no game finished, so there is nothing to plot: raise --limit")
        plot_study(f"{study.size:,} games: {setup}", summary.games_by("cards"), report, plot)
