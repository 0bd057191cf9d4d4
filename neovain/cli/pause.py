"""`neovain pause`."""

import os
import sys

import click

from neovain.cli.output import write
from neovain.cli.shared import TextCommand
from neovain.hosts.hooks.notes import PAUSES
from neovain.store.projects import project_of


@click.command(cls=TextCommand)
@click.argument("reason", nargs=-1)
def command(reason: tuple[str, ...]) -> None:
    """Deny agents' tool calls in this project, giving REASON, until `neovain resume`."""
    project = project_of(os.getcwd())
    PAUSES.put(project, " ".join(reason))
    write(sys.stdout, f"paused {project} until `neovain resume`\n")
