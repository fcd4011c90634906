"""Options that several commands take."""

import click

from beggar.commands import usable_cores

cores_option = click.option(
    "--cores",
    type=click.IntRange(1, 1024),
    default=usable_cores,
    help="Threads to search with.  [default: all cores]",
)
