"""`neovain helper`, which the plugin starts."""

import asyncio
import json
import os
import shutil
import stat

import click

from neovain.messages.errors import UsageError
from neovain.review import providers as registry
from neovain.review import temp_files
from neovain.review.helper import serve


@click.command()
@click.option("--providers", is_flag=True, help="List the providers as JSON, and exit.")
@click.option("--recover", is_flag=True, help="Restore what a dead helper left behind, and exit.")
def command(providers: bool, recover: bool) -> None:
    """Serve the Neovim plugin on standard input and output. The plugin starts this itself."""
    if providers:
        click.echo(json.dumps([*map(_facts, registry.names())]))
    elif recover:
        for note in temp_files.recover():
            click.echo(note)
    elif not all(map(_is_channel, (0, 1))):  # it would wait for ever on anything else
        raise UsageError("usage", "the plugin starts the helper; use :Neovain open in Neovim")
    else:
        asyncio.run(serve())


def _is_channel(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


def _facts(name: str) -> dict[str, str]:
    try:
        program = registry.load(name).program
    except Exception as error:  # another package's code
        return {"name": name, "problem": f"it cannot be loaded: {error!r}"}
    if path := shutil.which(program):
        return {"name": name, "path": path}
    return {"name": name, "problem": f"`{program}` is not on PATH"}
