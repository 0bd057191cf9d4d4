"""Python, by the interpreter's own parser: the grammar overlooks wrong indentation."""

import re
import warnings
from keyword import kwlist

from neovain.syntax.checkers import Checker, Fault
from neovain.syntax.checkers.units import check_units, line_of
from neovain.syntax.language import Language
from neovain.system.deadline import checkpoint
from neovain.text.lines import Region

_FILE = "neovain-syntax-check"
_PIECE = 2000  # lines
_STATEMENT = r"(?!(?:else|elif|except|finally)\b)[A-Za-z_]"


class PythonChecker(Checker):
    small_size = 1 << 14
    heads = ("def ", "class ", "async def ", "@")
    keywords = frozenset([*kwlist, "_", "case", "lazy", "match", "type"])

    def __init__(self, language: Language) -> None:
        self.language = language
        # Unlike `catch_warnings`, a filter for this one file name is safe among threads.
        warnings.filterwarnings("ignore", module=_FILE)

    def fault(self, lines: list[str]) -> Fault | None:
        """Piece by piece, as the parser takes up to 200 times the size of its text."""
        start, size = 0, _PIECE
        while start < len(lines):
            checkpoint()
            ahead = range(start + size, len(lines))
            stop = next((row for row in ahead if re.match(_STATEMENT, lines[row])), len(lines))
            if not (fault := self._fault(lines[start:stop], 0)):
                start, size = stop, _PIECE
            elif stop < len(lines):
                size = 4 * (stop - start)  # perhaps it was cut inside a string or brackets
            else:
                return start + fault[0], fault[1]
        return None

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        after = self.fault(new)
        if not (after and old and (before := self.fault(old))):
            return after
        # The parser stops at the first error, so only the units can show a second one.
        _, suspect = check_units(self, old, new, edits, float("inf"))
        return None if suspect and line_of(suspect, new) == line_of(before, old) else suspect

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        return self._fault(lines, depth) if depth else self.fault(lines)

    def _fault(self, lines: list[str], depth: int) -> Fault | None:
        if not any(lines):
            return None
        above = ["if 1:"] if depth else []
        text = "\n".join([*above, *lines, ""]).replace("\r", "\f")
        if not text.isascii():
            text = re.sub("[\ud800-\udfff]", "x", text)  # bytes of another encoding
        fault = _parse(text)
        if fault:
            from neovain.syntax.checkers.newer_python import in_older_syntax

            if (older := in_older_syntax(text, self.language)) != text:
                fault = _parse(older)
        if not fault:
            return None
        # Lines that the cause names count from the start of the text, which may be a part.
        cause = re.sub(r" \(detected at line \d+\)| on line \d+", "", fault[1])
        return max(fault[0] - len(above), 0), cause


def _parse(text: str) -> Fault | None:
    if "\0" in text:
        return text.count("\n", 0, text.index("\0")), "null byte"
    try:
        compile(text, _FILE, "exec", dont_inherit=True)
    except SyntaxError as error:
        return (error.lineno or 1) - 1, error.msg
    except (RecursionError, MemoryError, ValueError):
        pass  # the parser gave up
    return None
