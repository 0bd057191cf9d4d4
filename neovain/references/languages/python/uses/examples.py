"""Doctests, as documents of their own whose rows are those of the file that holds them."""

import os
import re
from itertools import groupby

from neovain.references.languages.python.identifiers import enclosing, spelled
from neovain.references.languages.python.modules import SUFFIXES
from neovain.references.languages.python.origins import Origins
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.languages import language_named

_PROMPT = re.compile(r"\s*(>>>|\.\.\.)(?: |$)")


class Example(Document):
    """The code after the prompts of one docstring, or of one text file."""

    def __init__(self, host: Document, rows: range, origins: Origins) -> None:
        lines, self._margins = [""] * rows.stop, dict[int, int]()
        for row in rows:
            prompt = _PROMPT.match(host.lines[row])
            if prompt and (prompt[1] == ">>>" or row - 1 in self._margins):
                self._margins[row] = prompt.end()
                lines[row] = host.lines[row][prompt.end() :]
        if host.path.endswith(SUFFIXES):
            lines[-1] = lines[-1].rstrip().removesuffix('"""').removesuffix("'''")
            lines[0] = _import_of_globals(host, "\n".join(lines), origins)
        path = f"{os.path.splitext(host.path)[0]}_example_{rows.start}.py"
        super().__init__(host.name, lines, path)
        self.language, self.host, self.host_rows = language_named("python"), host, rows

    def in_host(self, occurrence: Occurrence) -> Occurrence | None:
        """None for the import that stands in for the module's globals."""
        if occurrence.row not in self._margins:
            return None
        column = occurrence.column + self._margins[occurrence.row]
        return Occurrence(self.host, occurrence.row, column, occurrence.word, "text")

    def is_output(self, row: int) -> bool:
        """Whether a row of the host is what some code is expected to print."""
        if row in self._margins or row not in self.host_rows:
            return False
        while (
            row >= self.host_rows.start
            and self.host.lines[row].strip()
            and row not in self._margins
        ):
            row -= 1
        return row in self._margins


def example_rows(document: Document, word: str) -> list[range]:
    """The docstrings with prompts that hold a word, or all of a text file."""
    if not document.holds(">>>"):
        return []
    if not document.path.endswith(SUFFIXES):
        return [range(len(document.lines))]
    strings = (
        enclosing(each.node, "string") for each in spelled(document, word) if each.role == "text"
    )
    return [
        range(string.start_point.row + 1, string.end_point.row + 1)
        for string, _ in groupby(strings)
        if string and b">>>" in (string.text or b"")
    ]


def _import_of_globals(host: Document, code: str, origins: Origins) -> str:
    stem = os.path.splitext(os.path.basename(host.path))[0]
    words = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", code))
    assigned = re.findall(r"(?m)^(?:def |class )?(\w+)(?: = |.*:$)", code)
    names = [word for word in words if word not in assigned and origins.defines(host, word)]
    if not (names and stem.isidentifier()):
        return ""
    return f"from .{'' if stem == '__init__' else stem} import {', '.join(names)}"
