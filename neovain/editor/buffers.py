"""An editor's buffers, as they were when last asked."""

import codecs
import os
from typing import Any, NamedTuple

from neovain.editor.connection import EditorConnection, EditorError
from neovain.store.paths import is_under, shown
from neovain.text import BOM, FILE_FORMATS, Text

# Where Vim's name is not Python's, or means another byte order.
_CODECS = {
    "": "utf-8",
    "utf-16": "utf-16-be",
    "ucs-2": "utf-16-be",
    "ucs-2le": "utf-16-le",
    "ucs-4": "utf-32-be",
    "ucs-4le": "utf-32-le",
}


class Buffer(NamedTuple):
    """A loaded buffer that holds a file or could: never a terminal, a help page or a chat."""

    id: int
    name: str
    path: str
    """The real path; empty if it has no name."""
    label: str
    """How messages name it."""
    window: int
    """0 if it is hidden."""
    is_listed: bool
    last_used: int
    filetype: str
    modified: bool
    readonly: bool
    modifiable: bool
    line_count: int
    changedtick: int
    cursor: dict[str, int]
    fileformat: str
    fileencoding: str
    bom: bool
    final_newline: bool

    def to_bytes(self, lines: list[str]) -> bytes:
        """What saving would write. Raises UnicodeError or LookupError."""
        lines = [] if lines == [""] else lines
        newline = FILE_FORMATS[self.fileformat]
        return Text(lines, newline, None, self.final_newline, self.bom, self._codec).encode()

    def to_lines(self, data: bytes) -> list[str]:
        """Raises ValueError or LookupError for bytes that its encoding or endings do not fit."""
        newline = FILE_FORMATS[self.fileformat]
        content = data.decode(self._codec, "surrogateescape").removeprefix(BOM)
        if newline != "\n" and "\n" in content.replace(newline, ""):
            raise ValueError("other line endings")
        return content.removesuffix(newline).split(newline)

    @property
    def _codec(self) -> str:
        return codecs.lookup(_CODECS.get(self.fileencoding, self.fileencoding)).name


class Editor:
    """A running Neovim: its tier, its folders and its buffers."""

    def __init__(self, connection: EditorConnection, folder: str) -> None:
        """Messages name files from `folder`."""
        self.connection, self._folder = connection, folder
        self.refresh()

    def refresh(self) -> None:
        found = self.connection.call("look.survey")
        self.tier: str = found["tier"]
        self.root: str = found["root"]
        """The plugin's `workspace_root`; empty if none is set."""
        self.cwd: str = found["cwd"]
        self.mode: str = found["mode"]
        self.focused: int = found["focused"]
        self.buffers = {
            facts["id"]: self._buffer(facts)
            for facts in found["buffers"]
            if not facts["name"] or os.path.isabs(facts["name"])  # else it is a plugin's URL
        }
        latest = max(self.buffers.values(), key=lambda b: (b.is_listed, b.last_used), default=None)
        self.current = self.buffers.get(found["current"], latest)
        """The one that the user is in, or was in last."""

    def holds(self, path: str) -> bool:
        return not self.root or is_under(path, self.root)

    def require_privilege(self, why: str = "this needs the privileged tier") -> None:
        if self.tier != "privileged":
            hint = "only the user can allow it, with :Neovain tier privileged"
            raise EditorError("tier_denied", f"{why}, and the editor is in the safe tier", hint)

    def read(self, buffer: Buffer, start: int = 0, stop: int = -1) -> tuple[Buffer, list[str]]:
        """Some lines, and the buffer with the changedtick that they belong to."""
        found = self.connection.call("look.lines", buffer=buffer.id, start=start, stop=stop)
        lines = found["text"].split("\n") if found["count"] else []
        return buffer._replace(changedtick=found["changedtick"]), lines

    def _buffer(self, facts: dict[str, Any]) -> Buffer:
        path = facts["name"] and os.path.realpath(facts["name"])
        label = shown(path, self._folder) if path else f"buffer {facts['id']}"
        return Buffer(path=path, label=label, **facts)
