"""`neovain undo`."""

from collections.abc import Callable
from typing import Any

import click

from neovain.cli import shared
from neovain.cli.output import show_result
from neovain.engine.history import undo
from neovain.engine.result import Result


def revisiting(action: Callable[..., Result], summary: str) -> click.Command:
    @click.command(help=summary)
    @click.argument("id", required=False)
    @shared.dry_run
    @shared.report
    @shared.timeout
    @shared.workspace
    def command(id: str | None, as_json: bool, **options: Any) -> None:
        show_result(action(id, **options), as_json)

    return command


command = revisiting(undo, "Take back your own last edit, or the one with ID.")
