"""`neovain help`, `guide` and `plugin`: they only print."""

from importlib.resources import files

import click

from neovain.cli import SUBCOMMANDS, options, subcommand
from neovain.cli.shared import run_click


@click.command()
@click.argument(
    "name", metavar="[SUBCOMMAND]", required=False, type=click.Choice(sorted(SUBCOMMANDS))
)
def help(name: str | None) -> int:
    """Show how to edit, or how to use a subcommand."""
    if name:
        return run_click(subcommand(name), f"neovain {name}", ["-h"])
    return run_click(options.command, "neovain", ["-h"])


@click.command()
def guide() -> None:
    """Print instructions for an agent, to paste into AGENTS.md."""
    click.echo(files("neovain").joinpath("guide.md").read_text("utf-8"), nl=False)


@click.command()
def plugin() -> None:
    """Print the folder of the Neovim plugin, to add to 'runtimepath'.

    With it, agents edit your running Neovim, `:Neovain open AGENT` puts their changes to your
    review, and `:Neovain openclaw connect` joins a gateway. See `:help neovain`.
    """
    click.echo(files("neovain.editor").joinpath("runtime"))
