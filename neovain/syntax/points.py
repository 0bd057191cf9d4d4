"""Places within lines, and edits between two of them."""

from collections.abc import Iterable, Iterator

from neovain.text.lines import LineEdit

Point = tuple[int, int]
"""A row and a column in characters, both from 0."""
TextEdit = tuple[Point, Point, str]
"""The text from one point up to another gives way to this. Every line ends in a newline."""


def text_between(lines: list[str], start: Point, end: Point) -> str:
    rows = [*lines[start[0] : end[0] + 1], ""][: end[0] - start[0] + 1]
    rows[-1] = rows[-1][: end[1]]
    rows[0] = rows[0][start[1] :]
    return "\n".join(rows)


def line_edits(lines: list[str], changes: Iterable[TextEdit]) -> list[LineEdit]:
    """The same changes as edits of whole lines, in order. Those that share a line become one."""
    groups: list[list[TextEdit]] = []
    for change in sorted(changes, key=lambda change: change[:2]):
        if groups and change[0][0] <= groups[-1][-1][1][0]:
            groups[-1].append(change)
        else:
            groups.append([change])
    return [_line_edit(lines, group) for group in groups]


def _line_edit(lines: list[str], group: list[TextEdit]) -> LineEdit:
    first, (last, column) = group[0][0][0], group[-1][1]
    pieces, done = [], (first, 0)
    for start, end, text in group:
        pieces += [text_between(lines, done, start), text]
        done = end
    text = "".join(pieces)
    if column or (text and not text.endswith("\n")):
        text += text_between(lines, done, (last + 1, 0)) if last < len(lines) else "\n"
        last = min(last + 1, len(lines))
    return LineEdit(first, last, text.split("\n")[:-1])


def shifted(points: Iterable[Point], changes: Iterable[TextEdit]) -> Iterator[Point]:
    """Where points that are in order, and outside the changes, stand once those are made."""
    pending = sorted(changes, reverse=True)
    rows = columns = 0
    last_row = -1  # the row that `columns` applies to
    for point in points:
        while pending and pending[-1][1] <= point:
            start, end, text = pending.pop()
            left = start[1] + (columns if start[0] == last_row else 0)
            columns = len(text.rpartition("\n")[2]) + (0 if "\n" in text else left) - end[1]
            rows, last_row = rows + text.count("\n") - (end[0] - start[0]), end[0]
        yield point[0] + rows, point[1] + (columns if point[0] == last_row else 0)
