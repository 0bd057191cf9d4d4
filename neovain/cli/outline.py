"""`neovain outline`."""

import sys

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
def command(
    files: tuple[str, ...],
    depth: int | None,
    as_json: bool,
    encoding: str | None,
    timeout: float | None,
    workspace: str | None,
) -> None:
    """List each definition's lines, name and signature. Each name is a target for verbs."""
    outlines = outline(files, depth=depth, encoding=encoding, workspace=workspace, timeout=timeout)
    if as_json:
        show_json({"ok": True, "files": [each.as_dict() for each in outlines]})
    else:
        write(sys.stdout, "".join(map(str, outlines)))
