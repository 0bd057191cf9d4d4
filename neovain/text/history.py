"""Tell some of a text's edits from the others, however they lie among each other."""

from collections.abc import Sequence
from itertools import chain

from neovain.text.diff import diff_lines
from neovain.text.lines import LineEdit


def with_only(original: list[str], edits: Sequence[LineEdit], are_kept: list[bool]) -> list[str]:
    """The text with only some edits made, so that its diff to the result is the others.

    `edits` are in the order in which they were made.
    """
    if not any(are_kept):
        return original
    rows = _Rows(original)
    for (start, stop, new), is_kept in zip(edits, are_kept, strict=True):
        for a, b, c, d in reversed(diff_lines(rows.lines[start:stop], new).edits):
            follow = rows.follow_kept if is_kept else rows.follow_other
            follow(start + a, start + b, new[c:d])
    return rows.kept(0, len(rows.lines)) + rows.gone[-1]


class _Rows:
    """A text as it stands, and what the other edits have put in and taken out."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines.copy()
        self.gone: list[list[str]] = [[]] * (len(lines) + 1)
        """What was taken out above each row, and at the end."""
        self._is_new = [False] * len(lines)
        self._displaced: set[str] = set()
        """New lines that a kept edit took away. A move brings them back."""

    def kept(self, start: int, stop: int) -> list[str]:
        found = []
        for row in range(start, stop):
            found += self.gone[row]
            if not self._is_new[row]:
                found.append(self.lines[row])
        return found

    def follow_other(self, start: int, stop: int, new: list[str]) -> None:
        self._splice(start, stop, new, [True] * len(new), self.kept(start, stop))

    def follow_kept(self, start: int, stop: int, new: list[str]) -> None:
        if len(new) == stop - start:
            self.lines[start:stop] = new
            return
        self._displaced.update(self.lines[r].strip() for r in range(start, stop) if self._is_new[r])
        are_new = [line.strip() in self._displaced for line in new]
        self._splice(start, stop, new, are_new, [*chain(*self.gone[start:stop])])

    def _splice(
        self, start: int, stop: int, new: list[str], are_new: list[bool], gone: list[str]
    ) -> None:
        self.lines[start:stop], self._is_new[start:stop] = new, are_new
        self.gone[start:stop] = [[]] * len(new)
        self.gone[start] = gone + self.gone[start]
