"""`neovain outline`."""

import sys
from typing import Any

import click

from neovain.cli import shared
from neovain.cli.output import show_json, write
from neovain.engine.outline import outline


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE..."
)
@click.option("-d", "--depth", type=click.IntRange(1), metavar="N", help="Levels to list.")
@shared.as_json
@shared.encoding
@shared.timeout
@shared.workspace
def command(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List each definition's lines, name and signature. Each name is a target for verbs."""
    outlines = outline(files, **options)
    if as_json:
        show_json({"ok": True, "files": [each.as_dict() for each in outlines]})
    else:
        write(sys.stdout, "".join(map(str, outlines)))
