"""An editor tool as plain data in and out, so that any protocol can serve it under any name."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any, Generic

from pydantic import Field

from neovain.editor.buffers import Buffer
from neovain.editor.connection import EditorError
from neovain.editor.view import View, view_of
from neovain.messages.wording import clip
from neovain.tools.table import Arguments, Call, Given

_WIDTH = 200

Data = dict[str, Any]
Path = Annotated[str, Field(pattern=r"^[^\x00]+$")]
Positive = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Command(Generic[Given]):
    name: str
    """As in nvimclaw, after `nvim.`."""
    description: str
    arguments: type[Given]
    run: Callable[[Given, View], Data]
    privileged: bool = False
    destructive: bool = False
    unconfined: bool = False

    def __call__(self, given: Given, call: Call) -> Data:
        """Fails with a `NeovainError`; an `EditorError` has nvimclaw's code and fields."""
        with view_of(call.workspace, call.cancellation, call.editor, call.writer) as view:
            if self.privileged:
                view.editor.require_privilege()
            if self.destructive and call.workspace.read_only:
                raise EditorError("read_only", "the host is in read-only mode")
            return self.run(given, view)


class Nothing(Arguments):
    pass


class Target(Arguments):
    path: Path | None = None
    buffer_id: int | None = None

    @property
    def is_named(self) -> bool:
        return self.path is not None or self.buffer_id is not None


def line_hash(lines: list[str]) -> str:
    return sha256("\n".join(lines).encode(errors="surrogateescape")).hexdigest()


def excerpt(line: str) -> str:
    return clip(line, _WIDTH)


def facts(view: View, buffer: Buffer) -> Data:
    return {
        "buffer_id": buffer.id,
        "path": view.name_of(buffer),
        "name": buffer.name,
        "filetype": buffer.filetype,
        "buftype": "",
        "modified": buffer.modified,
        "readonly": buffer.readonly,
        "line_count": buffer.line_count,
        "changedtick": buffer.changedtick,
        "cursor": buffer.cursor,
    }


def bad(param: str, message: str) -> EditorError:
    return EditorError("unknown_param", message, param=param)


def span(start: int, end: int, line_count: int) -> tuple[int, int]:
    stop = line_count if end == -1 else end
    if not 0 <= start <= stop <= line_count:
        raise bad("end", f"lines {start} to {end} are not a range within 0 to {line_count}")
    return start, stop
