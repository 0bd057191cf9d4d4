"""Every edit that reaches an editor, from any entry point, goes through `applying`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from neovain.editor import Reviewer
from neovain.editor.buffers import Buffer, Editor
from neovain.editor.connection import EditorError
from neovain.request import Cancellation
from neovain.store.entry import FileChange
from neovain.text.diff import diff_lines


class BufferChange(NamedTuple):
    """New lines for a stretch of one buffer."""

    editor: Editor
    buffer: Buffer
    """With the changedtick at which it held `old`."""
    old: list[str]
    new: list[str]
    start: int = 0
    """How many lines come before `old`."""
    mirrors_disk: bool = False
    """The buffer is clean, and its file is being given the same text."""
    creates_file: bool = False


BufferWriter = Callable[[BufferChange], BufferChange]
"""As `write`. One that has the change reviewed may write other lines."""


def write(change: BufferChange, reviewer: Reviewer | None = None) -> BufferChange:
    """Put one change into its buffer, once any reviewer has accepted it."""
    if reviewer and change.new != change.old:
        change = _reviewed(change, reviewer)
    with applying([change]) as (applied,):
        return applied


@contextmanager
def applying(changes: Sequence[BufferChange]) -> Iterator[list[BufferChange]]:
    """Change the buffers, all or none, and take that back if the block fails.

    The block writes whatever goes to disk, and is given the changes with their new changedticks.
    """
    applied: list[BufferChange] = []
    try:
        for editor, share in _by_editor(changes).items():
            applied += _apply(editor, share)
            editor.connection.cancellation = Cancellation()  # from here it must be seen through
        yield applied
    except BaseException:
        for editor, share in _by_editor(applied).items():
            with suppress(EditorError):  # the user has typed on, and can still undo
                undone = _apply(editor, [c._replace(old=c.new, new=c.old) for c in share])
                _mark_saved(editor, [c._replace(creates_file=False) for c in undone])
        raise
    for editor, share in _by_editor(applied).items():
        with suppress(EditorError):  # it has the text, and only shows as modified
            _mark_saved(editor, share)


def _reviewed(change: BufferChange, reviewer: Reviewer) -> BufferChange:
    """The change as the user accepts it. Writing it finds any typing during the review."""
    buffer, old = change.editor.read(change.buffer)
    if buffer.changedtick != change.buffer.changedtick:
        raise EditorError("conflict", "the buffer changed during the edit")
    new = [*old[: change.start], *change.new, *old[change.start + len(change.old) :]]
    plain = buffer._replace(fileformat="unix", fileencoding="", bom=False, final_newline=True)
    sides = plain.to_bytes(old), plain.to_bytes(new)
    file = FileChange(buffer.path or buffer.label, "changed", 0, 0, None, None, None, *sides)
    if amended := reviewer([file], []):
        return change._replace(old=old, new=plain.to_lines(amended[0].after or b""), start=0)
    return change


def _by_editor(changes: Sequence[BufferChange]) -> dict[Editor, list[BufferChange]]:
    return {one.editor: [c for c in changes if c.editor is one.editor] for one in changes}


def _apply(editor: Editor, changes: list[BufferChange]) -> list[BufferChange]:
    ticks = editor.connection.call("change.apply", changes=[*map(_as_hunks, changes)])
    return [
        change._replace(buffer=change.buffer._replace(changedtick=tick))
        for change, tick in zip(changes, ticks, strict=True)
    ]


def _as_hunks(change: BufferChange) -> dict[str, object]:
    edits = reversed(diff_lines(change.old, change.new).edits)
    return {
        "buffer": change.buffer.id,
        "changedtick": change.buffer.changedtick,
        "hunks": [(change.start + a, change.start + b, change.new[c:d]) for a, b, c, d in edits],
        "mirrors_disk": change.mirrors_disk,
    }


def _mark_saved(editor: Editor, changes: list[BufferChange]) -> None:
    buffers = [
        {"buffer": c.buffer.id, "changedtick": c.buffer.changedtick, "is_new": c.creates_file}
        for c in changes
        if c.mirrors_disk
    ]
    if buffers:
        editor.connection.call("change.mark_saved", buffers=buffers)
