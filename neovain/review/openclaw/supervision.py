"""The node's edits, on their way through review and into `:Neovain changes`."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from neovain.editor.buffer_writer import BufferChange, write
from neovain.editor.buffers import Buffer
from neovain.editor.connection import EditorError
from neovain.editor.view import view_of
from neovain.request import Cancellation
from neovain.review import files
from neovain.review.prompts import PromptQueue
from neovain.review.proposals import Author, Review
from neovain.review.snapshot import FolderSnapshot
from neovain.store.entry import FileChange
from neovain.store.paths import Workspace


class BufferSnapshot(FolderSnapshot):
    """The node does not save, so a file's present text is that of its buffer, if it has one."""

    def __init__(self, folder: Path) -> None:
        super().__init__("OpenClaw", folder)
        self.first_texts: dict[str, bytes] = {}

    def changes(self) -> list[FileChange]:
        found = []
        with view_of(
            Workspace(str(self.folder)), Cancellation(), os.environ.get("NVIM", "")
        ) as view:
            for path, before in sorted(self.first_texts.items()):
                with suppress(EditorError, OSError, UnicodeError):
                    buffer = view.find(path)
                    now = (
                        buffer.to_bytes(view.editor.read(buffer)[1]) if buffer else files.read(path)
                    )
                    found += [files.change(path, before, now)] if now != before else []
        return found


class Supervisor:
    def __init__(self, prompts: PromptQueue, snapshot: BufferSnapshot, *, reviews: bool) -> None:
        self._reviews = reviews
        self._prompts, self._snapshot = prompts, snapshot
        self._loop = asyncio.get_running_loop()

    def land(self, change: BufferChange) -> BufferChange:
        """In the command's thread, which waits here for the user."""
        if change.old == change.new:
            return write(change)
        buffer, old = change.editor.read(change.buffer)
        if buffer.changedtick != change.buffer.changedtick:
            raise EditorError("conflict", "the buffer changed during the edit")
        if self._reviews:
            new = [*old[: change.start], *change.new, *old[change.start + len(change.old) :]]
            if (accepted := self._reviewed(change, old, new)) != new:
                change = change._replace(old=old, new=accepted, start=0)
        landed = write(change)
        if buffer.path and buffer.path not in self._snapshot.first_texts:
            with suppress(UnicodeError, LookupError):  # it could not be saved either
                self._snapshot.first_texts[buffer.path] = buffer.to_bytes(old)
        return landed

    def _reviewed(self, change: BufferChange, old: list[str], new: list[str]) -> list[str]:
        buffer = _plain(change.buffer)
        path = buffer.path or str(self._snapshot.folder / buffer.label)
        file = files.change(path, buffer.to_bytes(old), buffer.to_bytes(new))
        summary = files.summary(self._snapshot.folder, [file])
        answer = asyncio.run_coroutine_threadsafe(self._ask(file, summary), self._loop)
        with change.editor.link.cancellation.stopping(answer.cancel):
            final = answer.result()
        return new if final == file else buffer.to_lines(final.after or b"")

    async def _ask(self, file: FileChange, summary: str) -> FileChange:
        author = Author(self._snapshot.title, self._snapshot.folder)
        review = Review(self._prompts, author, [file], summary, guards_itself=True)
        if not (verdict := await review.verdict()).is_accepted:
            raise EditorError("declined", verdict.feedback or "the user rejected the edit")
        return review.final[0]


def _plain(buffer: Buffer) -> Buffer:
    return buffer._replace(fileformat="unix", fileencoding="", bom=False, final_newline=True)
