"""`beggar add-cuda`."""

import click


@click.command("add-cuda")
def add_cuda() -> None:
    """Print the command that adds the CUDA engine.

    An NVIDIA GPU is used without it, through WebGPU. With both, Beggar times them and takes the quicker.
    """
    from beggar_client.volunteer.upgrades import add_cuda_command

    command = add_cuda_command()
    click.echo(
        "Quit Beggar, and run this. The upgrade commands that it prints later will keep CUDA.", err=True
    )
    click.echo(command)
