"""Find the lines that hold a text, again and again while they are edited."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from neovain.text.lines import LineEdit, word_offsets

FEW_EDITS = 8
_CHUNK_LINES = 256

_Chunk = tuple[list[str], str]
"""Some lines, and the same joined."""


class LineIndex:
    """Keeps the lines joined in chunks: one search of a chunk is far quicker than one a line."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._chunks: list[_Chunk] = []
        """Empty until a search needs them."""
        self._found: dict[tuple[str, bool], list[int]] = {}

    def holds(self, text: str) -> bool:
        self._chunks = self._chunks or _chunked(self._lines)
        for _, joined in self._chunks:  # noqa: SIM110 (twice as quick, and run for every file)
            if text in joined:
                return True
        return False

    def rows_with(self, text: str, as_word: bool) -> list[int]:
        if (text, as_word) not in self._found:  # a verb that starts again asks again
            rows = list(self.each_row_with(text))
            if as_word:
                rows = [row for row in rows if list(word_offsets(self._lines[row], text))]
            self._found[text, as_word] = rows
        return self._found[text, as_word]

    def each_row_with(self, text: str) -> Iterator[int]:
        self._chunks = self._chunks or _chunked(self._lines)
        start = 0
        for lines, joined in self._chunks:
            if text in joined:
                yield from [row for row, line in enumerate(lines, start) if text in line]
            start += len(lines)

    def follow(self, edits: list[LineEdit], lines: list[str]) -> None:
        """Take note of edits that are in order, given the lines that they made."""
        self._lines, self._found = lines, {}
        if not self._chunks or len(edits) > FEW_EDITS:
            self._chunks = []
            return
        for start, stop, new in reversed(edits):
            starts = list(accumulate((len(part) for part, _ in self._chunks), initial=0))
            touched = slice(max(bisect_left(starts, start) - 1, 0), bisect_right(starts, stop))
            part = [line for each, _ in self._chunks[touched] for line in each]
            offset = starts[touched.start]
            part[start - offset : stop - offset] = new
            self._chunks[touched] = _chunked(part)


def _chunked(lines: list[str]) -> list[_Chunk]:
    """A chunk that has grown a little stays whole, or each edit would split off a small one."""
    size = _CHUNK_LINES if len(lines) > 2 * _CHUNK_LINES else 2 * _CHUNK_LINES
    parts = [lines[start : start + size] for start in range(0, len(lines), size)]
    return [(part, "\n".join(part)) for part in parts]
