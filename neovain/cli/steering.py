"""`neovain pause`, `resume` and `tell`: the user's word to the agents in a project."""

import os
import sys

import click

from neovain.cli.output import write
from neovain.hosts.hooks.notes import MESSAGES, PAUSES
from neovain.store.projects import project_of


class TextCommand(click.Command):
    """Its words are the user's text, even those that look like options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_plain = args not in (["-h"], ["--help"]) and args[:1] != ["--"]
        return super().parse_args(ctx, ["--", *args] if is_plain else args)


@click.command(cls=TextCommand)
@click.argument("reason", nargs=-1)
def pause(reason: tuple[str, ...]) -> None:
    """Deny agents' tool calls in this project, giving REASON, until `neovain resume`."""
    project = project_of(os.getcwd())
    PAUSES.put(project, " ".join(reason))
    write(sys.stdout, f"paused {project} until `neovain resume`\n")


@click.command()
def resume() -> None:
    """Lift the pause that holds for this folder."""
    lifted = dict.fromkeys(note.project for note in PAUSES.over(os.getcwd()) if note.take())
    write(sys.stdout, "".join(f"resumed {project}\n" for project in lifted) or "not paused\n")


@click.command(cls=TextCommand)
@click.argument("text", nargs=-1, required=True)
def tell(text: tuple[str, ...]) -> None:
    """Give TEXT to the next agent that ends a turn in this project."""
    if not (message := " ".join(text)).strip():
        raise click.UsageError("the message is empty")
    project = project_of(os.getcwd())
    MESSAGES.put(project, message)
    write(sys.stdout, f"the next agent to end a turn in {project} will be told\n")
