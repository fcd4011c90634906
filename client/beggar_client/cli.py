"""The `beggar` command. Each subcommand imports what it needs when it runs, so that help is quick."""

import click

from beggar import __version__
from beggar.commands import Commands
from beggar_client import identity_commands, volunteer_commands
from beggar_client.study import game_commands, project_commands, search_commands, stats_command


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Hunt the longest games of Beggar-My-Neighbour.

    With no command, resume the project last joined; with none, run `solo`.
    """
    if context.invoked_subcommand is None:
        volunteer_commands.resume()


main.add_command(volunteer_commands.solo)
main.add_command(volunteer_commands.join)
main.add_command(volunteer_commands.settings_command)
main.add_command(volunteer_commands.service)
main.add_command(identity_commands.identity)
main.add_command(game_commands.play)
main.add_command(game_commands.deal)
main.add_command(game_commands.family)
main.add_command(search_commands.search)
main.add_command(stats_command.stats)
main.add_command(search_commands.bench)
main.add_command(project_commands.submit)
main.add_command(project_commands.verify)
