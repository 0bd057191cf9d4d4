"""Write the node's edits to buffers, through review and into `:Neovain changes`."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from neovain.editor.buffer_writer import BufferChange, write
from neovain.editor.connection import EditorError
from neovain.editor.view import WorkspaceView, editor_for
from neovain.request import Cancellation
from neovain.review import files
from neovain.review.prompts import PromptQueue
from neovain.review.proposals import Review
from neovain.review.snapshot import FolderSnapshot
from neovain.store.entry import FileChange
from neovain.store.paths import Workspace


class BufferSnapshot(FolderSnapshot):
    """The node does not save, so a file's present text is that of its buffer, if it has one."""

    def __init__(self, folder: Path, editor: str) -> None:
        super().__init__("OpenClaw", folder)
        self.first_texts: dict[str, bytes] = {}
        self._editor = editor

    def changes(self) -> list[FileChange]:
        found, workspace = [], Workspace(self.folder)
        with editor_for(workspace, self._editor, Cancellation()) as editor:
            for path, before in sorted(self.first_texts.items()):
                with suppress(EditorError, OSError, UnicodeError):
                    buffer = WorkspaceView(editor, workspace).find(path)
                    now = buffer.to_bytes(editor.read(buffer)[1]) if buffer else files.read(path)
                    if now != before:
                        found.append(files.change(path, before, now))
        return found


class NodeWriter:
    """Writes the node's edits, and keeps what each buffer held before the first."""

    def __init__(self, prompts: PromptQueue, snapshot: BufferSnapshot, *, reviews: bool) -> None:
        self._prompts, self._snapshot, self._reviews = prompts, snapshot, reviews
        self._loop = asyncio.get_running_loop()

    def write(self, change: BufferChange) -> BufferChange:
        """A `BufferWriter`. It runs in the tool's thread, which waits here for the user."""
        buffer, first_texts = change.buffer, self._snapshot.first_texts
        is_first = buffer.path and buffer.path not in first_texts and change.new != change.old
        old = change.editor.read(buffer)[1] if is_first else []
        reviewer = partial(self._review, change.editor.connection.cancellation)
        written = write(change, reviewer if self._reviews else None)
        if is_first:
            with suppress(UnicodeError, LookupError):  # it could not be saved either
                first_texts[buffer.path] = buffer.to_bytes(old)
        return written

    def _review(
        self, cancellation: Cancellation, proposed: Sequence[FileChange], _: object
    ) -> list[FileChange]:
        summary = files.summary(self._snapshot.folder, proposed)
        answer = asyncio.run_coroutine_threadsafe(self._ask(proposed, summary), self._loop)
        with cancellation.stopping(answer.cancel):
            return answer.result()

    async def _ask(self, proposed: Sequence[FileChange], summary: str) -> list[FileChange]:
        review = Review(self._prompts, self._snapshot, proposed, summary, in_transaction=True)
        if not (verdict := await review.verdict()).is_accepted:
            raise EditorError("declined", verdict.feedback or "the user rejected the edit")
        return review.amended
