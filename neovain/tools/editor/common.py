"""What the editor tools share: reaching the editor, checking its tier, arguments and results."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Annotated

from pydantic import Field

from neovain.editor import Editors
from neovain.editor.buffer_writer import write
from neovain.editor.buffers import Buffer, Editor
from neovain.editor.connection import EditorError
from neovain.editor.view import WorkspaceView, editor_for
from neovain.messages.wording import clip
from neovain.tools.tool import Arguments, Call, Data, Given, Reply, Tool

_WIDTH = 200

Path = Annotated[str, Field(pattern=r"^[^\x00]+$")]
Positive = Annotated[int, Field(ge=1)]


class InBuffer(Arguments):
    """Name a buffer. With neither, most tools mean the user's."""

    path: Path | None = None
    buffer_id: int | None = None

    @property
    def is_named(self) -> bool:
        return self.path is not None or self.buffer_id is not None


class ToolView(WorkspaceView):
    """The view of one tool call, which also knows how its caller writes and wants results."""

    def __init__(self, editor: Editor, call: Call) -> None:
        super().__init__(editor, call.workspace)
        reviewer = Editors(call.editor, call.workspace.base, call.cancellation).reviewer()
        self.write = call.writer or partial(write, reviewer=reviewer)
        self.is_nvimclaw = call.is_nvimclaw

    def facts(self, buffer: Buffer) -> Data:
        facts = {"buffer_id": buffer.id, "path": self.name_of(buffer)}
        for name in "filetype", "modified", "readonly", "line_count", "changedtick", "cursor":
            facts[name] = getattr(buffer, name)
        return facts | {"name": buffer.name, "buftype": ""} if self.is_nvimclaw else facts

    def text(self, lines: list[str]) -> Data:
        if self.is_nvimclaw:
            return {"content": "\n".join(lines), "lines": lines}
        return {"lines": lines}


def editor_tool(
    name: str,
    description: str,
    arguments: type[Given],
    act: Callable[[Given, ToolView], Data],
    *,
    read_only: bool = True,
    destructive: bool = False,
    open_world: bool = False,
) -> Tool[Given]:
    """One that is not `read_only` needs the privileged tier. A result's `report` is its text."""

    def run(given: Given, call: Call) -> Reply:
        with editor_for(call.workspace, call.editor, call.cancellation) as editor:
            if not read_only:
                editor.require_privilege()
            if destructive and call.workspace.read_only:
                raise EditorError("read_only", "the host is in read-only mode")
            data = act(given, ToolView(editor, call))
        return Reply(data.pop("report", ""), data=data)

    return Tool(f"editor_{name}", description, arguments, run, read_only, destructive, open_world)


def line_hash(lines: list[str]) -> str:
    return sha256("\n".join(lines).encode(errors="surrogateescape")).hexdigest()


def excerpt(line: str) -> str:
    return clip(line, _WIDTH)


def bad(param: str, message: str) -> EditorError:
    return EditorError("unknown_param", message, param=param)


def span(start: int, end: int, line_count: int) -> tuple[int, int]:
    """Check a range of lines from 0, whose `end` is excluded or is -1."""
    stop = line_count if end == -1 else end
    if not 0 <= start <= stop <= line_count:
        raise bad("end", f"lines {start} to {end} are not a range within 0 to {line_count}")
    return start, stop
