"""How a file indents, so that shifts and new text can follow it."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

_SAMPLE_LINES = 2000


class Indent(NamedTuple):
    """One level of a file's indent."""

    width: int
    """Columns in one level; 0 for a tab."""
    keep_tabs: bool
    """A typed tab stays a tab: nothing says that this file, say a Makefile, wants spaces."""


def detect_indent(lines: list[str], shift_width: int | None) -> Indent:
    # One leading space is no vote: it starts the lines of a C block comment.
    starts = Counter([line[:2] for line in lines])
    tabbed = sum(count for start, count in starts.items() if start.startswith("\t"))
    if tabbed > starts["  "]:
        return Indent(0, keep_tabs=False)
    return Indent(shift_width or _commonest_step(lines), not (shift_width or starts["  "]))


def _commonest_step(lines: list[str]) -> int:
    first = next((index for index, line in enumerate(lines) if line.startswith("  ")), 0)
    sample = lines[max(first - 1, 0) : first + _SAMPLE_LINES]
    depths = [len(line) - len(line.lstrip(" ")) for line in sample if line.strip()]
    steps = Counter(below - above for above, below in pairwise(depths) if 2 <= below - above <= 8)
    return min(steps, key=lambda step: (-steps[step], step), default=4)
