"""The part of an editor that lies inside a workspace."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from neovain.editor import finding
from neovain.editor.buffers import Buffer, Editor
from neovain.editor.connection import EditorError, connections
from neovain.request import Cancellation
from neovain.store.paths import Workspace


@contextmanager
def editor_for(workspace: Workspace, address: str, cancellation: Cancellation) -> Iterator[Editor]:
    """Connect to the editor at `address`, or if that is empty, to one that has registered."""
    addresses = finding.serving(address, workspace.folder)
    if not (connection := next(connections(addresses, cancellation), None)):
        hint = "it is found through --server, $NVIM, or the neovain plugin in a Neovim opened here"
        raise EditorError("no_editor", f"no editor can be reached for {workspace.folder}", hint)
    with closing(connection):
        yield Editor(connection, workspace.base)


class WorkspaceView:
    """An editor's buffers, less those outside a workspace."""

    def __init__(self, editor: Editor, workspace: Workspace) -> None:
        self.editor = editor
        self.workspace = workspace
        self.call = editor.connection.call

    @property
    def buffers(self) -> list[Buffer]:
        return [b for b in self.editor.buffers.values() if not b.path or self._holds(b.path)]

    def resolve(self, name: str) -> str:
        path = os.path.realpath(os.path.join(self.workspace.folder, name))
        if not self._holds(path):
            raise EditorError("path_denied", f"{name} is outside the workspace", path=name)
        return path

    def existing(self, name: str) -> str:
        if not os.path.isfile(path := self.resolve(name)):
            raise EditorError("file_missing", f"no such file: {name}", path=name)
        return path

    def find(self, name: str | None = None, id: int | None = None) -> Buffer | None:
        """By default the user's current one. None for a file that is not open."""
        if name is not None and id is None:
            path = self.resolve(name)
            return next((buffer for buffer in self.buffers if buffer.path == path), None)
        buffer = self.editor.current if id is None else self.editor.buffers.get(id)
        if not buffer or (name is not None and buffer.path != self.resolve(name)):
            raise EditorError("buffer_not_found", "the editor has no such file buffer")
        if buffer not in self.buffers:
            raise EditorError("path_denied", f"buffer {buffer.id} is outside the workspace")
        return buffer

    def get(self, name: str | None = None, id: int | None = None) -> Buffer:
        """Loading a file runs the user's plugins on it, so that takes the privileged tier."""
        if buffer := self.find(name, id):
            return buffer
        path = self.existing(name or "")
        if self.editor.tier != "privileged":
            raise EditorError("buffer_not_found", f"{name} is not open in the editor", path=name)
        return self.refreshed(self.call("drive.load", path=path))

    def refreshed(self, id: int) -> Buffer:
        """A buffer as it is now."""
        self.editor.refresh()
        return self.get(id=id)

    def name_of(self, buffer: Buffer) -> str:
        """From the workspace's root; empty if it has none."""
        return buffer.path.removeprefix(os.path.join(self.workspace.folder, ""))

    def _holds(self, path: str) -> bool:
        return self.workspace.holds(path) and self.editor.holds(path)
