"""Find runs of lines without reading the whole file for each."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

_FEW = 16


class RunIndex:
    """Looks a run up by its rarest line; if all are common, by its rarest 2, 4, 8... lines."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._indexes: dict[int, _Index] = {}

    def holds(self, run: list[str], start: int) -> bool:
        stop = start + len(run)
        return start >= 0 and stop <= len(self.lines) and self.lines[start:stop] == run

    def starts(self, run: list[str], low: int = 0) -> Iterator[int]:
        """Where `run` starts, from `low` on."""
        if not run:
            yield from range(low, len(self.lines) + 1)
            return
        width, keys = 1, list(map(hash, run))
        while True:
            index = self._index(width)
            rarest = min(dict.fromkeys(keys), key=lambda key: len(index.places(key)))
            places = index.places(rarest)
            if len(places) <= _FEW or 2 * width > len(run):
                break
            width, keys = 2 * width, list(_doubled(keys, width))
        inset, hashes = keys.index(rarest), index.hashes
        for place in places[bisect_left(places, low + inset) :]:
            start = place - inset
            last = start + len(keys) - 1
            ends_agree = last < len(hashes) and (hashes[start], hashes[last]) == (keys[0], keys[-1])
            if ends_agree and self.holds(run, start):
                yield start

    def anchor(self, line: str, low: int) -> int | None:
        """The first line from `low` on that is `line`, whatever its indent.

        If the file has none, a line that starts so will do, as `class Cart:` for `class Cart`.
        """
        if line not in self._stripped:
            starts = re.compile(rf"{re.escape(line)}(?![\w$])").match
            self._stripped[line] = [n for n, each in enumerate(self.lines) if starts(each.lstrip())]
        places = self._stripped[line]
        index = bisect_left(places, low)
        return places[index] if index < len(places) else None

    @cached_property
    def _stripped(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, line in enumerate(self.lines):
            places[line.strip()].append(index)
        return places

    def _index(self, width: int) -> "_Index":
        if width not in self._indexes:
            half = width // 2
            hashes = _doubled(self._index(half).hashes, half) if half else map(hash, self.lines)
            self._indexes[width] = _Index(hashes)
        return self._indexes[width]


class _Index:
    """The hash of the run that starts at each line. A dict would take five times the memory."""

    def __init__(self, hashes: Iterable[int]) -> None:
        self.hashes = array("q", hashes)
        order = sorted(range(len(self.hashes)), key=self.hashes.__getitem__)
        self._order = memoryview(array("I", order))
        self._sorted = array("q", map(self.hashes.__getitem__, order))

    def places(self, key: int) -> Sequence[int]:
        return self._order[bisect_left(self._sorted, key) : bisect_right(self._sorted, key)]


def _doubled(hashes: Sequence[int], width: int) -> Iterator[int]:
    return map(hash, zip(hashes, hashes[width:], strict=False))
