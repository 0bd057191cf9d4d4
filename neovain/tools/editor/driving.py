"""The privileged tools that act in the editor as the user would."""

from functools import partial
from typing import Any

from neovain.editor.connection import CALL_SECONDS, EditorError
from neovain.tools.editor.common import InBuffer, Path, Positive, ToolView, bad, editor_tool
from neovain.tools.tool import Arguments, Data, Tool

_CONFIRM_SECONDS = 50
_EX = (
    "Run an ex command in the user's editor. Unconfined: it can run programs and reach any "
    "file, and a failure takes nothing back."
)


class _OpenArguments(Arguments):
    path: Path


class _ReloadArguments(InBuffer):
    force: bool = False
    """Discard unsaved changes"""


class _CursorArguments(InBuffer):
    line: Positive
    col: Positive = 1


class _ExArguments(Arguments):
    cmd: str
    confirm: bool = False
    """Ask the user first"""
    preserve_layout: bool = True
    """Run in the file's window, and keep the focus where it is"""


def _open(given: _OpenArguments, view: ToolView) -> Data:
    buffer = view.get(given.path)
    view.call("drive.show", buffer=buffer.id, window=_file_window(view))
    return {"buffer_id": buffer.id, "path": view.name_of(buffer)}


def _reload(given: _ReloadArguments, view: ToolView) -> Data:
    buffer = view.get(given.path, given.buffer_id)
    view.existing(buffer.path or buffer.label)
    if given.force or not buffer.modified:  # else Neovim would put a question to the user
        view.call("drive.reload", buffer=buffer.id, force=given.force)
    return view.facts(view.refreshed(buffer.id))


def _move(given: _CursorArguments, view: ToolView) -> Data:
    buffer = view.get(given.path, given.buffer_id)
    if not buffer.window:
        raise EditorError("buffer_not_visible", f"{buffer.label} is in no window", "open it first")
    if given.line > buffer.line_count:
        raise bad("line", f"{buffer.label} has {buffer.line_count} lines")
    return dict(view.call("drive.move", window=buffer.window, line=given.line, col=given.col))


def _ex(given: _ExArguments, view: ToolView) -> Data:
    output = view.call(
        "drive.ex",
        _CONFIRM_SECONDS if given.confirm else CALL_SECONDS,
        command=given.cmd,
        window=_file_window(view),
        confirm=given.confirm,
        keep_focus=given.preserve_layout,
    )
    return {"output": output, "code": 0}


def _file_window(view: ToolView) -> int:
    return view.editor.current.window if view.editor.current else 0


_tool = partial(editor_tool, read_only=False)
TOOLS: list[Tool[Any]] = [
    _tool("buffer_open", "Show a file to the user.", _OpenArguments, _open),
    _tool("cursor_set", "Move the user's cursor; from 1.", _CursorArguments, _move),
    _tool(
        "buffer_reload", "Read a buffer's file again.", _ReloadArguments, _reload, destructive=True
    ),
    _tool("ex_command", _EX, _ExArguments, _ex, destructive=True, open_world=True),
]
