"""The preprocessor's lines, which clangd says nothing about. They are read as text."""

import re
from typing import NamedTuple

from neovain.references.occurrences import Occurrence, names
from neovain.syntax.document import Document

_DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(?:\(([^)]*)\))?")
_PROSE = re.compile(r"\s*#\s*(include|error|warning|pragma\s+(mark|region|endregion))\b")


class Macro(NamedTuple):
    """One `#define`."""

    row: int
    name_column: int
    parameters: list[str]

    def is_named_by(self, occurrence: Occurrence) -> bool:
        return (occurrence.row, occurrence.column) == (self.row, self.name_column)


def macro_around(occurrence: Occurrence) -> Macro | None:
    lines, row = occurrence.document.lines, occurrence.row
    while row and lines[row - 1].endswith("\\"):
        row -= 1
    if not (found := _DEFINE.match("\n".join(lines[row : occurrence.row + 3]))):
        return None
    is_on_row = "\n" not in found.string[: found.start(1)]
    return Macro(row, found.start(1), re.findall(r"\w+", found[2] or "")) if is_on_row else None


def names_macro(occurrence: Occurrence) -> bool:
    macro = macro_around(occurrence)
    return bool(macro and macro.is_named_by(occurrence))


def whole_names(documents: list[Document], word: str) -> list[Occurrence]:
    """Not the parts of a header's name, nor the words that a macro pastes to others."""
    return [each for each in names(documents, word) if not _is_text(each)]


def _is_text(occurrence: Occurrence) -> bool:
    if prose := _PROSE.match(occurrence.before):
        return prose[1] != "include" or bool(re.search('[<"]', occurrence.before))
    if re.fullmatch(r"\s*#\s*", occurrence.before) and not macro_around(occurrence):
        return True  # the directive's own name
    is_pasted = occurrence.before.rstrip().endswith("##") or re.match(r"\s*##", occurrence.after)
    macro = macro_around(occurrence) if is_pasted else None
    return bool(macro and occurrence.word not in macro.parameters)
