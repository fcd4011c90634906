"""`beggar search` and `bench`."""

import json
import signal
import sys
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
from beggar_client.commands.options import cores_option, device_option
from beggar_client.study.describe import find_line, measures_line

if TYPE_CHECKING:
    from beggar.work.random_deals.lone_walker import Found
    from beggar_client.study.census import Census
    from beggar_client.study.lone_search import LoneSearch
    from beggar_client.study.search_report import SearchReport

CLEAR_LINE = "\r\x1b[K"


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
        "engine": lone.engines,
        "gpus": [gpu.name for gpu in lone.gpus],
    }
    with closing(report):
        sys.stdout.writelines(report.text(totals | cited))


def _run_search(lone: "LoneSearch", cores: int, has_end: bool, with_tricks: bool, as_json: bool) -> None:
    from beggar_client.study.search_report import SearchReport

    report = SearchReport() if as_json else None
    clear = CLEAR_LINE if sys.stderr.isatty() else ""

    def show(found: "Found") -> None:
        if report:
            report.add(found.as_json())
        else:
            click.echo(clear, err=True, nl=False)
            click.echo((measures_line if with_tricks else find_line)(found.game, _origin(found.as_json())))

    resumed = f", resuming after {lone.resumed:,} deals" if lone.resumed else ""
    click.echo(f"Searching from seed {lone.start}{resumed}: {lone.engines}", err=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(lone.run(cores, show)) as steps:
            for _ in steps:
                if clear:
                    click.echo(clear + _progress_text(lone, has_end), err=True, nl=False)
    finally:
        best = f": {lone.best.get('deal')}  {_origin(lone.best)}" if lone.best else ""
        cited = citation(start=lone.start, count=lone.searched)
        click.echo(f"{clear}{citation_line(cited)}\n{_progress_text(lone, has_end)}{best}", err=True)
        if report:
            _print_report(lone, report, cited)


def _run_census(census: "Census", cores: int, as_json: bool) -> None:
    games: list[dict[str, Any]] = []
    clear = CLEAR_LINE if sys.stderr.isatty() else ""
    with closing(census.run(cores)) as steps:
        for finds in steps:
            click.echo(clear, err=True, nl=False)
            for game in finds:
                if as_json:
                    games.append(game.as_json())
                else:
                    click.echo(measures_line(game))
            if clear:
                click.echo(f"Searched {census.searched / census.size:.0%} of the deals", err=True, nl=False)
    click.echo(clear + citation_line(citation()), err=True)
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
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Append finds to this file as JSON lines. The same command then resumes where it stopped.",
)
@cores_option
@device_option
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
    cores: int,
    device: str,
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
    from beggar.engine.search.wanted import Wanted
    from beggar_client.study.census import Census
    from beggar_client.study.journal import Journal
    from beggar_client.study.lone_search import LoneSearch

    log_to_stderr()
    if min_cards is None:
        min_cards = LONG_GAME if min_tricks is None else 0
    wanted = Wanted(min_cards, min_tricks or 0)
    with closing(Journal(output)) if output else nullcontext() as journal:
        if exhaustive:
            if journal:
                journal.cite = citation
            _run_census(Census(setup, wanted, journal), cores, as_json)
        else:
            lone = LoneSearch(setup, start, count, wanted, families, journal, device)
            if journal:
                journal.cite = partial(citation, start=lone.start)
            _run_search(lone, cores, count is not None, min_tricks is not None, as_json)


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


COMMANDS = (search, bench)
