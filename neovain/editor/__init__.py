"""The user's running Neovim. Every edit imports this, so the rest is loaded only for an editor."""

from collections.abc import Callable, Container, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from neovain.editor import finding
from neovain.messages.diagnostics import Diagnostic
from neovain.request import Cancellation
from neovain.store.entry import FileChange

if TYPE_CHECKING:
    from neovain.editor.open_buffers import OpenBuffers

Reviewer = Callable[[Sequence[FileChange], Sequence[Diagnostic]], list[FileChange]]
"""Waits for the user, and gives the files that they amended. Raises EditFailed unless accepted."""


class Editors(NamedTuple):
    """The editors that one call can reach: the one it was made from, and those that registered."""

    address: str
    """Of the first; empty if there is none."""
    folder: str
    """Messages name files from here."""
    cancellation: Cancellation

    def buffers(self, paths: Container[str]) -> AbstractContextManager["OpenBuffers | None"]:
        """The buffers of some real paths; None if no editor can have any."""
        if not (addresses := finding.holding(self.address, paths)):
            return nullcontext()
        from neovain.editor.open_buffers import connected

        return connected(addresses, paths, self.folder, self.cancellation)

    def unsaved(self, paths: Container[str]) -> dict[str, bytes]:
        """What saving would write, for those of some real paths whose buffers have changes."""
        with self.buffers(paths) as buffers:
            return buffers.unsaved if buffers else {}

    def reviewer(self) -> Reviewer | None:
        """Only an agent that an editor hosts has one."""
        if not (address := finding.review_address(self.address)):
            return None
        from neovain.editor.review_client import review

        return partial(review, address, cancellation=self.cancellation)
