"""The privileged commands that act in the editor as the user would."""

from typing import Any

from neovain.editor.connection import CALL_SECONDS, EditorError
from neovain.editor.view import View
from neovain.tools.editor.command import Command, Data, Path, Positive, Target, bad, facts
from neovain.tools.table import Arguments

_CONFIRM_SECONDS = 50


class Open(Arguments):
    path: Path


class Reload(Target):
    force: bool = False
    """Discard unsaved changes"""


class Cursor(Target):
    line: Positive
    col: Positive = 1


class Ex(Arguments):
    cmd: str
    confirm: bool = False
    """Ask the user first"""
    preserve_layout: bool = True
    """Run in the file's window, and keep the focus where it is"""


def _open(given: Open, view: View) -> Data:
    buffer = view.get(given.path)
    view.call("drive.show", buffer=buffer.id, window=_file_window(view))
    return {"buffer_id": buffer.id, "path": view.name_of(buffer)}


def _reload(given: Reload, view: View) -> Data:
    buffer = view.get(given.path, given.buffer_id)
    view.existing(buffer.path or buffer.label)
    if given.force or not buffer.modified:  # else Neovim would put a question to the user
        view.call("drive.reload", buffer=buffer.id, force=given.force)
    return facts(view, view.again(buffer.id))


def _move(given: Cursor, view: View) -> Data:
    buffer = view.get(given.path, given.buffer_id)
    if not buffer.window:
        raise EditorError("buffer_not_visible", f"{buffer.label} is in no window", "open it first")
    if given.line > buffer.line_count:
        raise bad("line", f"{buffer.label} has {buffer.line_count} lines")
    return dict(view.call("drive.move", window=buffer.window, line=given.line, col=given.col))


def _ex(given: Ex, view: View) -> Data:
    output = view.call(
        "drive.ex",
        _CONFIRM_SECONDS if given.confirm else CALL_SECONDS,
        command=given.cmd,
        window=_file_window(view),
        confirm=given.confirm,
        keep_focus=given.preserve_layout,
    )
    return {"output": output, "code": 0}


def _file_window(view: View) -> int:
    return view.editor.current.window if view.editor.current else 0


COMMANDS: list[Command[Any]] = [
    Command("buffer.open", "Show a file to the user.", Open, _open, privileged=True),
    Command("cursor.set", "Move the user's cursor; from 1.", Cursor, _move, privileged=True),
    Command(
        "buffer.reload",
        "Read a buffer's file again.",
        Reload,
        _reload,
        privileged=True,
        destructive=True,
    ),
    Command(
        "ex.command",
        "Run an ex command in the user's editor. Unconfined: it can run programs and reach any "
        "file, and a failure takes nothing back.",
        Ex,
        _ex,
        privileged=True,
        destructive=True,
        unconfined=True,
    ),
]
