"""`neovain help`."""

from importlib import import_module

import click

from neovain.cli import SUBCOMMANDS, options
from neovain.cli.command import run_click


@click.command()
@click.argument("name", metavar="[SUBCOMMAND]", required=False, type=click.Choice(SUBCOMMANDS))
def command(name: str | None) -> int:
    """Show how to edit, or how to use a subcommand."""
    if name:
        return run_click(import_module(f"neovain.cli.{name}").command, f"neovain {name}", ["-h"])
    return run_click(options.command, "neovain", ["-h"])
