"""Turn matches into runs of lines that went the same way, and decide which of them moved."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import chain, compress, count, groupby, islice, pairwise
from operator import ne, sub

from neovain.report.matching import DiffSide, LineMatcher
from neovain.text.align import equal_ahead, equal_behind
from neovain.text.layout import outdented
from neovain.text.lines import depth, indent_of

_SHUFFLE = 8  # so many short pieces that cross each other are a sort, not moves


class LineRun:
    """Old items `a` to `b` became new items `c` to `d`, one for one."""

    __slots__ = ("a", "b", "c", "d", "edited", "exact", "shift")

    def __init__(self, i: int, j: int, size: int, shift: str = "", edited: bool = False) -> None:
        self.a, self.b, self.c, self.d = i, i + size, j, j + size
        self.shift = shift
        """How the indent changed, in words; empty if it did not."""
        self.edited = edited
        """The lines are alike, not equal."""
        self.exact = False
        """The lines are known to be equal down to their whitespace."""


Group = list[LineRun]
"""Runs that follow each other in both files."""


def find_runs(matcher: LineMatcher) -> list[LineRun]:
    """List, in new-file order, the matches that are more than chance, and edited lines by them."""
    groups = grouped([LineRun(*match) for match in matcher.matches])
    groups = [group for crossing in _crossings(groups) for group in _unshuffled(crossing)]
    old_free, new_free = _free(matcher.old, matcher.new, groups)
    runs = [run for group in groups for run in group]
    for run in sorted(runs, key=lambda run: run.a - run.b):
        runs += _edited_neighbours(run, matcher.old, matcher.new, old_free, new_free)
    groups = grouped(sorted(runs, key=lambda run: run.c))

    runs = []
    for crossing in _crossings(groups):
        staying = _heaviest_chain(crossing, _size)
        for n, group in enumerate(crossing):
            if n in staying or not _is_chance(group, matcher, old_free, new_free):
                runs += group
    return runs


def grouped(runs: list[LineRun]) -> list[Group]:
    follower = dict(pairwise(sorted(runs, key=lambda run: run.a)))
    groups: list[Group] = []
    for run in runs:
        if groups and follower.get(groups[-1][-1]) is run:
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups


def split_moved(runs: list[LineRun], old: DiffSide) -> tuple[list[LineRun], list[Group]]:
    """Give the runs that stayed and the groups that moved past them."""
    stayed: list[LineRun] = []
    moved: list[Group] = []
    for crossing in _crossings(grouped(runs)):
        staying = _heaviest_chain(crossing, _weigher(crossing, old)) if len(crossing) > 1 else {0}
        for n, group in enumerate(crossing):
            if n in staying:
                stayed += group
            else:
                moved.append(group)
    return stayed, moved


def split_by_shift(run: LineRun, old: DiffSide, new: DiffSide) -> Iterator[LineRun]:
    before, after = old.texts(run.a, run.b), new.texts(run.c, run.d)
    run.exact = before == after
    if run.edited or run.exact:
        yield run
        return
    margins = list(zip(map(indent_of, before), map(indent_of, after), strict=True))
    shifts = {pair: shift_in_words(*pair) for pair in set(margins)}
    at = 0
    for shift, lines in groupby(map(shifts.__getitem__, margins)):
        size = len(list(lines))
        yield LineRun(run.a + at, run.c + at, size, shift)
        at += size


def respaced(run: LineRun, old: DiffSide, new: DiffSide) -> Iterator[int]:
    """Yield the offsets into a run before which the number of blank lines changed."""
    drift = list(map(sub, new.numbers[run.c : run.d], old.numbers[run.a : run.b]))
    return compress(count(1), map(ne, drift, drift[1:]))


def shift_in_words(before: str, after: str) -> str:
    if before == after:
        return ""
    shorter, longer = sorted((before, after), key=len)
    if not (longer.startswith(shorter) or longer.endswith(shorter)):
        return "changed"
    size, tabs = len(longer) - len(shorter), longer.count("\t") - shorter.count("\t")
    plural = "s" if size > 1 else ""
    unit = "space" + plural if not tabs else "tab" + plural if tabs == size else "of whitespace"
    return f"{len(after) - len(before):+} {unit}"


def _size(group: Group) -> int:
    return sum([run.b - run.a for run in group])


def _crossings(groups: list[Group]) -> Iterator[list[Group]]:
    """Cut groups into the shortest stretches that cross nothing outside themselves."""
    starts = sorted([group[0].a for group in groups])
    first = furthest = 0
    for n, group in enumerate(groups):
        furthest = max(furthest, group[0].a)
        if furthest == starts[n]:
            yield groups[first : n + 1]
            first = n + 1


def _unshuffled(crossing: list[Group]) -> list[Group]:
    short = 2 if len(crossing) < 100 else 4  # among many lines, a few stay together by chance
    if len(crossing) >= _SHUFFLE and sum(map(_size, crossing)) < short * len(crossing):
        least = _SHUFFLE + (crossing[-1][-1].d - crossing[0][0].c) // 20
        return [group for group in crossing if _size(group) >= least]
    return crossing


def _free(old: DiffSide, new: DiffSide, groups: list[Group]) -> tuple[bytearray, bytearray]:
    """Flag the items without a partner. One flag more serves as the item past either end."""
    old_free, new_free = (bytearray(b"\1" * len(view.keys) + b"\0") for view in (old, new))
    for run in chain.from_iterable(groups):
        old_free[run.a : run.b] = new_free[run.c : run.d] = bytes(run.b - run.a)
    return old_free, new_free


def _edited_neighbours(
    run: LineRun, old: DiffSide, new: DiffSide, old_free: bytearray, new_free: bytearray
) -> Iterator[LineRun]:
    for i, j, step in ((run.a - 1, run.c - 1, -1), (run.b, run.d, 1)):
        size, joint = 0, step < 0
        while old_free[i] and new_free[j] and old.touches(i + joint) and new.touches(j + joint):
            if not _alike(old.keys[i], new.keys[j]):
                break
            old_free[i] = new_free[j] = 0
            i, j, size = i + step, j + step, size + 1
        if size:
            back = size if step > 0 else -1
            yield LineRun(i - back, j - back, size, edited=True)


def _alike(before: str, after: str) -> bool:
    shortest = min(len(before), len(after))
    head = equal_ahead(before, after, 0, 0, shortest)
    tail = equal_behind(before, after, len(before), len(after), shortest - head)
    return 2 * (head + tail) >= shortest


def _is_chance(
    group: Group, matcher: LineMatcher, old_free: bytearray, new_free: bytearray
) -> bool:
    """A line or two that deleted and inserted text happen to share did not move."""
    first, last = group[0], group[-1]
    size = _size(group)
    if size > 8:
        return False
    old, new = matcher.old, matcher.new
    keys = [key for run in group for key in old.keys[run.a : run.b]]
    wordy = sum([any(map(str.isalnum, key)) for key in keys])
    unmatched = max(last.b - first.a, last.d - first.c) - size
    if wordy > 2 and unmatched <= size:
        return False
    return (
        not wordy
        or unmatched > size
        or any(
            (free[start - 1] and view.touches(start)) or (free[stop] and view.touches(stop))
            for view, free, start, stop in (
                (old, old_free, first.a, last.b),
                (new, new_free, first.c, last.d),
            )
        )
    )


def _weigher(crossing: list[Group], old: DiffSide) -> Callable[[Group], int]:
    """Weigh a group by its lines at its own shallowest indent, then by all its lines.

    So a big class moves past three small functions. But lines that move from one body to another
    pass the end of the first and the start of the second, and that uneven piece stays.
    """
    scale = len(old.lines) + 1
    weights: dict[LineRun, int] = {}
    uneven: dict[LineRun, int] = {}
    shallowest_even = scale
    spans = {group[0]: old.span(group[0].a, group[-1].b) for group in crossing}
    longest = max(spans, key=lambda run: len(spans[run]))
    others = 0
    for run in sorted(spans, key=lambda run: run is longest):
        span = spans[run]
        # The longest group may be most of the file: count it only until it outweighs the rest.
        least, lines = _shallowest(old.lines, span, others + 1 if run is longest else scale)
        others += lines
        weights[run] = lines * scale + len(span)
        if least < depth(old.lines[span.start]) and outdented(old.lines, span.start, span.stop):
            uneven[run] = least
        else:
            shallowest_even = min(shallowest_even, least)
    for run, least in uneven.items():
        if least < shallowest_even < scale:
            weights[run] += scale * scale
    return lambda group: weights[group[0]]


def _shallowest(lines: list[str], span: range, enough: int) -> tuple[int, int]:
    """Give the least depth among some lines, and how many have it."""
    flush = (i for i in span if lines[i][:1] not in " \t")
    if found := len(list(islice(flush, enough))):
        return 0, found
    depths = [depth(lines[i]) for i in span if lines[i].strip()]
    return min(depths), depths.count(min(depths))


def _heaviest_chain(crossing: list[Group], weight: Callable[[Group], int]) -> set[int]:
    """Choose the groups that keep their order and weigh the most together."""
    # The best chain so far for each last old position: both rise from left to right.
    ends, totals, lasts = [-1], [0], [-1]
    previous = []
    for n, group in enumerate(crossing):
        at = bisect_left(ends, group[0].a)
        total = totals[at - 1] + weight(group)
        previous.append(lasts[at - 1])
        beaten = slice(at, bisect_left(totals, total, at))
        ends[beaten], totals[beaten], lasts[beaten] = [group[0].a], [total], [n]
    chosen, n = set(), lasts[-1]
    while n >= 0:
        chosen.add(n)
        n = previous[n]
    return chosen
