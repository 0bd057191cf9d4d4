"""Ways to line up two lists. Each gives the fewest edits, and is fast on its own kind of input.

No library does as well. patiencediff is GPL. rapidfuzz adds 11 MB and a 14 ms import, and its time
is quadratic: 350 ms to our 5 when 100,000 identical lines all change.
"""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne

from neovain.text.lines import Region

_CHUNK = 256  # lines compared at once: enough to hide Python's overhead, few enough to stay cached
_WIDEST_ROW = 4096  # bits; each step shifts a whole row


def equal_ahead(old: Sequence[str], new: Sequence[str], i: int, j: int, limit: int) -> int:
    """Count the equal items from `old[i]` and `new[j]` on, up to `limit`."""
    done, step = 0, 8
    while done < limit:
        stop = min(done + step, limit)
        left, right = old[i + done : i + stop], new[j + done : j + stop]
        if left != right:
            return next(compress(count(done), map(ne, left, right)))
        done, step = stop, min(2 * step, _CHUNK)
    return done


def equal_behind(old: Sequence[str], new: Sequence[str], i: int, j: int, limit: int) -> int:
    """Count the equal items just before `old[i]` and `new[j]`, up to `limit`."""
    done, step = 0, 8
    while done < limit:
        stop = min(done + step, limit)
        left, right = old[i - stop : i - done], new[j - stop : j - done]
        if left != right:
            return next(compress(count(done), map(ne, reversed(left), reversed(right))))
        done, step = stop, min(2 * step, _CHUNK)
    return done


def line_for_line(old: list[str], new: list[str], region: Region) -> list[Region] | None:
    """Pair lines by position, unless a line that went also came: only then could a shift win."""
    a, b, c, d = region
    if b - a != d - c:
        return None
    shift = c - a
    went: set[str] = set()
    came: set[str] = set()
    edits: list[Region] = []
    for at in range(a, b, _CHUNK):
        stop = min(at + _CHUNK, b)
        left, right = old[at:stop], new[at + shift : stop + shift]
        if left == right:
            continue
        differs = bytes(map(ne, left, right)) + b"\0"
        going, coming = set(compress(left, differs)), set(compress(right, differs))
        went |= going
        came |= coming
        if not (going.isdisjoint(came) and coming.isdisjoint(went)):
            return None
        end = 0
        while (start := differs.find(1, end)) >= 0:
            end = differs.find(0, start)
            edits.append((at + start, at + end, at + shift + start, at + shift + end))
    return edits


def few_edits(old: list[str], new: list[str], region: Region, limit: int) -> list[Region] | None:
    """Myers's algorithm, for any number of lines. Gives up past `limit` added and removed ones."""
    a, b, c, d = region
    goal = d - b
    # For each shift (new index minus old index): the furthest old index, and the way there.
    reach: dict[int, tuple[int, _Trail]] = {c - a: (a, None)}
    nowhere = (-2, None)
    for cost in range(1, limit + 1):
        spare = limit - cost
        for shift in range(c - a - cost, c - a + cost + 1, 2):
            if abs(goal - shift) > spare:
                continue
            adding, removing = reach.get(shift - 1, nowhere), reach.get(shift + 1, nowhere)
            trail: _Trail
            if adding[0] > removing[0] + 1:
                i = adding[0]
                trail = ((i, i, i + shift - 1, i + shift), adding[1])
            else:
                i = removing[0] + 1
                trail = ((i - 1, i, i + shift, i + shift), removing[1])
            j = i + shift
            if i < a or i > b or j > d:
                continue
            if i < b and j < d and old[i] == new[j]:
                i += equal_ahead(old, new, i, j, min(b - i, d - j))
            if i == b and shift == goal:
                return _unwind(trail)
            reach[shift] = (i, trail)
    return None


_Trail = tuple[Region, "_Trail"] | None


def _unwind(trail: _Trail) -> list[Region]:
    edits = []
    while trail:
        edit, trail = trail
        edits.append(edit)
    return edits[::-1]


def few_lines(old: list[str], new: list[str], region: Region) -> list[Region]:
    """Longest common subsequence, for any number of edits. A row of its table is one integer."""
    a, b, c, d = region
    if d - c > max(b - a, _WIDEST_ROW):
        return [(e, f, g, h) for g, h, e, f in few_lines(new, old, (c, d, a, b))]
    places = dict.fromkeys(old[a:b], 0)
    for bit, line in enumerate(reversed(new[c:d])):
        if line in places:
            places[line] |= 1 << bit
    # Bit `d - 1 - j` of `rows[b - i]` is set if `old[i:b]` matches as well without `new[j]`.
    row = everything = (1 << (d - c)) - 1
    rows = [row]
    for line in reversed(old[a:b]):
        if matches := row & places[line]:
            row = ((row + matches) | (row - matches)) & everything
        rows.append(row)

    edits = []
    i, j = a, c
    while i < b and j < d:
        if old[i] == new[j]:
            if i > a or j > c:
                edits.append((a, i, c, j))
            a, c = i, j = i + 1, j + 1
        elif rows[b - i] >> (d - 1 - j) & 1:
            j += 1
        else:
            i += 1
    if a < b or c < d:
        edits.append((a, b, c, d))
    return edits
