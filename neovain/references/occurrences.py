"""Where a word stands in a file, and whether it is a name there."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from neovain.syntax.document import Document
from neovain.syntax.identifiers import letters, role_of
from neovain.syntax.language import WordRole
from neovain.syntax.nodes import Node, text_of
from neovain.syntax.points import TextEdit
from neovain.system.deadline import checkpoint
from neovain.text.lines import word_offsets

Changes = dict[Document, list[TextEdit]]

_ACCESSORS = (".", "?.", "&.", "->", "?->", "::", ":")
_LONGEST_RECEIVER = 40


class Location(NamedTuple):
    """A place in any file, of the project or not. Its column counts characters."""

    path: str
    row: int
    column: int


class Occurrence(NamedTuple):
    """One place where a word stands. It holds until its document is edited."""

    document: Document
    row: int
    column: int
    word: str
    role: WordRole
    node: Node | None = None
    """The smallest that holds it, if the file has a grammar."""

    @property
    def location(self) -> Location:
        return Location(self.document.path, self.row, self.column)

    @property
    def before(self) -> str:
        """What precedes it on its line."""
        return self.document.lines[self.row][: self.column]

    @property
    def after(self) -> str:
        return self.document.lines[self.row][self.column + len(self.word) :]

    def replaced(self, text: str) -> TextEdit:
        return (self.row, self.column), (self.row, self.column + len(self.word)), text


def occurrences(
    document: Document, word: str, rows: Container[int] | None = None
) -> Iterator[Occurrence]:
    """On `rows`, or on all. A text search finds the word, so a file without it is never parsed."""
    language, width = document.language, _width(word)
    done, offset, own_rows = 0, 0, document.rows
    for row in document.index.each_row_with(word):
        if (rows is not None and row not in rows) or row not in own_rows:
            continue
        checkpoint()
        line = document.lines[row]
        for column in word_offsets(line, word, letters(language)):
            if not language or language.is_prose:
                yield Occurrence(document, row, column, word, "name")
                continue
            document.need(row, row + 1)
            tree = document.parsed()
            offset, done = offset + document.size(done, row), row
            start = offset + _width(line[:column])
            node = tree.root.descendant_for_byte_range(start, start + width) or tree.root
            role = role_of(node, start, start + width, tree.source, language)
            yield Occurrence(document, row, column, word, role, node)


def names(documents: Iterable[Document], word: str) -> list[Occurrence]:
    """Where a word is an identifier, and not part of a comment or a string."""
    found = (each for document in documents for each in occurrences(document, word))
    return [each for each in found if each.role == "name"]


def replacing(found: Iterable[Occurrence], text: str) -> Changes:
    changes: Changes = defaultdict(list)
    for each in dict.fromkeys(found):
        changes[each.document].append(each.replaced(text))
    return changes


def receiver_of(occurrence: Occurrence) -> str:
    """What stands before the dot, as one word that a caller can type: `jobs[]`, `self.store`.

    A name that follows no dot goes by the name of its file.
    """
    dot = occurrence.node and occurrence.node.prev_sibling
    if not (dot and dot.type in _ACCESSORS and dot.prev_sibling):
        return re.sub(r"[\s,`]", "_", occurrence.document.name)
    return as_receiver(text_of(dot.prev_sibling))


def as_receiver(expression: str) -> str:
    """Leave out what brackets hold, and what would end the word."""
    kept, depth = [], 0
    for char in expression:
        depth -= char in ")]}"
        if depth <= 0 and char not in ",`" and not char.isspace():
            kept.append(char)
        depth += char in "([{"
    return "".join(kept)[-_LONGEST_RECEIVER:]


def _width(text: str) -> int:
    return len(text.encode(errors="replace"))
