"""What the user has open, read through the same bounded view as the editor tools use."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from neovain.editor.buffers import Buffer
from neovain.editor.connection import EditorError
from neovain.editor.view import WorkspaceView, editor_for
from neovain.messages.wording import clip
from neovain.request import Cancellation
from neovain.review.provider import Context, Diagnostic, Position, Selection
from neovain.store.paths import Workspace

_SEVERITIES: tuple[Literal["Error", "Warning", "Information", "Hint"], ...]
_SEVERITIES = ("Error", "Warning", "Information", "Hint")
_MOST_ROWS = 20
_MOST_SELECTED = 16_000


def as_text(context: Context) -> str:
    """For a model whose host has no place for context but the prompt. Empty if nothing is open."""
    rows = []
    if context.active and (selection := context.selection):
        start, end, text = selection
        rows.append(f"The user is in {context.active}, on line {start.line + 1}.")
        if text:
            rows.append(f"Lines {start.line + 1}-{end.line + 1} are selected:")
            rows.append(clip(text, _MOST_SELECTED))
    if context.files:
        rows.append(f"Open in the editor: {', '.join(context.files[:_MOST_ROWS])}")
    for each in context.diagnostics[:_MOST_ROWS]:
        rows.append(f"{each.path}:{each.start.line + 1}: {each.severity}: {each.message}")
    return "\n".join(rows)


class ContextWatcher:
    """Keeps the latest context of one folder, and wakes those who follow it."""

    def __init__(self, address: str, folder: Path) -> None:
        self.latest = Context()
        self._address, self._folder = address, folder
        self._changed = asyncio.Condition()

    async def refresh(self, selected: list[int]) -> None:
        """`selected` is the buffer and changedtick at which Visual mode last ended."""
        async with self._changed:
            with suppress(EditorError, OSError):  # it is busy, and will report again
                self.latest = await asyncio.to_thread(self._read, selected)
            self._changed.notify_all()

    async def follow(self) -> AsyncIterator[Context]:
        while True:
            yield (seen := self.latest)
            async with self._changed:
                while self.latest == seen:
                    await self._changed.wait()

    def _read(self, selected: list[int]) -> Context:
        workspace = Workspace(self._folder, self._folder)
        with editor_for(workspace, self._address, Cancellation()) as editor:
            view = WorkspaceView(editor, workspace)
            listed = [buffer for buffer in view.buffers if buffer.path and buffer.is_listed]
            listed.sort(key=lambda buffer: (buffer != view.editor.current, -buffer.last_used))
            if not listed:
                return Context()
            found = view.call("look.diagnostics", buffers=[buffer.id for buffer in listed])
            return Context(
                [buffer.path for buffer in listed],
                listed[0].path,
                _selection(view, listed[0], selected),
                [each for buffer in listed for each in _diagnostics(view, buffer, found)],
            )


def _selection(view: WorkspaceView, buffer: Buffer, selected: list[int]) -> Selection:
    """One that has ended counts until the cursor leaves its lines or the text changes."""
    found, cursor = view.call("look.selection", buffer=buffer.id), buffer.cursor
    is_held = selected == [buffer.id, buffer.changedtick]
    if found and (found["active"] or is_held):
        first, last = found["start"], found["finish"]
        if first["line"] <= cursor["line"] <= last["line"]:
            column = 1 if found["mode"] == "V" else first["col"]
            start = _position(view, buffer, first["line"], column)
            is_flush = first["line"] != last["line"] and found["mode"] != "\x16"
            end = _width(found["lines"][-1]) + (0 if is_flush else start.character)
            return Selection(start, Position(last["line"] - 1, end), "\n".join(found["lines"]))
    here = _position(view, buffer, cursor["line"], cursor["col"])
    return Selection(here, here, "")


def _diagnostics(
    view: WorkspaceView, buffer: Buffer, found: list[dict[str, Any]]
) -> list[Diagnostic]:
    items = [item for item in found if item["bufnr"] == buffer.id]
    lines = dict(enumerate(view.editor.read(buffer)[1])) if items else {}

    def at(line: int, offset: int) -> Position:
        return Position(line, _character(lines.get(line, ""), offset))

    return [
        Diagnostic(
            buffer.path,
            at(item["lnum"], item["col"]),
            at(item["end_lnum"], item["end_col"]),
            _SEVERITIES[item["severity"] - 1],
            item["message"],
            item.get("source") or "",
        )
        for item in items
    ]


def _position(view: WorkspaceView, buffer: Buffer, line: int, column: int) -> Position:
    text = "".join(view.editor.read(buffer, line - 1, line)[1])
    return Position(line - 1, _character(text, column - 1))


def _character(line: str, offset: int) -> int:
    return _width(line.encode(errors="surrogateescape")[:offset].decode(errors="replace"))


def _width(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
