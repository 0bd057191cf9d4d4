"""Where code ends and comments begin."""

import re
from collections.abc import Iterator

from neovain.syntax.document import Document
from neovain.syntax.language import Language
from neovain.syntax.nodes import COMMENT, Node, is_comment
from neovain.syntax.parts import may_have_parts
from neovain.syntax.points import Point
from neovain.text.lines import indent_of, text_below

# These comments speak of the file, not of the line below them; also in a file with no grammar.
_FILE_COMMENT = r"#!|//!|/\*!|#.*coding[:=]|# frozen_string_literal|//go:build|---@meta"

_LICENCE = r"Copyright|COPYRIGHT|SPDX-License|[Ll]icensed under"


def comment_at(document: Document, row: int, column: int) -> tuple[Point, Point] | None:
    line = document.lines[row]
    if not document.language:
        whole_line = re.match(COMMENT, line) and not may_have_parts(document.name)
        return ((row, len(indent_of(line))), (row, len(line))) if whole_line else None
    if row not in document.rows:
        return None
    offset = len(line[:column].encode(errors="replace"))
    node = document.root.descendant_for_point_range((row, offset), (row, offset + 1))
    outer = node.parent.type if node and node.parent else ""
    if node and not is_comment(node) and "comment" in node.type + outer:
        node = node.parent
    while node and node.parent and is_comment(node.parent):
        node = node.parent
    if not (node and is_comment(node)):
        return None
    return document.point(node.start_point), _before_space(document, document.point(node.end_point))


def code_end(document: Document, point: Point) -> Point:
    """Go back over space and comments."""
    while True:
        row, column = point = _before_space(document, point)
        comment = comment_at(document, row, column - 1) if column else None
        if not comment:
            return point
        point = comment[0]


def line_end(document: Document, point: Point) -> int | None:
    """The last row, if only space and comments follow `point` on its line."""
    row, column = point
    while rest := document.lines[row][column:].lstrip():
        comment = comment_at(document, row, len(document.lines[row]) - len(rest))
        if not comment:
            return None
        row, column = comment[1]
    return row


def comment_rows(document: Document, row: int) -> tuple[int, int] | None:
    """The first and last row of the comment on a row that holds nothing else."""
    lines = document.lines
    if not 0 <= row < len(lines) or not lines[row].strip():
        return None
    comment = comment_at(document, row, len(indent_of(lines[row])))
    if not comment or lines[comment[0][0]][: comment[0][1]].strip():
        return None
    last = line_end(document, comment[1])
    return None if last is None else (comment[0][0], last)


def comments_above(document: Document, row: int) -> int:
    """The first of the comment lines directly above a row. Deeper ones end the block above."""
    first, depth = row, len(indent_of(document.lines[row]))
    while rows := comment_rows(document, first - 1):
        line = document.lines[rows[0]]
        if re.match(_FILE_COMMENT, line.lstrip()) or len(indent_of(line)) > depth + 1:
            break
        first = rows[0]
    is_licence = first <= 2 and re.search(_LICENCE, "\n".join(document.lines[first:row]))
    if is_licence:
        return row
    if document.language and not document.is_excerpt and document.root.has_error:
        return min(first, _comments_read_alone(document, row))
    return first


def _comments_read_alone(document: Document, row: int) -> int:
    """After an error, the parser may take code for a string, and so miss its comments."""
    lines, top = document.lines, row
    while top and re.match(rf"{COMMENT}|\s*--", lines[top - 1]):
        top -= 1
    if top == row or comment_rows(document, row - 1):
        return row
    return top + comments_above(document.with_lines(lines[top : row + 1]), row - top)


def comments_below(document: Document, row: int, deeper_than: int) -> int:
    """The last row of the comments that follow `row`, as far as they are indented enough."""
    while rows := comment_rows(document, text_below(document.lines, row)):
        if len(indent_of(document.lines[rows[0]])) <= deeper_than:
            break
        row = rows[1]
    return row


def string_rows(document: Document, first: int, last: int) -> set[int]:
    """Rows that begin inside a string, so that their indent is content. Docstrings are not so."""
    if not document.language:
        return set()
    document.need(first, last + 1)
    around = document.root.descendant_for_point_range((first, 0), (last + 1, 0))
    rows: set[int] = set()
    for node in _long_strings(around or document.root, first, last, document.language):
        (top, left), (bottom, right) = node.start_point, node.end_point
        is_heredoc = "heredoc" in node.type and not (left and document.lines[top][:left].strip())
        rows.update(range(top + (not is_heredoc), bottom + bool(right)))
    return rows


def _long_strings(root: Node, first: int, last: int, language: Language) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        top, bottom = node.start_point[0], node.end_point[0]
        if bottom < first or top > last or (top == bottom and node.type != "heredoc_end"):
            continue
        if language.is_string(node) or language.is_preformatted(node):
            if not (language.docstring and _is_statement(node)):
                yield node
        else:
            pending += node.children


def _is_statement(node: Node) -> bool:
    outer = node.parent
    return bool(outer and outer.type == "expression_statement" and outer.child_count == 1)


def _before_space(document: Document, point: Point) -> Point:
    lines = document.lines
    row, column = point if point[0] < len(lines) else (len(lines) - 1, len(lines[-1]))
    while not (text := lines[row][:column].rstrip()) and row:
        row -= 1
        column = len(lines[row])
    return row, len(text)
