"""The screen at one moment, and the difference between two. Rows and columns count from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, Literal, NamedTuple

from neovain.screen.grid import Frame, Mode, Position, Row

State = Literal["ready", "blocked", "busy"]


class CurrentBuffer(NamedTuple):
    """The current buffer."""

    id: int
    name: str


class CurrentWindow(NamedTuple):
    """The current window, and where its cursor is in the buffer, in characters from 1."""

    id: int
    line: int
    column: int


class FloatingWindow(NamedTuple):
    """A floating window: the box that is drawn, border included."""

    win_id: int
    relative: str
    row: int
    col: int
    width: int
    height: int
    zindex: int


class CompletionMenu(NamedTuple):
    """The completion menu. `items` are those in view, and `selected` is an index into them."""

    row: int
    col: int
    width: int
    height: int
    total: int
    items: list[str]
    selected: int | None


class HighlightRun(NamedTuple):
    """Neighbouring cells that have the same highlight groups."""

    row: int
    col: int
    width: int
    text: str
    groups: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Snapshot:
    """The screen at one moment, with what Neovim said of its windows."""

    frame: Frame
    state: State
    """Blocked: at a prompt or a half-typed key. Unless it is ready, only the cells are known."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """From facts.lua."""
    output: str = ""
    """What the command printed, in the snapshot that `Session.command` returns."""

    @cached_property
    def lines(self) -> list[str]:
        return [_text(row).rstrip(" ") for row in self.frame.cells]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def rows(self) -> int:
        return len(self.frame.cells)

    @property
    def cols(self) -> int:
        return len(self.frame.cells[0]) if self.frame.cells else 0

    @property
    def cursor(self) -> Position:
        return self.frame.cursor

    @property
    def mode(self) -> Mode:
        return self.frame.mode

    @property
    def buffer(self) -> CurrentBuffer | None:
        return CurrentBuffer(*self.facts["buffer"]) if self.facts else None

    @property
    def window(self) -> CurrentWindow | None:
        return CurrentWindow(*self.facts["window"]) if self.facts else None

    @property
    def floats(self) -> list[FloatingWindow]:
        return [FloatingWindow(*fields) for fields in self.facts.get("floats", ())]

    @property
    def menu(self) -> CompletionMenu | None:
        """Read from the cells, since Neovim lists the items only for Insert mode."""
        if "menu" not in self.facts:
            return None
        row, col, width, height, total = map(int, self.facts["menu"])
        rows = self._box(row, col, width, height)
        chosen = (i for i, r in enumerate(rows) if any("PmenuSel" in c.style.groups for c in r))
        items = [_text(cells).strip() for cells in rows]
        return CompletionMenu(row, col, width, height, total, items, next(chosen, None))

    @property
    def highlights(self) -> list[HighlightRun]:
        found = []
        for row, whole in enumerate(self.frame.cells):
            col = 0
            for groups, run in groupby(whole, lambda cell: cell.style.groups):
                cells = tuple(run)
                if groups:
                    found.append(HighlightRun(row, col, len(cells), _text(cells), groups))
                col += len(cells)
        return found

    def png(self, path: str | Path | None = None) -> bytes:
        """A screenshot, which is also saved if there is a path."""
        from neovain.screen.picture import png  # Pillow is optional

        data = png(self.frame)
        if path:
            Path(path).write_bytes(data)
        return data

    def __contains__(self, text: str) -> bool:
        """Also finds text that wraps, on the whole screen or within a window."""
        panes = [(0, 0, self.cols, self.rows), *self.facts.get("panes", ())]
        unwrapped = ("".join(map(_text, self._box(*pane))) for pane in panes)
        return text in self.text or any(text in pane for pane in unwrapped)

    def __repr__(self) -> str:
        return f"<Snapshot, {self.state}:\n{self.text}>"

    def __str__(self) -> str:
        return self.text

    def _box(self, row: int, col: int, width: int, height: int) -> list[Row]:
        return [cells[col : col + width] for cells in self.frame.cells[row : row + height]]


class RowChange(NamedTuple):
    """A row's text in two snapshots: None where the screen was too small to have it."""

    row: int
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Diff:
    """What changed on the screen between two snapshots."""

    before: Snapshot
    after: Snapshot

    @property
    def changed(self) -> bool:
        return self.before.frame != self.after.frame

    @property
    def row_changes(self) -> list[RowChange]:
        pairs = enumerate(zip_longest(self.before.lines, self.after.lines))
        return [RowChange(row, old, new) for row, (old, new) in pairs if old != new]

    @property
    def restyled(self) -> list[int]:
        """The rows in which only highlights changed."""
        pairs = enumerate(zip(self.before.frame.cells, self.after.frame.cells, strict=False))
        return [row for row, (old, new) in pairs if old != new and _text(old) == _text(new)]


def _text(cells: Row) -> str:
    return "".join([cell.text for cell in cells])
