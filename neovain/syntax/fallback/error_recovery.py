"""Blocks in a file that the grammar cannot parse: it is broken, or macros hide its shape."""

import re
from collections.abc import Iterator

from neovain.syntax.document import Document
from neovain.syntax.fallback.indented import indented_blocks, indented_end
from neovain.syntax.nodes import Node
from neovain.syntax.points import Point
from neovain.syntax.positions import code_end, comment_at
from neovain.syntax.synthetic import SyntheticNode

_NOT_CODE = r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"""
_RETURN_TYPE = r"(?:\w+ )*[a-z]\w*[ *]*"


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


def is_cut(document: Document, start: Point, end: Point) -> bool:
    """Whether the text between these points seems to be only a part of a block."""
    language, lines = document.language, document.lines
    if not language or language.is_data or language.is_prose or not document.root.has_error:
        return False
    if language.has_macros and start[0] and re.fullmatch(_RETURN_TYPE, lines[start[0] - 1]):
        return not comment_at(document, start[0] - 1, 0)
    # A block may hold the file's one unpaired brace or quote, but then the rest has none.
    rest = document.text((0, 0), start) + document.text(end, (len(lines) - 1, len(lines[-1])))
    return bool(_unpaired(document.text(start, end)) & _unpaired(rest))


def _unpaired(text: str) -> set[str]:
    code = re.sub(_NOT_CODE, "", text)
    found = {"{": code.count("{") != code.count("}"), "`": "`" in code}
    return {sign for sign, is_unpaired in found.items() if is_unpaired}


def first_error_row(node: Node) -> int:
    """Of a tree that has one. An error node may span the file, so its innermost error counts."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0]
