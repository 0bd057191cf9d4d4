"""Plain facts about lines of text: indents, blank lines, and where a passage stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

Region = tuple[int, int, int, int]
"""Lines of two texts that stand in each other's place: `old[a:b]` and `new[c:d]`."""

TAB_COLUMNS = 8


class LineEdit(NamedTuple):
    """Rows `start` to `stop` (from 0, `stop` excluded) give way to `lines`."""

    start: int
    stop: int
    lines: list[str]

    @property
    def region(self) -> Region:
        """Where it lies in the text before it, and in the text after it."""
        return self.start, self.stop, self.start, self.start + len(self.lines)


class ForeseenEdit(LineEdit):
    """One that does just what its step said, so that a report need not show it."""


def row_after(edits: list[LineEdit], row: int) -> int:
    """Where a row stands once some edits are made, one after the other."""
    for start, stop, new in edits:
        if row >= stop:
            row += len(new) - (stop - start)
        elif row >= start:
            row = min(row, start + len(new))
    return row


def is_blank(line: str) -> bool:
    return not line or line.isspace()


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def depth(line: str) -> int:
    return len(indent_of(line).expandtabs(TAB_COLUMNS))


def text_above(lines: list[str], index: int) -> int:
    """Find the nearest line above `index` that is not blank, or -1."""
    index -= 1
    while index >= 0 and is_blank(lines[index]):
        index -= 1
    return index


def text_below(lines: list[str], index: int) -> int:
    """Find the nearest line below `index` that is not blank, or the number of lines."""
    index += 1
    while index < len(lines) and is_blank(lines[index]):
        index += 1
    return index


def blanks_above(lines: list[str], index: int) -> int:
    return index - text_above(lines, index) - 1


def blanks_below(lines: list[str], index: int) -> int:
    return text_below(lines, index) - index - 1


def offsets_of(text: str, part: str) -> Iterator[int]:
    """Every place where `part` starts, even inside another copy of it."""
    offset = text.find(part)
    while offset >= 0:
        yield offset
        offset = text.find(part, offset + 1)


def word_offsets(line: str, word: str, letter: str = r"\w") -> Iterator[int]:
    """Where a word stands alone. No regex is built from it: compiling one for each step is slow."""
    is_letter = re.compile(letter).match
    for at in offsets_of(line, word):
        if not (at and is_letter(line, at - 1)) and not is_letter(line, at + len(word)):
            yield at
