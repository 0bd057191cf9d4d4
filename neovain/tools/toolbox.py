"""Run the tools of some groups, for whichever protocol serves them."""

import os
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module

from neovain.editor.connection import EditorError
from neovain.messages.errors import EditFailed, NeovainError, UsageError
from neovain.messages.wording import as_bytes
from neovain.request import Cancellation
from neovain.tools.sandbox import Sandbox, default_folders
from neovain.tools.tool import Call, Data, Group, Reply, json_line


class Toolbox(AbstractContextManager["Toolbox"]):
    """The tools of one server. Threads may share it."""

    def __init__(
        self, groups: Iterable[str], workspace: str | None = None, editor: str = ""
    ) -> None:
        """`editor` is the address of the Neovim that the server was started from."""
        self._editor = editor
        self.workspace = Sandbox([workspace]).root if workspace else None
        """The folder that the user chose, which no client can change."""
        self._start_folder = os.getcwd()
        self._running: set[Cancellation] = set()
        self._is_closed = False
        self._previous = ""
        self._caller = f"connection {os.urandom(8).hex()}"
        self._changed = threading.Condition()
        with ExitStack() as stack:
            opened: list[Group] = [
                stack.enter_context(import_module(f"neovain.tools.{name}").group())
                for name in dict.fromkeys(groups)
            ]
            self._groups = stack.pop_all()
        self.tools = {tool.name: tool for group in opened for tool in group.tools}
        self.instructions = "\n".join(filter(None, (group.instructions for group in opened)))

    def call(
        self,
        name: str,
        arguments: Data,
        *,
        roots: Sequence[str] = (),
        read_only: bool = False,
        cancellation: Cancellation | None = None,
    ) -> Reply:
        """Reply in text. Blocks, and never raises. `roots` are the client's own folders."""
        try:
            if not (tool := self.tools.get(name)):
                raise UsageError("usage", f"no such tool: {name}", f"tools: {' '.join(self.tools)}")
            given = tool.parse(arguments)
            call = Call(
                self._sandbox(roots, read_only),
                cancellation or Cancellation(),
                editor=self._editor,
                previous=self._previous,
                caller=self._caller,
            )
            if tool.destructive and not arguments.get("dry_run"):
                self._previous = name
            with self._admitting(call.cancellation):
                reply = tool.run(given, call)
        except Exception as error:
            reply = _failure(error)
        return Reply(_text(reply), reply.images, reply.is_error)

    def __exit__(self, *_: object) -> None:
        """Cancel the running calls and wait for them, so that no commit is cut short."""
        with self._changed:
            self._is_closed = True
            for cancellation in self._running:
                cancellation.cancel()
            self._changed.wait_for(lambda: not self._running)
        self._groups.close()

    def _sandbox(self, roots: Sequence[str], read_only: bool) -> Sandbox:
        folders = [self.workspace] if self.workspace else default_folders(roots, self._start_folder)
        return Sandbox(folders, read_only=read_only)

    @contextmanager
    def _admitting(self, cancellation: Cancellation) -> Iterator[None]:
        with self._changed:
            if self._is_closed:
                cancellation.cancel()
            cancellation.check()
            self._running.add(cancellation)
        try:
            yield
        finally:
            with self._changed:
                self._running.discard(cancellation)
                self._changed.notify_all()


def _failure(error: Exception) -> Reply:
    if isinstance(error, EditorError):
        fields = {"code": error.kind, "message": "; ".join([error.message, *error.hints])}
        return Reply(data=fields | error.facts, is_error=True)
    if isinstance(error, EditFailed):
        return Reply(f"{error}\n", is_error=True)
    if isinstance(error, NeovainError | OSError):
        return Reply(f"neovain: {error}\n", is_error=True)
    traceback.print_exception(error)
    return Reply(f"neovain: internal error: {error!r}\n", is_error=True)


def _text(reply: Reply) -> str:
    """JSON cannot carry a file's invalid bytes, so they are spelled out, as in `\\xe9`."""
    text = as_bytes(reply.text).decode("utf-8", "backslashreplace")
    if reply.data is None:
        return text
    line = json_line(reply.data)
    return f"{line}\n{text}" if text else line
