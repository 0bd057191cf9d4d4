"""List the lines that a caller could not foresee, under their file and enclosing definition."""

import sys
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from neovain.messages.wording import a_few, clip, counted, quote_name
from neovain.report.file_diff import FileDiff
from neovain.report.repointed import without_repeats
from neovain.syntax.enclosing import enclosing_name
from neovain.text.align import equal_ahead
from neovain.text.lines import Region, depth, indent_of, is_blank

_MOST_ROWS = 40
_SAMPLE_ROWS = 16  # of a list that cannot be whole
_LONGEST_RUN = 5
_MOST_REPEATS = 5
_WIDTH = 110


class _Row(NamedTuple):
    """One line of the list."""

    sign: str
    """Plus for added, minus for removed, and a tilde for changed."""
    text: str
    lines: list[str]
    row: int
    """Where it stands in `lines`."""
    starts_run: bool = True
    size: int = 1
    """How many changed lines it tells of."""
    repeats: tuple[int, ...] = ()
    """Other rows that read the same."""


class _Group(NamedTuple):
    """Files with the same changes."""

    names: list[str]
    rows: list[_Row]


def changed_rows(files: list[FileDiff], *, needs_names: bool, way_to_rest: str) -> list[str]:
    """Every file gets the same most rows, so a big change shrinks before a small one does."""
    by_change: dict[object, _Group] = {}
    listed, edits = without_repeats(files)
    for file in files:
        if rows := _merged([[*_rows(file, edit)] for edit in edits[file]]):
            change = tuple((row.sign, row.text, row.size) for row in rows)
            by_change.setdefault(change, _Group([], rows)).names.append(file.revision.name)
    groups = [*by_change.values()]

    def length(most: int) -> int:
        return sum(needs_names + min(len(group.rows), most) for group in groups)

    # A list that is nearly whole is worth its rows. Of a far longer one, a sample tells as much.
    room = _SAMPLE_ROWS if length(sys.maxsize) > 2 * _MOST_ROWS else _MOST_ROWS
    too_many = bisect_left(range(room + 1), True, key=lambda n: length(n) > room)
    most, left = max(too_many - 1, 1), 0
    for names, rows in groups:
        shown = rows[:most] if len(listed) < _MOST_ROWS else []
        left += sum(row.size for row in rows[len(shown) :]) * len(names)
        if shown and needs_names:
            listed.append(a_few([*map(quote_name, names)]))
        listed += [_printed(row, names) for row in shown]
    return [*listed, f"... {counted(left, 'more line')}; {way_to_rest}"] if left else listed


def _merged(edits: list[list[_Row]]) -> list[_Row]:
    """Edits that each bring the same text are one row."""
    merged: dict[object, _Row] = {}
    for index, rows in enumerate(edits):
        is_plain = len({(row.sign, row.text, row.size) for row in rows}) == len(rows) <= 2
        for row in rows:
            key = (row.sign, row.text) if is_plain and row.sign == "~" else (index, row.row)
            if first := merged.get(key):
                repeats = (*first.repeats, row.row)[:_MOST_REPEATS]
                row = first._replace(size=first.size + row.size, repeats=repeats)
            merged[key] = row
    return [*merged.values()]


def _printed(row: _Row, names: list[str]) -> str:
    """A removed line has no number, nor has one that several files share."""
    is_placed = len(names) == 1 and row.starts_run
    number = str(row.row + 1) if len(names) == 1 and row.sign != "-" else ""
    if row.repeats:
        others = [f",{each + 1}" for each in row.repeats] if number else []
        is_all = len(others) + 1 == row.size
        count = "" if is_all else f"  ({counted(row.size, 'line')})"
        return f"{row.sign}{number}{''.join(others)} {row.text}{count}"
    owner = enclosing_name(names[0], row.lines, row.row) if is_placed else ""
    return f"{row.sign}{number}{f' {owner}:' if owner else ''} {row.text}"


def _rows(file: FileDiff, edit: Region) -> Iterator[_Row]:
    """Of a line that changed, only the new text is shown."""
    (a, b, c, d), old, new = edit, file.old.lines, file.new.lines
    went, came = ([*filter(None, map(str.strip, each))] for each in (old[a:b], new[c:d]))
    if went == came:
        yield _layout_row(old, new, edit)
        return
    if not came:
        yield from _run("-", old, range(a, b), [])
        return
    first, *others = _run("~" if went else "+", new, range(c, d), old[a:b])
    note = f"  (was {counted(len(went), 'line')})" if len(went) > len(came) else ""
    yield from [first._replace(text=first.text + note), *others]


def _layout_row(old: list[str], new: list[str], edit: Region) -> _Row:
    a, b, c, d = edit
    pairs = zip(old[a:b], new[c:d], strict=False)
    shift = next((depth(now) - depth(was) for was, now in pairs if not is_blank(was)), 0)
    if b - a != d - c:
        text = f"(blank lines {d - c - (b - a):+})"
    else:
        text = f"({counted(d - c, 'line')}, {f'indent {shift:+}' if shift else 'other spaces'})"
    return _Row("~", text, new, c, size=max(b - a, d - c))


def _run(sign: str, lines: list[str], span: range, before: list[str]) -> Iterator[_Row]:
    rows = [row for row in span if not is_blank(lines[row])]
    if len(before) == len(span):
        rows = [row for row in rows if lines[row] != before[row - span.start]] or rows
    margin = min((len(indent_of(lines[row])) for row in rows), default=0)
    # Lines that are reworded one by one are separate changes, and the list's own limit holds.
    is_long = len(rows) > _LONGEST_RUN and len(before) != len(span)
    for row in islice(rows, 2 if is_long else None):
        was = before[row - span.start][margin:] if len(before) == len(span) else ""
        yield _Row(sign, _clipped(lines[row][margin:], was), lines, row, row == rows[0])
    if is_long:
        rest = span.stop - rows[2]
        yield _Row(sign, f"... and {counted(rest, 'line')}", lines, rows[2], False, rest)


def _clipped(text: str, was: str) -> str:
    """Skip ahead in a line whose change would be cut off."""
    same = equal_ahead(text, was, 0, 0, min(len(text), len(was))) if len(text) > _WIDTH else 0
    return clip(f"...{text[same - 30 :]}" if same > _WIDTH - 30 else text, _WIDTH)
