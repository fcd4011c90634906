"""The `beggar-coordinator` command."""

import click

from beggar import __version__
from beggar.cli_support.group import Commands
from beggar_coordinator.commands import campaign, challenge, inbox, news, serving, team, upkeep, volunteer


@click.group(
    cls=Commands,
    commands=[
        *(serving.serve, serving.verifier, campaign.campaign, volunteer.volunteer, inbox.inbox_, news.news_),
        *(challenge.challenge, team.team),
        *(upkeep.status, upkeep.actions_, upkeep.export, upkeep.backup, upkeep.restore, upkeep.check),
    ],
)
@click.version_option(__version__)
def main() -> None:
    """Run a Beggar project: lease seeds to volunteers, check what they find, and credit them."""
