"""Where a word stands in a file, and whether it is a name there."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from neovain.syntax.document import Document
from neovain.syntax.identifiers import letters, role_of
from neovain.syntax.language import WordRole
from neovain.syntax.nodes import Node
from neovain.syntax.points import TextEdit
from neovain.system.deadline import checkpoint
from neovain.text.lines import word_offsets


class Occurrence(NamedTuple):
    """One place where a word stands."""

    row: int
    column: int
    role: WordRole
    node: Node | None = None


def uses_of(
    document: Document, word: str, rows: Container[int] | None = None
) -> Iterator[Occurrence]:
    """On `rows`, or on all. A text search finds the word, so a file without it is never parsed."""
    language, width = document.language, _width(word)
    done = offset = 0
    for row in document.index.each_row_with(word):
        if rows is not None and row not in rows:
            continue
        checkpoint()
        line = document.lines[row]
        for column in word_offsets(line, word, letters(language)):
            if not language or language.is_prose:
                yield Occurrence(row, column, "name")
                continue
            document.need(row, row + 1)
            tree = document.parsed()
            offset, done = offset + document.size(done, row), row
            start = offset + _width(line[:column])
            node = tree.root.descendant_for_byte_range(start, start + width) or tree.root
            role = role_of(node, start, start + width, tree.source, language)
            yield Occurrence(row, column, role, node)


def _width(text: str) -> int:
    return len(text.encode(errors="replace"))


def change_of(use: Occurrence, old: str, new: str) -> TextEdit:
    return (use.row, use.column), (use.row, use.column + len(old)), new
