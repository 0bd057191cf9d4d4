"""Match the lines around the edits with each other, wherever they went and however indented."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import compress, count, pairwise
from operator import not_
from time import monotonic

from neovain.system.deadline import checkpoint
from neovain.text.align import equal_ahead, equal_behind
from neovain.text.layout import cut_cost
from neovain.text.lines import Region, depth, text_above, text_below

Match = tuple[int, int, int]
"""`size` items are the same from `i` in the old view and from `j` in the new one."""

_MARGIN = 24  # lines around an edit that may turn out to belong to it
_ROUNDS = 3
_MOST_SINGLES = 2000  # more lines than this that match alone were shuffled, not moved


class DiffSide:
    """One side's lines that are not blank, near the edits. Its items are counted from 0.

    A long untouched stretch has only its first and last line, under keys that nothing else has.
    """

    def __init__(self, lines: list[str], edited: list[tuple[int, int]]) -> None:
        self.lines = lines
        self.numbers: list[int] = []
        self.keys: list[str] = []
        shown = reach = 0
        for n, (start, stop) in enumerate([*edited, (len(lines), len(lines))]):
            if start - reach > 3 * _MARGIN:
                self._show(shown, reach + _MARGIN)
                self._skip(reach + _MARGIN, start - _MARGIN, n)
                shown = start - _MARGIN
            reach = stop
        self._show(shown, len(lines))

    def line(self, item: int) -> str:
        return self.lines[self.numbers[item]]

    def texts(self, start: int, stop: int) -> list[str]:
        return list(map(self.lines.__getitem__, self.numbers[start:stop]))

    def item_at(self, index: int) -> int:
        return bisect_left(self.numbers, index)

    def span(self, start: int, stop: int) -> range:
        """Give the lines that some items cover, with the blank lines among them."""
        return range(self.numbers[start], self.numbers[stop - 1] + 1)

    def touches(self, item: int) -> bool:
        """Tell whether an item directly follows the one before it."""
        return 0 < item < len(self.keys) and self.numbers[item] == self.numbers[item - 1] + 1

    def cut_cost(self, item: int) -> int:
        return cut_cost(self.lines, self.numbers[item]) if 0 < item < len(self.keys) else 0

    def _show(self, start: int, stop: int) -> None:
        stripped = list(map(str.strip, self.lines[start:stop]))
        self.numbers += compress(range(start, stop), stripped)
        self.keys += filter(None, stripped)

    def _skip(self, start: int, stop: int, n: int) -> None:
        first = text_below(self.lines, start - 1)
        if first < stop:
            ends = sorted({first, text_above(self.lines, stop)})
            self.numbers += ends
            self.keys += [f"\n{n}", f"\n{n}."][: len(ends)]


class LineMatcher:
    """Gives each item at most one partner. Long matches go first, so chance ones lose."""

    def __init__(self, old: list[str], new: list[str], edits: list[Region]) -> None:
        self.old = DiffSide(old, [(a, b) for a, b, _, _ in edits])
        self.new = DiffSide(new, [(c, d) for _, _, c, d in edits])
        self.matches: list[Match] = []
        self._edits = edits
        self._singles = 0
        self._release()

    def run(self, deadline: float) -> bool:
        """Fill `matches`, in new-file order. Tell if time sufficed."""
        kept = _joined(self._kept_by_diff())
        for match in kept:
            self._take(match)
        # The diff is only a first guess: it happily keeps a `}` out of a block that moved.
        others = list(self._candidates(deadline))
        if others:
            self._release()
            self._claim(kept + others)
            for _ in range(_ROUNDS):
                is_shuffled = self._singles > _MOST_SINGLES
                if is_shuffled or not self._claim(list(self._candidates(deadline))):
                    break
        if monotonic() <= deadline:
            self._adjust_boundaries()
        self.matches.sort(key=lambda match: match[1])
        return monotonic() <= deadline

    def _release(self) -> None:
        self.matches = []
        self.old_taken = bytearray(len(self.old.keys))
        self.new_taken = bytearray(len(self.new.keys))

    def _take(self, match: Match) -> None:
        i, j, size = match
        self.old_taken[i : i + size] = self.new_taken[j : j + size] = b"\1" * size
        self.matches.append(match)

    def _kept_by_diff(self) -> Iterator[Match]:
        i = j = 0
        for a, b, _, d in [*self._edits, (len(self.old.lines), 0, 0, 0)]:
            if size := self.old.item_at(a) - i:
                yield i, j, size
            i, j = self.old.item_at(b), self.new.item_at(d)

    def _candidates(self, deadline: float) -> Iterator[Match]:
        """Yield the longest match through each free new item and the first free old one like it."""
        old, new = self.old.keys, self.new.keys
        free = list(compress(count(), map(not_, self.old_taken)))
        first_free = {old[i]: i for i in reversed(free)}
        j = -1
        while (j := self.new_taken.find(0, j + 1)) >= 0:
            if (i := first_free.get(new[j])) is None:
                continue
            checkpoint()
            if monotonic() > deadline:
                return
            behind = ahead = 0
            if i and j and old[i - 1] == new[j - 1]:
                behind = equal_behind(old, new, i, j, min(i, j))
            if old[i + 1 : i + 2] == new[j + 1 : j + 2]:
                ahead = equal_ahead(old, new, i, j, min(len(old) - i, len(new) - j)) - 1
            if not (behind or ahead):
                self._singles += 1
                if self._singles > _MOST_SINGLES:
                    continue
            while behind and not self._may_extend_to(i - behind, j - behind, None):
                behind -= 1
            while ahead and not self._may_extend_to(i + ahead, j + ahead, i - behind):
                ahead -= 1
            yield i - behind, j - behind, behind + 1 + ahead
            j += ahead

    def _may_extend_to(self, i: int, j: int, first: int | None) -> bool:
        """A reindented block must not swallow the `}` that closes the block around it."""
        line = self.old.line(i)
        if not (self.old_taken[i] or self.new_taken[j]) or line == self.new.line(j):
            return True
        return first is not None and depth(line) >= depth(self.old.line(first))

    def _claim(self, candidates: list[Match]) -> bool:
        """Take what is free of each candidate, the longest first. Tell if there was any."""
        before = len(self.matches)
        numbers = self.old.numbers
        queue = [
            (numbers[i] - numbers[i + size - 1], rank, i, j, size)
            for rank, (i, j, size) in enumerate(candidates)
        ]
        heapify(queue)
        while queue:
            _, rank, i, j, size = heappop(queue)
            old, new = self.old_taken[i : i + size], self.new_taken[j : j + size]
            if 1 not in old and 1 not in new:
                self._take((i, j, size))
            elif 0 in old and 0 in new:
                taken = (int.from_bytes(old) | int.from_bytes(new)).to_bytes(size) + b"\1"
                stop = 0
                while (start := taken.find(0, stop)) >= 0:
                    stop = taken.find(1, start)
                    priority = numbers[i + start] - numbers[i + stop - 1]
                    heappush(queue, (priority, rank, i + start, j + start, stop - start))
        return len(self.matches) > before

    def _adjust_boundaries(self) -> None:
        """Where two matches could both have some lines, part them at the best boundary."""
        matches = _joined(sorted(self.matches))
        reach = {match: self._reach(match) for match in matches}
        if all(reach[match] == [0, match[2]] for match in reach):
            return
        for needless in _covered(reach, 0) & _covered(reach, 1):
            del reach[needless]
        wanted = {match: ends.copy() for match, ends in reach.items()}
        for side in (0, 1):
            for left, right in pairwise(sorted(reach, key=lambda match: match[side])):
                lowest = max(right[side] + reach[right][0], left[side] + 1)
                highest = min(left[side] + reach[left][1], right[side] + right[2])
                if lowest < highest:
                    cut = self._best_cut(left, right, side, range(lowest, highest + 1))
                    wanted[left][1] = min(wanted[left][1], cut - left[side])
                    wanted[right][0] = max(wanted[right][0], cut - right[side])
        self._release()
        self._claim([(i + a, j + a, b - a) for (i, j, _), (a, b) in wanted.items() if a < b])
        self._claim(matches)

    def _reach(self, match: Match) -> list[int]:
        """Find how far a match could run with the same indent, counted from its start."""
        i, j, size = match
        old, new = self.old, self.new
        room = min(len(old.keys) - i, len(new.keys) - j) - size
        behind = equal_behind(old.keys, new.keys, i, j, min(i, j, _MARGIN))
        ahead = equal_ahead(old.keys, new.keys, i + size, j + size, min(room, _MARGIN))

        def shift(at: int) -> int:
            return depth(new.line(j + at)) - depth(old.line(i + at))

        def fits(at: int, end: int) -> bool:
            # A reindented block may take in its header above, and more of its body below.
            outside = depth(old.line(i + at)) < depth(old.line(i))
            return shift(at) == shift(end) and (not shift(end) or outside == (at < end))

        start, stop = 0, size
        while start > -behind and fits(start - 1, 0):
            start -= 1
        while stop < size + ahead and fits(stop, size - 1):
            stop += 1
        return [start, stop]

    def _best_cut(self, left: Match, right: Match, side: int, cuts: range) -> int:
        def cost(cut: int) -> tuple[int, int]:
            ends = [(m, cut - m[side]) for m in (left, right)]
            costs = [self.old.cut_cost(m[0] + n) + self.new.cut_cost(m[1] + n) for m, n in ends]
            return sum(costs), abs(cut - right[side])

        return min(cuts, key=cost)


def _joined(matches: Iterable[Match]) -> list[Match]:
    """Make one of the matches that continue each other, as when only blank lines changed."""
    joined: list[Match] = []
    for i, j, size in matches:
        if joined and (gone := joined[-1][2]) == i - joined[-1][0] == j - joined[-1][1]:
            joined[-1] = (i - gone, j - gone, gone + size)
        else:
            joined.append((i, j, size))
    return joined


def _covered(reach: dict[Match, list[int]], side: int) -> set[Match]:
    """Find the matches that an earlier one could cover completely, on one side."""
    covered = set()
    furthest = 0
    for match in sorted(reach, key=lambda match: match[side]):
        if match[side] + match[2] <= furthest:
            covered.add(match)
        else:
            furthest = match[side] + reach[match][1]
    return covered
