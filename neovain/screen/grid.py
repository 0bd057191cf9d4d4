"""Keep a copy of the screen from Neovim's redraw events; see `:help ui-linegrid`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Style(NamedTuple):
    """Colours, bold and so on (`:help ui-event-hl_attr_define`), and groups, topmost last."""

    attributes: Mapping[str, Any] = {}
    groups: tuple[str, ...] = ()


class Cell(NamedTuple):
    """One place on the screen. Its text is empty in the right half of a wide character."""

    text: str
    style: Style


class Position(NamedTuple):
    """A place on the screen, in cells from 0."""

    row: int
    col: int


class Mode(NamedTuple):
    """Neovim's mode, as in `:help ui-event-mode_change`."""

    name: str
    index: int  # type: ignore[assignment]  # hides tuple.index
    cursor_shape: str = "block"


Row = tuple[Cell, ...]
_BLANK = Cell(" ", Style())


@dataclass(frozen=True)
class Frame:
    """The screen at the end of a redraw. Frames that look the same are equal."""

    cells: tuple[Row, ...] = field(default=(), repr=False)
    cursor: Position = Position(0, 0)  # noqa: RUF009
    mode: Mode = Mode("normal", 0)  # noqa: RUF009
    colors: tuple[int, int] = (0xFFFFFF, 0)
    """The default foreground and background."""
    paints: int = field(default=0, compare=False)
    """Goes up whenever cells are drawn, changed or not."""


class Grid:
    """Turns redraw events into frames. One thread feeds it; any may read `frame`."""

    def __init__(self) -> None:
        self.frame = Frame()
        self._rows: list[Row] = []
        self._styles = {0: _BLANK.style}
        self._cursor, self._mode = self.frame.cursor, self.frame.mode
        self._colors = self.frame.colors
        self._shapes: dict[int, str] = {}
        self._paints = 0

    def feed(self, events: list[list[Any]]) -> None:
        """Apply redraw events. A handler takes `*_`, as later versions may add parameters."""
        for name, *calls in events:
            if handle := getattr(self, f"_on_{name}", None):
                for arguments in calls:
                    handle(*arguments)

    def _on_flush(self, *_: Any) -> None:
        self.frame = Frame(tuple(self._rows), self._cursor, self._mode, self._colors, self._paints)

    def _on_grid_resize(self, grid: int, width: int, height: int, *_: Any) -> None:
        rows = [*self._rows, *[()] * height][:height]
        self._rows = [(row + (_BLANK,) * width)[:width] for row in rows]

    def _on_grid_clear(self, *_: Any) -> None:
        self._rows = [(_BLANK,) * len(row) for row in self._rows]

    def _on_grid_line(self, grid: int, row: int, col: int, runs: list[list[Any]], *_: Any) -> None:
        cells: list[Cell] = []
        style = _BLANK.style
        for run in runs:
            if len(run) > 1:
                style = self._styles.get(run[1], _BLANK.style)
            cells += [Cell(run[0], style)] * (run[2] if len(run) > 2 else 1)
        self._paint(row, col, tuple(cells))

    def _on_grid_scroll(
        self, grid: int, top: int, bottom: int, left: int, right: int, by: int, *_: Any
    ) -> None:
        before = self._rows.copy()
        for row in range(max(top, top - by), min(bottom, bottom - by)):
            self._paint(row, left, before[row + by][left:right])

    def _on_grid_cursor_goto(self, grid: int, row: int, col: int, *_: Any) -> None:
        self._cursor = Position(row, col)

    def _on_default_colors_set(self, foreground: int, background: int, *_: Any) -> None:
        self._colors = foreground, background

    def _on_hl_attr_define(
        self, number: int, attributes: Any, terminal: Any, sources: list[dict[str, Any]], *_: Any
    ) -> None:
        names = (source.get("ui_name") or source.get("hi_name", "") for source in sources)
        self._styles[number] = Style(attributes, tuple(dict.fromkeys(filter(None, names))))

    def _on_mode_info_set(self, is_styled: bool, modes: list[dict[str, Any]], *_: Any) -> None:
        self._shapes = {i: mode.get("cursor_shape", "block") for i, mode in enumerate(modes)}

    def _on_mode_change(self, name: str, index: int, *_: Any) -> None:
        self._mode = Mode(name, index, self._shapes.get(index, "block"))

    def _paint(self, row: int, col: int, cells: Row) -> None:
        if row < len(self._rows):
            old = self._rows[row]
            self._rows[row] = (old[:col] + cells + old[col + len(cells) :])[: len(old)]
            self._paints += 1
