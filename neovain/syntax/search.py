"""Find the lines that hold a text, again and again while they are edited."""

from collections.abc import Iterator

from neovain.text.lines import LineEdit, word_offsets

FEW_EDITS = 8
_CHUNK = 256  # lines


class LineIndex:
    """Keeps the lines joined in chunks: one search of a chunk is far quicker than one a line."""

    def __init__(self, lines: list[str]) -> None:
        self._lines, self._sizes = lines, [len(lines)]
        self._chunks: list[str | None] = [None]
        """None where the lines have changed."""
        self._found: dict[tuple[str, bool], list[int]] = {}

    def holds(self, text: str) -> bool:
        if None in self._chunks:
            self._join()
        for chunk in self._chunks:  # noqa: SIM110 (twice as quick, and run for every file)
            if chunk is not None and text in chunk:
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
        if None in self._chunks:
            self._join()
        start = 0
        for size, chunk in zip(self._sizes, self._chunks, strict=True):
            if chunk is not None and text in chunk:
                part = self._lines[start : start + size]
                yield from [row for row, line in enumerate(part, start) if text in line]
            start += size

    def follow(self, edits: list[LineEdit], lines: list[str]) -> None:
        """Take note of edits that are in order, given the lines that they made."""
        self._lines, self._found = lines, {}
        if len(edits) > FEW_EDITS:
            self._sizes, self._chunks = [len(lines)], [None]
            return
        for edit in reversed(edits):
            self._forget_chunks(edit)

    def _forget_chunks(self, edit: LineEdit) -> None:
        start, stop, count = edit.start, edit.stop, len(edit.lines)
        end = 0
        for index, size in enumerate(self._sizes):
            first, end = end, end + size
            if first > stop:
                break
            if end >= start:
                self._sizes[index] += count - max(min(stop, end) - max(start, first), 0)
                self._chunks[index], count = None, 0

    def _join(self) -> None:
        sizes: list[int] = []
        chunks: list[str | None] = []
        start = 0
        for size, chunk in zip(self._sizes, self._chunks, strict=True):
            if chunk is None:
                step = size if 0 < size < 2 * _CHUNK else _CHUNK
                for first in range(start, start + size, step):
                    part = self._lines[first : min(first + step, start + size)]
                    sizes.append(len(part))
                    chunks.append("\n".join(part))
            else:
                sizes.append(size)
                chunks.append(chunk)
            start += size
        self._sizes, self._chunks = sizes or [0], chunks or [""]
