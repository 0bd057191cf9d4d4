"""`neovain log`."""

import sys
from typing import Any

import click

from neovain.cli import shared
from neovain.cli.output import show_json, write
from neovain.engine.log import find, interruptions, log

_MOST_ROWS = 20


@click.command()
@click.argument("id", required=False)
@click.option("--all", "everything", is_flag=True, help=f"List more than the latest {_MOST_ROWS}.")
@shared.report
def command(id: str | None, everything: bool, as_json: bool, **options: Any) -> None:
    """List the edits under this folder, the latest first; with ID, show that one's diff."""
    notices = interruptions()
    records = [find(id)] if id else log()
    listed = records if everything else records[:_MOST_ROWS]
    report = records[0].report(**options) if id else ""
    if as_json:
        edits = [record.as_dict() for record in listed]
        show_json({"ok": True, "edits": edits, "report": report, "notices": notices})
        return
    write(sys.stderr, "".join(f"warning: {notice}\n" for notice in notices))
    rows = [str(record) for record in listed] or ["no edits under this folder"]
    rows += [f"... {len(records) - len(listed)} more; see --all"] * (len(records) > len(listed))
    write(sys.stdout, "".join(row + "\n" for row in rows) + report)
