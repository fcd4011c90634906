"""`beggar loops`."""

import json
import math
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli_support.logs import log_to_stderr
from beggar.cli_support.options import (
    Finite,
    WholeNumber,
    deck_option,
    json_option,
    players_option,
    rules_option,
)
from beggar.engine.loops.starts import setup_and_starts
from beggar.game.cards import Deck
from beggar.game.notation import Hints, parse_deal
from beggar.game.records import solution_of
from beggar.game.rules import KNOCKOUT
from beggar.text import counted
from beggar_client.commands.citing import citation, citation_line
from beggar_client.commands.options import cluster_option, cores_option, output_option
from beggar_client.commands.progress import ProgressLine

if TYPE_CHECKING:
    from beggar.engine.search.crew import Crew
    from beggar_client.study.loop_hunt import LoopHunt


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """A first Ctrl-C lets the round end, so that the hunt can be saved. A second stops it at once."""
    asked = threading.Event()

    def ask(_number: int, _frame: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    usual = {number: signal.signal(number, ask) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _run(lone: "LoopHunt", crew: "Crew", seconds: float, rounds: float, as_json: bool) -> None:
    def cite() -> dict[str, str]:
        return citation(seed=lone.hunt.seed, rounds=lone.hunt.rounds)

    if lone.journal:
        lone.journal.cite = cite
    hunt, progress = lone.hunt, ProgressLine(crew)
    origin = counted(len(hunt.starts), "deal") if hunt.starts else "nothing"
    resumed = f", resuming after round {lone.resumed_rounds:,}" if lone.resumed_rounds else ""
    rules = f", knockout for {lone.setup.players}," if lone.setup.rules == KNOCKOUT else ""
    click.echo(
        f"Hunting loops of the {hunt.deck.name} deck{rules} from {origin}, seed {hunt.seed}{resumed}",
        err=True,
    )
    with _stop_requests() as stop, closing(progress), closing(lone.run(crew, seconds, rounds)) as steps:
        for finds in steps:
            for find in () if as_json else finds:
                progress.close()
                click.echo(lone.groups.line(find))
            progress.show(lone.progress_text())
            if stop.is_set():
                break
    click.echo("\n".join([*lone.closing_lines(), citation_line(cite())]), err=True)
    if as_json:
        click.echo(json.dumps(lone.as_json() | cite()))
    if stop.is_set():
        raise KeyboardInterrupt


@click.command()
@click.option("--seconds", type=Finite(0, min_open=True), help="How long to hunt.  [default: until Ctrl-C]")
@click.option("--rounds", type=WholeNumber(), help="Stop after this round, to repeat a hunt exactly.")
@rules_option
@players_option
@deck_option
@click.option(
    "--from", "deals", metavar="DEAL", multiple=True, help="Start from this deal. It may be repeated."
)
@click.option("--published", is_flag=True, help="Start from the deck's published loops.")
@click.option("--seed", type=WholeNumber(), help="It fixes every choice.  [default: a random one]")
@output_option
@cores_option
@cluster_option
@json_option
def loops(
    seconds: float | None,
    rounds: int | None,
    rules: str,
    players: int | None,
    deck: Deck | None,
    deals: tuple[str, ...],
    published: bool,
    seed: int | None,
    output: Path | None,
    cores: int,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Build games that never end, from nothing or from given deals.

    It shows an even deal for each cycle that has one. Under knockout, --from may have fewer hands.
    """
    hints = Hints(players, rules=rules, or_fewer=True)
    setup, starts = setup_and_starts(
        rules, players, deck, [parse_deal(text, hints) for text in deals], published
    )
    log_to_stderr(over_progress=True)
    if solution := solution_of(setup):
        click.echo(solution, err=True)
    from beggar.engine.cluster.crew import open_crew
    from beggar_client.study.loop_hunt import LoopHunt

    with open_crew(cores, cluster=cluster) as crew, closing(LoopHunt(setup, starts, seed, output)) as lone:
        _run(lone, crew, seconds or math.inf, math.inf if rounds is None else rounds, as_json)
