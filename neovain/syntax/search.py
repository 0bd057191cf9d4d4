"""Find the lines that hold a text, again and again while they are edited."""

from collections.abc import Iterator

from neovain.text.lines import LineEdit

_CHUNK = 256  # lines


class LineIndex:
    """Keeps the lines joined in chunks: one search of a chunk is far quicker than one a line."""

    def __init__(self, count: int) -> None:
        self._sizes = [count]
        self._chunks: list[str | None] = [None]
        """None where the lines have changed."""

    def holds(self, text: str, lines: list[str]) -> bool:
        if None in self._chunks:
            self._join(lines)
        for chunk in self._chunks:  # noqa: SIM110 (twice as quick, and run for every file)
            if chunk is not None and text in chunk:
                return True
        return False

    def rows(self, text: str, lines: list[str]) -> Iterator[int]:
        if None in self._chunks:
            self._join(lines)
        start = 0
        for size, chunk in zip(self._sizes, self._chunks, strict=True):
            if chunk is not None and text in chunk:
                yield from [
                    n for n, line in enumerate(lines[start : start + size], start) if text in line
                ]
            start += size

    def follow(self, edit: LineEdit) -> None:
        """Forget the chunks that an edit touches."""
        start, stop, count = edit.start, edit.stop, len(edit.lines)
        end = 0
        for index, size in enumerate(self._sizes):
            first, end = end, end + size
            if first > stop:
                break
            if end >= start:
                self._sizes[index] += count - max(min(stop, end) - max(start, first), 0)
                self._chunks[index], count = None, 0

    def _join(self, lines: list[str]) -> None:
        sizes: list[int] = []
        chunks: list[str | None] = []
        start = 0
        for size, chunk in zip(self._sizes, self._chunks, strict=True):
            if chunk is None:
                step = size if 0 < size < 2 * _CHUNK else _CHUNK
                for first in range(start, start + size, step):
                    part = lines[first : min(first + step, start + size)]
                    sizes.append(len(part))
                    chunks.append("\n".join(part))
            else:
                sizes.append(size)
                chunks.append(chunk)
            start += size
        self._sizes, self._chunks = sizes or [0], chunks or [""]
