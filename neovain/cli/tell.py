"""`neovain tell`."""

import os
import sys

import click

from neovain.cli.output import write
from neovain.cli.shared import TextCommand
from neovain.hosts.hooks.notes import MESSAGES
from neovain.store.projects import project_of


@click.command(cls=TextCommand)
@click.argument("text", nargs=-1, required=True)
def command(text: tuple[str, ...]) -> None:
    """Give TEXT to the next agent that ends a turn in this project."""
    if not (message := " ".join(text)).strip():
        raise click.UsageError("the message is empty")
    project = project_of(os.getcwd())
    MESSAGES.put(project, message)
    write(sys.stdout, f"the next agent to end a turn in {project} will be told\n")
