"""The user's running Neovim. Every edit imports this, so the rest is loaded only for an editor."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from neovain.editor.finding import holding
from neovain.request import Cancellation

if TYPE_CHECKING:
    from neovain.editor.open_buffers import OpenBuffers


def buffers_of(
    paths: Collection[str], cancellation: Cancellation
) -> AbstractContextManager["OpenBuffers | None"]:
    """The buffers of some real paths; None if no editor can have any."""
    if not (addresses := holding(paths)):
        return nullcontext()
    from neovain.editor.open_buffers import connected

    return connected(addresses, paths, cancellation)
