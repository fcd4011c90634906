"""`beggar search` and `bench`."""

import json
import math
import signal
import time
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.cli_support.logs import log_to_stderr
from beggar.cli_support.options import Finite, WholeNumber, json_option, setup_options
from beggar.engine.search.engines import uses_cores
from beggar.errors import InputError
from beggar.game.records import solution_of
from beggar.game.rules import Setup
from beggar.game.tail import LONG_GAME
from beggar.text import short_number
from beggar_client.commands.citing import citation, citation_line
from beggar_client.commands.options import cluster_option, cores_option, device_option, output_option
from beggar_client.commands.progress import ProgressLine
from beggar_client.study.describe import find_line, measures_line

if TYPE_CHECKING:
    from beggar.work.random_deals.lone_walker import Found
    from beggar_client.study.census import Census
    from beggar_client.study.lone_search import LoneSearch
    from beggar_client.study.search_report import SearchReport


def _progress_text(lone: "LoneSearch", has_end: bool) -> str:
    speed = (lone.searched - lone.resumed) / lone.seconds if lone.seconds else 0
    share = f" ({lone.searched / lone.count:.0%})" if has_end and lone.searched < lone.count else ""
    rate = f", {short_number(speed)} a second" if speed else ""
    best = f"; best {lone.best['cards']:,} cards" if lone.best else ""
    return f"Searched {lone.searched:,} deals{share}{rate}{best}"


def _origin(game: dict[str, Any]) -> str:
    return f"seed {game['seed']}" if "seed" in game else f"a relative of seed {game['relative_of']}"


def _print_report(lone: "LoneSearch", report: "SearchReport", cited: dict[str, str]) -> None:
    for game in lone.written():
        report.add(game)
    totals = {
        "best": lone.best,
        "start": str(lone.start),
        "deals": str(lone.searched),
        "deals_resumed": str(lone.resumed),
        "seconds": lone.seconds,
    }
    with closing(report):
        for piece in report.text(totals | lone.crew.as_json() | cited):
            click.echo(piece, nl=False)


def _run_search(lone: "LoneSearch", has_end: bool, with_tricks: bool, as_json: bool) -> None:
    from beggar_client.study.search_report import SearchReport

    report = SearchReport() if as_json else None
    progress = ProgressLine(lone.crew)

    def show(found: "Found") -> None:
        if report:
            report.add(found.as_json())
        else:
            progress.close()
            click.echo((measures_line if with_tricks else find_line)(found.game, _origin(found.as_json())))

    resumed = f", resuming after {lone.resumed:,} deals" if lone.resumed else ""
    click.echo(f"Searching from seed {lone.start}{resumed}: {lone.crew.engines}", err=True)
    try:
        with closing(lone.run(show)) as steps:
            for _ in steps:
                progress.show(_progress_text(lone, has_end))
    finally:
        progress.close()
        best = f": {lone.best.get('deal')}  {_origin(lone.best)}" if lone.best else ""
        cited = citation(start=lone.start, count=lone.searched)
        click.echo(f"{citation_line(cited)}\n{_progress_text(lone, has_end)}{best}", err=True)
        if report:
            _print_report(lone, report, cited)


def _run_census(census: "Census", as_json: bool) -> None:
    games = list(census.written(census.resumed) if as_json else ())
    progress = ProgressLine(census.crew, census.resumed)
    if census.resumed:
        click.echo(f"Resuming after {census.resumed:,} deals.", err=True)
    with closing(progress), closing(census.run()) as steps:
        for finds in steps:
            for game in finds:
                if as_json:
                    games.append(game.as_json())
                else:
                    progress.close()
                    click.echo(measures_line(game))
            progress.show_share("Searched", census.searched, census.size, "deals")
    click.echo(citation_line(citation()), err=True)
    click.echo(
        json.dumps({"games": games} | census.as_json() | citation()) if as_json else "\n".join(census.lines())
    )


@click.command()
@click.option("--start", type=WholeNumber(), help="The first seed.  [default: a random one]")
@click.option("--count", type=WholeNumber(), help="How many seeds.  [default: until Ctrl-C]")
@click.option("--exhaustive", is_flag=True, help="Play every deal of a small deck once, in place of seeds.")
@click.option(
    "--min-cards",
    type=WholeNumber(),
    help=f"The shortest game to show.  [default: {LONG_GAME}, or none with --min-tricks]",
)
@click.option("--min-tricks", type=WholeNumber(), help="The fewest tricks of a game to show.")
@click.option(
    "--families", is_flag=True, help="Walk families as a volunteer does, and show long relatives too."
)
@output_option
@click.option("--seconds", type=Finite(0, min_open=True), help="Stop cleanly after this long.")
@cores_option
@device_option
@cluster_option
@setup_options
@json_option
def search(
    start: int | None,
    count: int | None,
    exhaustive: bool,
    min_cards: int | None,
    min_tricks: int | None,
    families: bool,
    output: Path | None,
    seconds: float | None,
    cores: int,
    device: str,
    cluster: str | None,
    setup: Setup,
    as_json: bool,
) -> None:
    """Search a range of seeds for loops and long games, with no coordinator."""
    if exhaustive and (start is not None or count is not None or families or not uses_cores(device)):
        raise InputError(
            "--exhaustive plays every deal on the cores: leave out --start, --count, --families and --device"
        )
    if solution := solution_of(setup):
        click.echo(f"Note: {solution} `beggar records` lists them.", err=True)
    from beggar.engine.cluster.crew import open_crew
    from beggar.engine.search.wanted import Wanted
    from beggar_client.study.census import Census
    from beggar_client.study.journal import Journal
    from beggar_client.study.lone_search import LoneSearch

    log_to_stderr(over_progress=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if min_cards is None:
        min_cards = LONG_GAME if min_tricks is None else 0
    wanted = Wanted(min_cards, min_tricks or 0)
    with (
        closing(Journal(output)) if output else nullcontext() as journal,
        open_crew(cores, device, cluster) as crew,
    ):
        if exhaustive:
            run, cite = partial(_run_census, Census(setup, wanted, journal, crew)), partial(citation)
        else:
            lone = LoneSearch(setup, start, count, wanted, families, journal, crew)
            run = partial(_run_search, lone, count is not None, min_tricks is not None)
            cite = partial(citation, start=lone.start)
        if journal:
            journal.cite = cite
        crew.deadline = time.perf_counter() + (seconds or math.inf)
        run(as_json)


@click.command()
@cores_option
@device_option
@click.option("--seconds", type=Finite(0.1, 3600), default=2, show_default=True, help="For each measurement.")
@setup_options
@json_option
def bench(cores: int, device: str, seconds: float, setup: Setup, as_json: bool) -> None:
    """Measure this machine's speed, and how long a long game should take to find."""
    from beggar_client.study.bench import bench_lines, measure

    log_to_stderr()
    report = measure(setup, cores, seconds, device)
    click.echo(json.dumps(report) if as_json else "\n".join(bench_lines(report)))
