"""Blocks in a file that the grammar cannot parse: it is broken, or macros hide its shape."""

from collections.abc import Iterator

from neovain.syntax.document import Document
from neovain.syntax.fallback.indented import indented_blocks, indented_end
from neovain.syntax.nodes import Node
from neovain.syntax.positions import code_end, comment_at
from neovain.syntax.synthetic import SyntheticNode


def recovered(document: Document, children: list[Node]) -> Iterator[Node]:
    """Where a syntax error misled the grammar, let indentation decide."""
    lines, resume = document.lines, 0
    if document.whole is not document:
        lines = lines[: document.rows.stop]  # or its closing tag would pass for a block's end
    for child in children:
        first, column = child.start_point
        if first < resume:
            continue
        is_broken = child.has_error and child.is_named
        if not is_broken or first >= len(lines) or lines[first][:column].strip():
            yield child
            continue
        last = code_end(document, document.point(child.end_point))[0]
        by_indent = indented_blocks(lines, first, last)
        agrees = len(by_indent) == 1 and by_indent[0].end_point[0] == last + 1
        if child.type != "ERROR" and (
            agrees or (indented_end(lines, first) <= last and _is_closed(child))
        ):
            yield child
        else:
            yield from by_indent
            resume = by_indent[-1].end_point[0] if by_indent else resume


def is_in_comment(document: Document, node: Node) -> bool:
    """Indentation takes the inside of a long comment for code. Its blocks are whole rows."""
    is_by_indent = isinstance(node, SyntheticNode) and not node.end_point[1]
    if not (is_by_indent and document.language and document.root.has_error):
        return False
    return comment_at(document, *document.point(node.start_point)) is not None


def _is_closed(node: Node) -> bool:
    while node.child_count:
        node = node.children[-1]
    return node.type in ("}", ";", "end", "#endif") and not node.is_missing
