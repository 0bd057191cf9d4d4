"""Find the edits between two lists of lines, with the cheapest method that fits each region."""

from collections import Counter
from itertools import compress, count
from time import monotonic

from neovain.system.deadline import checkpoint
from neovain.text.align import equal_ahead, equal_behind, few_edits, few_lines, line_for_line
from neovain.text.layout import cut_cost
from neovain.text.lines import Region

_FEW_EDITS = 64  # covers every diff that is short enough to be printed unasked
_SMALL_TABLE = 1_000_000  # cells that `few_lines` fills in about a millisecond
_WINDOW = 4096
_PROBES = 256
_SLIDE = 50


class Diff:
    """`edits` always turn `old` into `new`. They are `rough` if the deadline cut the search."""

    def __init__(self, edits: list[Region], rough: bool) -> None:
        self.edits = edits
        self.rough = rough
        self.added = sum([d - c for _, _, c, d in edits])
        self.removed = sum([b - a for a, b, _, _ in edits])


def diff_lines(old: list[str], new: list[str], deadline: float = float("inf")) -> Diff:
    """Compare the lists, searching no later than `deadline` on the monotonic clock."""
    edits: list[Region] = []
    rough = False
    pending = [(0, len(old), 0, len(new))]
    while pending:
        checkpoint()
        region = a, b, c, d = _trim(old, new, pending.pop())
        if a == b and c == d:
            continue
        if a == b or c == d:
            edits.append(region)
        elif found := _solve(old, new, region):
            edits += found
        elif monotonic() > deadline:
            edits.append(region)
            rough = True
        elif anchors := _anchors(old, new, region):
            pending += reversed(_between(anchors, region))
        else:
            rough |= not _diff_in_windows(old, new, region, edits, deadline)
    return Diff(_tidy(old, new, edits), rough)


def _trim(old: list[str], new: list[str], region: Region) -> Region:
    a, b, c, d = region
    head = equal_ahead(old, new, a, c, min(b - a, d - c))
    tail = equal_behind(old, new, b, d, min(b - a, d - c) - head)
    return a + head, b - tail, c + head, d - tail


def _solve(old: list[str], new: list[str], region: Region) -> list[Region] | None:
    a, b, c, d = region
    if edits := line_for_line(old, new, region):
        return edits
    if (b - a) * (d - c) <= _SMALL_TABLE:
        return few_edits(old, new, region, 8) or few_lines(old, new, region)
    return few_edits(old, new, region, _FEW_EDITS)


def _anchors(old: list[str], new: list[str], region: Region) -> list[tuple[int, int]]:
    """Pair up unique lines. A sample of them is enough to cut the region into easy pieces."""
    a, b, c, d = region
    left, right = old[a:b], new[c:d]
    shorter = min(left, right, key=len)
    probes = set(_unique(shorter[:: len(shorter) // _PROBES + 1])) - {""}
    olds, news = _positions(probes, left, a), _positions(probes, right, c)
    in_old, in_new = list(olds), list(news)
    for i, j, _, _ in reversed(few_lines(in_old, in_new, (0, len(in_old), 0, len(in_new)))):
        del in_old[i:j]  # what is left comes in the same order on both sides
    pairs = [(olds[line], news[line]) for line in in_old]
    # A match that nothing else supports is chance, as in a sorted or reindented file.
    shifts = Counter(j - i for i, j in pairs)
    return [(i, j) for i, j in pairs if shifts[j - i] > 1 or old[i : i + 4] == new[j : j + 4]]


def _unique(lines: list[str]) -> list[str]:
    return [line for line, times in Counter(lines).items() if times == 1]


def _positions(probes: set[str], lines: list[str], start: int) -> dict[str, int]:
    """Map each probe that `lines` holds just once to its index, counted from `start`."""
    found = list(compress(count(), map(probes.__contains__, lines)))
    index = {lines[i]: start + i for i in found}
    return {line: index[line] for line in _unique([lines[i] for i in found])}


def _between(anchors: list[tuple[int, int]], region: Region) -> list[Region]:
    a, b, c, d = region
    pieces = []
    for i, j in [*anchors, (b, d)]:
        pieces.append((a, i, c, j))
        a, c = i + 1, j + 1
    return pieces


def _diff_in_windows(
    old: list[str], new: list[str], region: Region, edits: list[Region], deadline: float
) -> bool:
    """Add the edits of a region without anchors, a window at a time. Tell if time sufficed."""
    a, b, c, d = region
    while (b - a) * (d - c) > _WINDOW**2:
        checkpoint()
        if monotonic() > deadline:
            edits.append((a, b, c, d))
            return False
        window = (a, min(a + _WINDOW, b), c, min(c + _WINDOW, d))
        # The end of a window is lined up without knowing what follows, so it is done again.
        middle = a + c + (window[1] - a + window[3] - c) * 3 // 4
        paired = line_for_line(old, new, window) if b - a == d - c else None
        for edit in paired or few_lines(old, new, window):
            if edit[0] + edit[2] >= middle:
                a, c = edit[0], edit[2]
                break
            edits.append(edit)
            a, c = edit[1], edit[3]
        else:
            a, c = window[1], window[3]
    edits += few_lines(old, new, (a, b, c, d))
    return True


def _tidy(old: list[str], new: list[str], edits: list[Region]) -> list[Region]:
    """Join edits that touch or can slide together, then slide each to a natural boundary."""
    joined: list[Region] = []
    for edit in edits:
        while joined and (both := _join(old, new, joined[-1], edit)):
            joined.pop()
            edit = both
        joined.append(edit)

    for n, (a, b, c, d) in enumerate(joined):
        if a == b or c == d:
            lines, start, stop = (new, c, d) if a == b else (old, a, b)
            above = a - (joined[n - 1][1] + 1 if n else 0)
            below = (joined[n + 1][0] - 1 if n + 1 < len(joined) else len(old)) - b
            by = _best_slide(lines, start, stop, min(above, _SLIDE), min(below, _SLIDE))
            joined[n] = (a + by, b + by, c + by, d + by)
    return joined


def _join(old: list[str], new: list[str], first: Region, second: Region) -> Region | None:
    a, b, c, d = first
    e, f, g, h = second
    gap = e - b
    if not gap:
        return a, f, c, h
    if gap > _SLIDE:
        return None
    if (e == f or g == h) and old[f - gap : f] == new[h - gap : h]:
        return a, f - gap, c, h - gap
    if (a == b or c == d) and old[a : a + gap] == new[c : c + gap]:
        return a + gap, f, c + gap, h
    return None


def _best_slide(lines: list[str], start: int, stop: int, above: int, below: int) -> int:
    up = equal_behind(lines, lines, start, stop, above)
    down = equal_ahead(lines, lines, start, stop, below)
    if not (up or down):
        return 0
    slides = range(down, -up - 1, -1)
    return min(slides, key=lambda by: cut_cost(lines, start + by) + cut_cost(lines, stop + by))
