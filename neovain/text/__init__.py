"""Bytes to lines and back, without losing one."""

import codecs
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from neovain.messages.errors import UsageError
from neovain.text.lines import Region

BOM = "\ufeff"
FILE_FORMATS = {"unix": "\n", "dos": "\r\n", "mac": "\r"}
"""The line ending for each value of Vim's 'fileformat'."""
# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


class Text(NamedTuple):
    """A file's lines, free of their endings, and all that is needed to get its bytes back."""

    lines: list[str]
    newline: str = "\n"
    """The commonest ending."""
    endings: list[str] | None = None
    """Each line's own ending, where they are mixed."""
    final_newline: bool = True
    bom: bool = False
    encoding: str = "utf-8"

    @classmethod
    def decode(cls, data: bytes, encoding: str | None = None) -> "Text":
        """Use the codec that a BOM names, else `encoding`, else UTF-8. Raises UnicodeError."""
        marked = next((name for name, mark in _MARKS.items() if data.startswith(mark)), None)
        codec = marked or encoding or "utf-8"
        content = data.decode(codec, _error_handler(codec))
        return cls.split(content)._replace(encoding=codec)

    @classmethod
    def split(cls, content: str) -> "Text":
        return _split(content.removeprefix(BOM))._replace(bom=content.startswith(BOM))

    def encode(self) -> bytes:
        """Raises UnicodeError for text that the encoding cannot hold."""
        return self.content().encode(self.encoding, _error_handler(self.encoding))

    def content(self) -> str:
        lines = self.lines.copy()
        if lines:
            lines[-1] += self.ending(len(lines) - 1)
        if self.endings:
            lines[:-1] = map(str.__add__, lines[:-1], self.endings)
        return (BOM if self.bom else "") + ("" if self.endings else self.newline).join(lines)

    def ending(self, index: int) -> str:
        """What follows a line in the file: nothing, for a last line without a newline."""
        if index == len(self.lines) - 1 and not self.final_newline:
            return ""
        return self.endings[index] if self.endings else self.newline

    def all_endings(self) -> list[str]:
        """One for each line, even for a last line without a newline."""
        return self.endings or [self.newline] * len(self.lines)

    def edited(self, lines: list[str], changes: Iterable[Region]) -> "Text":
        """Take the lines that `changes` led to in turn. Those matter only for mixed endings."""
        endings = self._carry_endings(lines, changes) if self.endings and lines else None
        return self._replace(lines=lines, endings=endings)

    def as_saved(self) -> "Text":
        """An empty last line without a newline has no bytes, so a file cannot hold it."""
        if self.final_newline or self.lines[-1:] != [""]:
            return self
        endings = self.endings and self.endings[:-1]
        return self._replace(lines=self.lines[:-1], endings=endings, final_newline=True)

    def _carry_endings(self, lines: list[str], changes: Iterable[Region]) -> list[str]:
        """Untouched, moved and altered lines keep their endings; new ones get the commonest."""
        assert self.endings
        origins: list[int | None] = list(range(len(self.lines)))
        for start, stop, new_start, new_stop in changes:
            count = new_stop - new_start
            origins[start:stop] = (origins[start:stop] + [None] * count)[:count]
        origins = (origins + [None] * len(lines))[: len(lines)]

        pairs = list(zip(origins, lines, strict=True))
        kept = {row for row, line in pairs if row is not None and self.lines[row] == line}
        displaced: defaultdict[str, deque[int]] = defaultdict(deque)
        for index, line in enumerate(self.lines):
            if index not in kept:
                displaced[line].append(index)

        endings = []
        for origin, line in pairs:
            source = displaced[line].popleft() if origin not in kept and displaced[line] else origin
            endings.append(self.newline if source is None else self.endings[source])
        return endings


def short_hash(data: bytes, length: int = 12) -> str:
    """The start of the SHA-256, as `sha256sum` prints it."""
    from hashlib import sha256

    return sha256(data).hexdigest()[:length]


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        message = f'bad value for --encoding: "{encoding}"'
        raise UsageError("usage", message, "use a name such as latin-1, cp1252 or sjis") from None
    return codecs.lookup(encoding).name


def _error_handler(codec: str) -> str:
    return "surrogatepass" if codec.startswith(("utf-16", "utf-32")) else "surrogateescape"


def _split(content: str) -> Text:
    """Unlike `str.splitlines`, leave form feeds and Unicode separators inside their lines."""
    if "\r" not in content:
        newline = "\n"
    elif "\n" not in content:
        newline = "\r"
    else:
        crlf, total = content.count("\r\n"), content.count("\n")
        newline = "\r\n" if 2 * crlf > total else "\n"
        if 0 < crlf < total:
            return _split_mixed(content, newline)
    lines = content.split(newline)
    final_newline = not lines[-1]
    if final_newline:
        lines.pop()
    return Text(lines, newline, None, final_newline)


def _split_mixed(content: str, commonest: str) -> Text:
    *ended, rest = content.split("\n")
    lines = [line.removesuffix("\r") for line in ended]
    endings = ["\r\n" if line.endswith("\r") else "\n" for line in ended]
    if rest:
        return Text([*lines, rest], commonest, [*endings, commonest], final_newline=False)
    return Text(lines, commonest, endings)
