"""`neovain apply`."""

from typing import Any, cast

import click

from neovain.cli import shared
from neovain.cli.input import read_input
from neovain.cli.output import progress_bar, show_result
from neovain.engine.apply import apply
from neovain.request import Options, Settings


@click.command()
@click.argument("patch", required=False, type=click.Path(readable=False, allow_dash=True))
@shared.dry_run
@shared.strict
@shared.report
@shared.encoding
@shared.timeout
@shared.workspace
def command(patch: str | None, as_json: bool, **options: Any) -> None:
    """Apply a diff, a Codex patch or SEARCH/REPLACE blocks from PATCH or standard input."""
    text = read_input(patch, "the patch", Settings.of(cast(Options, options)))
    with progress_bar() as progress:
        result = apply(text, progress=progress, **options)
    show_result(result, as_json)
