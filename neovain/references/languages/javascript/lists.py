"""Add to and take from what stands between braces, and whole statements, keeping the layout."""

from neovain.references.languages.javascript.nodes import end_of, parts, replaced, start_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.syntax.points import Point, TextEdit
from neovain.text.lines import indent_of


def appended(document: Document, braces: Node, text: str, padding: str) -> list[TextEdit]:
    if not (items := parts(braces)):
        return [replaced(document, braces, f"{{{padding}{text}{padding}}}")]
    last, end = items[-1], end_of(document, items[-1])
    if braces.end_point[0] == end[0] or not _starts_line(document, start_of(document, last)):
        return [(end, end, f", {text}")]
    has_comma = _comma_after(last) is not None
    below = braces.end_point[0], 0
    line = indent_of(document.lines[last.start_point[0]]) + text + ("," if has_comma else "")
    return [*([] if has_comma else [(end, end, ",")]), (below, below, line + "\n")]


def without_item(document: Document, item: Node) -> list[TextEdit]:
    """It is not the only one of its list."""
    start, end = start_of(document, item), end_of(document, item)
    if comma := _comma_after(item):
        end = end_of(document, comma)
        rest = document.lines[end[0]][end[1] :]
        if _is_alone(document, start, end) or rest.strip():
            return [_whole(document, start, (end[0], end[1] + len(indent_of(rest))))]
        return [((start[0], len(document.lines[start[0]][: start[1]].rstrip())), end, "")]
    before = item.prev_sibling
    while before and before.type != ",":
        before = before.prev_sibling
    if not before:
        return [(start, end, "")]
    if _is_alone(document, start, end):
        return [replaced(document, before, ""), _whole(document, start, end)]
    return [(start_of(document, before), end, "")]


def without_statement(document: Document, node: Node) -> list[TextEdit]:
    """With a blank line, if two would be left in a row or one at an end of the file."""
    if node.type == "variable_declarator":
        return without_item(document, node)
    start, end, lines = start_of(document, node), end_of(document, node), document.lines
    if text_of(node).endswith(";") and not lines[end[0]][: end[1] - 1].strip():
        end = end_of(document, node.children[-2])  # that semicolon guards the next line
    if not _is_alone(document, start, end):
        rest = lines[end[0]][end[1] :]
        return [(start, (end[0], end[1] + len(indent_of(rest))), "")]
    first, stop = start[0], end[0] + 1
    is_blank_above = first > 0 and not lines[first - 1].strip()
    if stop < len(lines) and not lines[stop].strip() and (is_blank_above or not first):
        stop += 1
    elif stop == len(lines) and is_blank_above:
        first -= 1
    return [((first, 0), (stop, 0), "")]


def _comma_after(item: Node) -> Node | None:
    after = item.next_sibling
    while after and after.type == "comment":
        after = after.next_sibling
    return after if after and after.type == "," else None


def _starts_line(document: Document, start: Point) -> bool:
    return not document.lines[start[0]][: start[1]].strip()


def _is_alone(document: Document, start: Point, end: Point) -> bool:
    """But for a comment after it, which speaks of it."""
    rest = document.lines[end[0]][end[1] :].strip()
    return _starts_line(document, start) and (not rest or rest.startswith("//"))


def _whole(document: Document, start: Point, end: Point) -> TextEdit:
    if _is_alone(document, start, end):
        return (start[0], 0), (end[0] + 1, 0), ""
    return start, end, ""
