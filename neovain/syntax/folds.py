"""Which rows of a long file the parser need not see, so that a step costs what its blocks do.

A fold is one whole member of a body, with siblings on both sides. The text still parses without
it, and means the same. Rows keep their numbers, so verbs need not know; they only say which rows
they are about to rely on. docs/architecture.md tells the rest.
"""

from bisect import bisect_left
from functools import cached_property

from neovain.text.lines import LineEdit

MARGIN = 11
"""How many folds open on each side of one that is needed or edited."""

_RETRY_READINGS = 50
_OPEN, _FIRST, _REST = 0, 1, 2

Span = tuple[int, int]
"""Rows from one up to another."""


class FoldingHistory:
    """How verbs have used a document, which says whether to fold it."""

    readings = 0
    """How many verbs have needed its structure; below zero while folding is put off."""
    rows_at_folding = 0

    def put_off(self) -> None:
        self.readings = -_RETRY_READINGS


class Folds:
    """For each depth of nesting, a byte for each row. It is never changed in place."""

    def __init__(self, count: int, levels: list[bytearray] | None = None) -> None:
        self._count, self._levels = count, levels or []

    @cached_property
    def shown(self) -> list[Span]:
        spans = [(0, self._count)]
        for level in self._levels:
            outer, spans = spans, []
            for start, stop in outer:
                while (first := level.find(_OPEN, start, stop)) >= 0:
                    start = level.find(_FIRST, first, stop)
                    start = stop if start < 0 else start
                    spans.append((first, start))
        return spans

    @cached_property
    def starts(self) -> list[int]:
        """The first row of each stretch that is hidden."""
        return [stop for _, stop in self.shown if stop < self._count]

    def hides(self, start: int, stop: int) -> bool:
        """Whether any of these rows is folded."""
        index = bisect_left(self.shown, (start + 1,)) - 1
        first_hidden = max(self.shown[index][1], start) if index >= 0 else start
        return first_hidden < min(stop, self._count)

    def closed(self, members: list[tuple[int, int, int, int]]) -> "Folds":
        """Fold members, each given by its depth, its first and last rows, and the next one's."""
        levels = self._copies()
        for depth, first, last, following in members:
            levels += [bytearray(self._count) for _ in range(depth + 1 - len(levels))]
            folded = levels[depth].find(_FIRST, first, following)
            stop = following if folded < 0 else folded
            if stop > last:
                levels[depth][first:stop] = bytes([_FIRST] + [_REST] * (stop - first - 1))
        return Folds(self._count, levels)

    def opened(self, spans: list[Span]) -> "Folds":
        levels = self._copies()
        for level in levels:
            for start, stop in spans:
                _open(level, start, stop)
        return Folds(self._count, levels)

    def edited(self, edits: list[LineEdit]) -> "Folds":
        """Follow edits, given from the bottom up."""
        levels, count = self._copies(), self._count
        for start, stop, lines in edits:
            added = len(lines)
            for level in levels:
                _open(level, max(start - 1, 0), stop + 1)
                level[start:stop] = bytes(added)
            count += added - (stop - start)
        return Folds(count, levels)

    def _copies(self) -> list[bytearray]:
        return [level.copy() for level in self._levels]


def _open(level: bytearray, start: int, stop: int) -> None:
    """Open the folds that hold any of these rows, and a margin of those that touch them."""
    if level.count(_OPEN, start, stop) == len(level[start:stop]):
        return
    for _ in range(MARGIN):
        if start and level[start - 1] != _OPEN:
            start = level.rfind(_FIRST, 0, start)
        if stop < len(level) and level[stop] != _OPEN:
            stop = _end_of_fold(level, stop)
    stop = min(stop, len(level))
    level[start:stop] = bytes(stop - start)


def _end_of_fold(level: bytearray, row: int) -> int:
    following = level.find(_FIRST, row + 1)
    limit = len(level) if following < 0 else following
    opening = level.find(_OPEN, row, limit)
    return limit if opening < 0 else opening
