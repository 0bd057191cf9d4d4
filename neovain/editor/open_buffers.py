"""The open buffers of a transaction's files. One with unsaved changes stands in for its file."""

from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from neovain.editor.buffer_writer import BufferChange, applying
from neovain.editor.buffers import Buffer, Editor
from neovain.editor.connection import EditorError, connections
from neovain.messages.errors import EditFailed
from neovain.request import Cancellation
from neovain.store.entry import FileChange

_ASK_TO_SAVE = "ask the user to save it"


@contextmanager
def connected(
    addresses: list[str], paths: Container[str], folder: str, cancellation: Cancellation
) -> Iterator["OpenBuffers"]:
    buffers = OpenBuffers()
    with ExitStack() as stack:
        try:
            for connection in connections(addresses, cancellation):
                stack.callback(connection.close)
                buffers.add(Editor(connection, folder), paths)
            yield buffers
        except EditorError as error:
            raise EditFailed(error.kind, error.message, *error.hints) from None


class OpenBuffers:
    """Collects those buffers from each editor, and changes them as their files are written."""

    def __init__(self) -> None:
        self.unsaved: dict[str, bytes] = {}
        """What saving would write, by real path."""
        self._open: list[BufferChange] = []
        """As yet with no new lines. Only those with unsaved changes have their old ones."""

    def add(self, editor: Editor, paths: Container[str]) -> None:
        for buffer in editor.buffers.values():
            if buffer.path in paths and buffer.modified:
                self._add_unsaved(editor, buffer)
            elif buffer.path in paths:
                self._open.append(BufferChange(editor, buffer, [], []))

    @contextmanager
    def applying(self, files: Sequence[FileChange]) -> Iterator[None]:
        """Around the writing of those `files` that are not `unsaved`."""
        by_path, changes = {file.path: file for file in files}, []
        for each in self._open:
            if not (file := by_path.get(each.buffer.path)):
                continue
            if each.buffer.modified:
                changes.append(_in_place_of(file, each))
            elif file.path not in self.unsaved and file.after is not None:
                changes.append(_mirror(file, each))
        with applying(changes):
            yield
        renamed = {file.origin: file.path for file in files if file.origin}
        for editor, buffer, *_ in self._open:
            if buffer.path in renamed and by_path[buffer.path].after is None:
                with suppress(EditorError):  # the file is renamed all the same
                    path = renamed[buffer.path]
                    editor.connection.call("change.follow_rename", buffer=buffer.id, path=path)

    def _add_unsaved(self, editor: Editor, buffer: Buffer) -> None:
        if buffer.path in self.unsaved:
            raise _refusal(buffer, "in two buffers")
        if not editor.holds(buffer.path):
            raise _refusal(buffer, "in an editor whose workspace_root leaves it out")
        buffer, lines = editor.read(buffer)
        try:
            self.unsaved[buffer.path] = buffer.to_bytes(lines)
        except (UnicodeError, LookupError):
            raise _refusal(buffer, f"that cannot be read as {buffer.fileencoding}") from None
        self._open.append(BufferChange(editor, buffer, lines, []))


def _in_place_of(file: FileChange, each: BufferChange) -> BufferChange:
    editor, buffer = each.editor, each.buffer
    if file.after is None or file.new_mode is not None:
        raise _refusal(buffer, "in the editor, so only its text can be changed")
    try:
        editor.require_privilege(f"{buffer.label} has unsaved changes")
        return each._replace(new=buffer.to_lines(file.after))
    except EditorError as error:
        error.hints = [f"{_ASK_TO_SAVE}, or to run :Neovain tier privileged"]
        raise
    except ValueError:
        raise _refusal(buffer, "in the editor, so its line endings must stay") from None


def _mirror(file: FileChange, each: BufferChange) -> BufferChange:
    """Where lines cannot be put in, there are no hunks: the editor just reads the file again."""
    new = old = each.editor.read(each.buffer)[1]
    if each.buffer.modifiable:
        with suppress(ValueError, LookupError):
            new = each.buffer.to_lines(file.after or b"")
    return each._replace(old=old, new=new, mirrors_disk=True, creates_file=file.before is None)


def _refusal(buffer: Buffer, why: str) -> EditFailed:
    return EditFailed("unsaved", f"{buffer.label} has unsaved changes {why}", _ASK_TO_SAVE)
