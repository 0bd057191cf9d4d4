"""Where a word stands in a file, and whether it is a name there."""

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from neovain.deadline import checkpoint
from neovain.syntax.document import Change, Document, word_pattern
from neovain.verbs.names import Role, letters, role_of

if TYPE_CHECKING:
    from tree_sitter import Node


class Use(NamedTuple):
    row: int
    column: int
    role: Role
    node: "Node | None" = None


def uses_of(document: Document, word: str, rows: Container[int] | None = None) -> Iterator[Use]:
    """On `rows`, or on all. A text search finds the word, so a file without it is never parsed."""
    lines, language = document.lines, document.language
    holding = [row for row in document.rows_with(word) if rows is None or row in rows]
    if not holding:
        return
    pattern = word_pattern(word, letters(language))
    found = [(row, each.start()) for row in holding for each in pattern.finditer(lines[row])]
    if not found or not language or language.name == "markdown":
        yield from (Use(row, column, "name") for row, column in found)
        return
    document.need_rows(row for row, _ in found)
    root, source, width = document.root, document.source, _width(word)
    for (row, column), offset in zip(found, document.offsets(row for row, _ in found), strict=True):
        checkpoint()
        start = offset + _width(lines[row][:column])
        node = root.descendant_for_byte_range(start, start + width) or root
        yield Use(row, column, role_of(node, start, start + width, source, language), node)


def _width(text: str) -> int:
    return len(text.encode(errors="replace"))


def change_of(use: Use, old: str, new: str) -> Change:
    return (use.row, use.column), (use.row, use.column + len(old)), new
