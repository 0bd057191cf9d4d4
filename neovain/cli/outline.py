"""`neovain outline`."""

import os
import sys
from typing import Any

import click

from neovain.cli import shared
from neovain.cli.output import show_json, write
from neovain.engine.outline import as_text, outline
from neovain.syntax.languages import language_of


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE... [T]"
)
@click.option("-d", "--depth", type=click.IntRange(1), metavar="N", help="Levels to list.")
@shared.as_json
@shared.encoding
@shared.timeout
@shared.workspace
def command(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List each definition's lines, name and signature. Each name is a target for verbs.

    With a name T after the FILEs, list only that block and what it holds.
    """
    *others, last = files
    is_path = os.path.lexists(last) or "/" in last or language_of(last, [])
    target = None if is_path or not others else last
    outlines = outline(others if target else files, target=target, **options)
    if as_json:
        show_json({"ok": True, "files": [each.as_dict() for each in outlines]})
    else:
        write(sys.stdout, as_text(outlines, is_bounded=not options["depth"]))
