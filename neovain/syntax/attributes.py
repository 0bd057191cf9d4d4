"""Decorators, annotations and attributes: what stands before a definition and belongs to it."""

from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, is_comment
from neovain.syntax.points import Point
from neovain.text.lines import indent_of, text_below

_KINDS = ("decorator", "annotation", "attribute", "attribute_list")


def head_of(block: Block) -> Point:
    """Where a block goes on after its attributes."""
    is_code = block.document.language and not block.language.is_data
    return after_attributes(block.document, block.start) if is_code else block.start


def after_attributes(document: Document, point: Point) -> Point:
    """Go past any that start at a point, and the comments among them."""
    while point[0] < len(document.lines) and (node := _attribute_at(document, point)):
        row, column = document.point(node.end_point)
        line = document.lines[row] if row < len(document.lines) else ""
        if rest := line[column:].lstrip():
            point = row, len(line) - len(rest)
        else:
            row = text_below(document.lines, row)
            point = row, len(indent_of("".join(document.lines[row : row + 1])))
    return point


def _attribute_at(document: Document, point: Point) -> Node | None:
    row, line = point[0], document.lines[point[0]]
    if not line.startswith(("@", "#", "[", "//", "/*"), point[1]):
        return None
    start = row, len(line[: point[1]].encode(errors="replace"))
    node = document.root.descendant_for_point_range(start, (row, start[1] + 1))
    prefixes = document.language.prefixes if document.language else ()
    while node and node.start_point == start:
        if node.type.endswith(_KINDS) or node.type in prefixes or is_comment(node):
            return node
        node = node.parent
    return None
