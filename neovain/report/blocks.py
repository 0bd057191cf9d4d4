"""Classify a change: which blocks of lines moved, were reindented, deleted, inserted or changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from neovain.report.matching import LineMatcher
from neovain.report.replacements import MIN_LINES, ReplacementLearner, Swap, line_pairs
from neovain.report.runs import Group, LineRun, find_runs, grouped, split_by_shift, split_moved
from neovain.text.lines import Region

Kind = Literal["inserted", "deleted", "changed", "reindented", "moved", "copied", "reordered"]
_Piece = tuple[Kind, int, int, int, int]
_Spans = list[tuple[int, int]]

_SHARED = 2  # lines that do not split a rewrite
_MANY = 8


class ChangedBlock:
    """Lines `old` became lines `new`. An empty range tells where the other one would stand."""

    __slots__ = ("kind", "new", "old", "passed", "shift")

    def __init__(self, kind: Kind, old: range, new: range, shift: str = "") -> None:
        self.kind, self.old, self.new, self.shift = kind, old, new, shift
        self.passed = range(0)
        """The new lines that a moved block went past."""


class BlockAnalysis:
    """All that is known about a change, as data."""

    def __init__(
        self,
        old: list[str],
        new: list[str],
        edits: list[Region],
        deadline: float,
        known: Sequence[Swap] = (),
    ) -> None:
        self.replacer = replacer = ReplacementLearner(old, new, edits, known)
        self._least = 1 if known else MIN_LINES
        if sum([b - a for a, b, _, _ in edits]) >= self._least:
            replacer.learn(line_pairs(edits))
            edits = self._unexplained(edits)
            replacer.spread(edits)
        runs = self._match(edits, deadline)
        # Only now do the lines inside a moved or reindented block have partners to learn from.
        if self.finished and self._learn_from(runs):
            runs = self._match(edits, deadline)

        stayed, moved = split_moved(runs, self.old)
        self.stayed = self._by_shift(stayed)
        self.moved = [self._by_shift(group) for group in moved]
        self.runs = sorted(
            [*self.stayed, *(run for group in self.moved for run in group)], key=lambda run: run.c
        )
        blocks = [*map(self._move, self.moved), *self._reindents(), *self._differences()]
        self.blocks = sorted(blocks, key=lambda block: (block.new.start, bool(block.new)))

    def _unexplained(self, edits: list[Region]) -> list[Region]:
        patched, new = self.replacer.patched, self.replacer.new
        return [e for e in edits if patched[e[0] : e[1]] != new[e[2] : e[3]]]

    def _match(self, edits: list[Region], deadline: float) -> list[LineRun]:
        self.edits = self._unexplained(edits)
        matcher = LineMatcher(self.replacer.patched, self.replacer.new, self.edits)
        self.old, self.new = matcher.old, matcher.new
        self.finished = matcher.run(deadline)
        return find_runs(matcher)

    def _learn_from(self, runs: list[LineRun]) -> bool:
        spans = [(run.a, run.b, run.c, run.d) for run in runs if run.edited]
        start, end = LineRun(0, 0, 0), LineRun(len(self.old.keys), len(self.new.keys), 0)
        for group in grouped([start, *runs, end]):
            spans += [(left.b, right.a, left.d, right.c) for left, right in pairwise(group)]
        pairs = [(self.old.numbers[i], self.new.numbers[j]) for i, j in line_pairs(spans)]
        enough = len(pairs) + len(self.replacer.replaced) >= self._least
        return enough and self.replacer.learn(pairs)

    def _by_shift(self, runs: list[LineRun]) -> list[LineRun]:
        return [part for run in runs for part in split_by_shift(run, self.old, self.new)]

    def _whole(self, kind: Kind, runs: list[LineRun]) -> ChangedBlock:
        shifts = {run.shift for run in runs if not run.edited}
        shift = "changed" if len(shifts) > 1 else "".join(shifts)
        old, new = self.old.span(runs[0].a, runs[-1].b), self.new.span(runs[0].c, runs[-1].d)
        return ChangedBlock(kind, old, new, shift)

    def _move(self, group: Group) -> ChangedBlock:
        block = self._whole("moved", group)
        was = bisect_left(self.stayed, group[0].a, key=lambda run: run.a)
        now = bisect_left(self.stayed, group[0].c, key=lambda run: run.c)
        first, last = sorted((was, now))
        block.passed = self.new.span(self.stayed[first].c, self.stayed[last - 1].d)
        return block

    def _reindents(self) -> Iterator[ChangedBlock]:
        """Join the shifted runs that only changed lines part. Many different shifts are one."""
        stretches: list[list[LineRun]] = []
        last = None
        for run in self.stayed:
            if run.shift:
                if last is None or not _continues(last, run):
                    stretches.append([])
                stretches[-1].append(run)
            if not run.edited:
                last = run if run.shift else None
        shifted = [run for stretch in stretches for run in stretch]
        if len(stretches) > _MANY and _is_conversion(shifted):
            stretches = [shifted]
        for stretch in stretches:
            parts = [[stretch[0]]]
            for left, right in pairwise(stretch):
                if left.shift != right.shift:
                    parts.append([])
                parts[-1].append(right)
            for part in parts if len(parts) <= 2 else [stretch]:
                yield self._whole("reindented", part)

    def _differences(self) -> Iterator[ChangedBlock]:
        """Yield the blocks of lines that have no equal: in place, and inside each move."""
        start, end = LineRun(0, 0, 0), LineRun(len(self.old.keys), len(self.new.keys), 0)
        left = sorted([(group[0].a, group[-1].b) for group in self.moved])
        came = [(group[0].c, group[-1].d) for group in self.moved]
        yield from self._blocks(_pieces([start, *self.stayed, end], left, came), left, came)
        for group in self.moved:
            yield from self._blocks(_pieces(group, [], []), [], [])

    def _blocks(
        self, pieces: Iterator[_Piece], left: _Spans, came: _Spans
    ) -> Iterator[ChangedBlock]:
        merged: list[_Piece] = []
        for piece in pieces:
            while merged and self._belong_together(merged[-1], piece, left, came):
                _, a, _, c, _ = merged.pop()
                piece = ("changed", a, piece[2], c, piece[4])
            merged.append(piece)
        for kind, a, b, c, d in merged:
            old = self.old.span(a, b) if a < b else _place(self.old.numbers, a)
            new = self.new.span(c, d) if c < d else _place(self.new.numbers, c)
            before, after = self.old.keys[a:b], self.new.keys[c:d]
            shuffled = len(before) == len(after) > 2 and sorted(before) == sorted(after)
            yield ChangedBlock("reordered" if shuffled else kind, old, new)

    def _belong_together(self, first: _Piece, second: _Piece, left: _Spans, came: _Spans) -> bool:
        shared = second[1] - first[2]
        if not 0 <= shared <= _SHARED or shared != second[3] - first[4]:
            return False
        if _within(left, first[2], second[1]) or _within(came, first[4], second[3]):
            return False
        if shared and len(self.old.span(first[2], second[1])) > 2 * _SHARED:
            return False
        if first[0] == second[0] or "changed" not in (first[0], second[0]):
            return first[0] == second[0] == "changed"
        _, a, b, c, d = second if first[0] == "changed" else first
        _, e, f, g, h = first if first[0] == "changed" else second
        adjacent = self.old.touches(second[1]) if a < b else self.new.touches(second[3])
        return adjacent and b - a + d - c <= max(_SHARED, f - e, h - g)


def _continues(left: LineRun, right: LineRun) -> bool:
    """Tell whether two shifted runs touch, or only a few changed lines part them."""
    gaps = right.a - left.b, right.c - left.d
    return gaps == (0, 0) or (left.shift == right.shift and 0 < min(gaps) <= max(gaps) <= 5)


def _is_conversion(shifted: list[LineRun]) -> bool:
    """Tell whether most lines of a stretch changed indent, by varying amounts, as in a retab."""
    size = sum([run.b - run.a for run in shifted])
    return 2 * size > shifted[-1].b - shifted[0].a and len({run.shift for run in shifted}) > 1


def _place(numbers: list[int], item: int) -> range:
    index = numbers[item - 1] + 1 if item else 0
    return range(index, index)


def _within(spans: _Spans, start: int, stop: int) -> _Spans:
    return spans[bisect_left(spans, (start, 0)) : bisect_right(spans, (stop, 0))]


def _around(spans: _Spans, start: int, stop: int) -> _Spans:
    """List what `spans` leave of `start` to `stop`. The first and last part may be empty."""
    cuts = [start, *(end for span in _within(spans, start, stop) for end in span), stop]
    return list(zip(cuts[::2], cuts[1::2], strict=True))


def _pieces(runs: list[LineRun], left: _Spans, came: _Spans) -> Iterator[_Piece]:
    """Yield the edited runs and the gaps between runs, without the spans that moved."""
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        if run.edited:
            yield "changed", run.a, run.b, run.c, run.d
        if following is None or (run.b == following.a and run.d == following.c):
            continue
        olds, news = _around(left, run.b, following.a), _around(came, run.d, following.c)
        # Old and new text stand in each other's place if they are next to the same run.
        first = _changed(olds, news, 0)
        last = [] if first else _changed(olds, news, -1)
        place = first[0][4] if first else run.d
        yield from first
        yield from (("deleted", a, b, place, place) for a, b in olds if a < b)
        yield from (("inserted", following.a, following.a, c, d) for c, d in news if c < d)
        yield from last


def _changed(olds: _Spans, news: _Spans, end: int) -> list[_Piece]:
    """Take the span at one end off both lists, if neither is empty."""
    (a, b), (c, d) = olds[end], news[end]
    return [("changed", *olds.pop(end), *news.pop(end))] if a < b and c < d else []
