"""`neovain undo`, `redo` and `log`."""

import sys
from collections.abc import Callable
from typing import Any

import click

from neovain.cli import shared
from neovain.cli.output import show_json, show_result, write
from neovain.engine import history
from neovain.engine.log import find, interruptions
from neovain.engine.log import log as edits_under
from neovain.engine.result import Result

_MOST_ROWS = 20


@click.command()
@click.argument("id", required=False)
@click.option("--all", "everything", is_flag=True, help=f"List more than the latest {_MOST_ROWS}.")
@shared.report
def log(id: str | None, everything: bool, as_json: bool, **options: Any) -> None:
    """List the edits under this folder, the latest first; with ID, show that one's diff."""
    notices = interruptions()
    records = [find(id)] if id else edits_under()
    listed = records if everything else records[:_MOST_ROWS]
    report = records[0].report(**options) if id else ""
    if as_json:
        edits = [record.as_dict() for record in listed]
        show_json({"ok": True, "edits": edits, "report": report, "notices": notices})
        return
    write(sys.stderr, "".join(f"warning: {notice}\n" for notice in notices))
    rows = [str(record) for record in listed] or ["no edits under this folder"]
    if len(records) > len(listed):
        rows.append(f"... {len(records) - len(listed)} more; see --all")
    write(sys.stdout, "".join(row + "\n" for row in rows) + report)


def _revisiting(action: Callable[..., Result], summary: str) -> click.Command:
    @click.command(help=summary)
    @click.argument("id", required=False)
    @shared.dry_run
    @shared.report
    @shared.timeout
    @shared.workspace
    def command(id: str | None, as_json: bool, **options: Any) -> None:
        show_result(action(id, **options), as_json)

    return command


undo = _revisiting(history.undo, "Take back your own last edit, or the one with ID.")
redo = _revisiting(history.redo, "Make the edit that you last undid again, or the one with ID.")
