"""The `beggar` command. Each subcommand imports what it needs when it runs, so that help is quick."""

from typing import Any

import click
from click.core import ParameterSource

from beggar import __version__
from beggar.cli_support.group import Commands
from beggar_client.commands import (
    extras,
    games,
    identity,
    loops,
    projects,
    scoreboard,
    searching,
    stats,
    volunteering,
)


def _defaults_for(command: click.Command, values: dict[str, Any]) -> dict[str, Any]:
    """A `default_map` that reaches every subcommand."""
    subcommands = command.commands if isinstance(command, click.Group) else {}
    return values | {name: _defaults_for(each, values) for name, each in subcommands.items()}


@click.group(
    cls=Commands,
    commands=[
        *(volunteering.solo, volunteering.join, volunteering.settings_command, volunteering.service),
        *(projects.status, projects.projects, projects.leave, identity.identity, extras.add_cuda),
        *(games.play, games.deal, games.family, games.records, scoreboard.submit, scoreboard.verify),
        *(searching.search, searching.bench, loops.loops, stats.stats),
    ],
    invoke_without_command=True,
)
@click.version_option(__version__)
@volunteering.volunteer_options
@click.pass_context
def main(context: click.Context, /, **options: Any) -> None:
    """Hunt the longest games of Beggar-My-Neighbour.

    With no command, resume the project last joined; with none, run `solo`. It takes the options of `join`.
    """
    if context.invoked_subcommand is None:
        return volunteering.resume(**options)
    given = {name for name in options if context.get_parameter_source(name) != ParameterSource.DEFAULT}
    if given - {"home"}:
        raise click.UsageError(f"put the options after `{context.invoked_subcommand}`")
    context.default_map = _defaults_for(context.command, {name: options[name] for name in given})
    return None


for _option in main.params:  # the list of commands should stay on the first screen of the help
    if isinstance(_option, click.Option):
        _option.hidden = _option.name not in ("home", "version")
