"""`neovain mcp`."""

import os

import click

from neovain.cli import shared
from neovain.messages.errors import UsageError
from neovain.messages.wording import quote
from neovain.tools import GROUPS


@click.command()
@click.option(
    "--tools", default="edit", metavar="GROUP,...", help=f"Any of: {', '.join(GROUPS)} (edit)."
)
@click.option("--server", metavar="ADDRESS", help="The Neovim for the editor tools ($NVIM).")
@shared.workspace
def command(tools: str, server: str | None, workspace: str | None) -> None:
    """Serve tools to an agent over MCP, on standard input and output."""
    groups = [name.strip() for name in tools.split(",")]
    if unknown := [name for name in groups if name not in GROUPS]:
        message = f"no such group of tools: {quote(unknown[0])}"
        raise UsageError("usage", message, f"groups: {' '.join(GROUPS)}")

    editor = server or os.environ.get("NVIM", "")

    from neovain.tools.toolbox import Toolbox

    with Toolbox(groups, workspace or os.environ.get("NEOVAIN_WORKSPACE"), editor) as toolbox:
        from neovain.tools.mcp import serve  # slow: the spare Neovim starts meanwhile

        serve(toolbox)
