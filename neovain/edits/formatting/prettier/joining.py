"""Put on one line what now fits there."""

import re

from neovain.edits.formatting.prettier.style import ASSIGNMENTS, LISTS, Style, calls_of, items_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, is_comment, text_of
from neovain.syntax.points import TextEdit
from neovain.text.lines import indent_of

_JOINABLE = (LISTS | ASSIGNMENTS) - {"object", "object_type"}
_JOINABLE |= {
    "parenthesized_expression",
    "arrow_function",
    "expression_statement",
    "return_statement",
    "type_parameters",
    "type_arguments",
}
_MOST_ROWS = 12


def joined(document: Document, row: int, style: Style) -> list[TextEdit]:
    """For the outermost node that a row is a part of, or that opens or closes on it."""
    line, found = document.lines[row], set[Node]()
    for column in (len(indent_of(line)), len(line.encode(errors="replace")) - 1):
        node = document.root.descendant_for_point_range((row, max(column, 0)), (row, column + 1))
        while node and node.end_point[0] - node.start_point[0] < _MOST_ROWS * 3:
            found.add(node)
            node = node.parent
    for node in sorted(found, key=lambda each: each.start_byte - each.end_byte):
        start, end = document.point(node.start_point), document.point(node.end_point)
        if node.type not in _JOINABLE or not 0 < end[0] - start[0] < _MOST_ROWS or _is_broken(node):
            continue
        text = _flat(node, style)
        before, after = document.lines[start[0]][: start[1]], document.lines[end[0]][end[1] :]
        if style.fits(before + text + after.partition(" //")[0]):
            return [(start, end, text)]
    return []


def _flat(node: Node, style: Style) -> str:
    text = re.sub(r"(?s)\Areturn \(\n\s*(.*?)\s*\)(;?)\Z", r"return \1\2", text_of(node))
    text = re.sub(r",?\s*\n\s*(?=[)\]>])|(?<=[(\[<])\s*\n\s*|\s*\n\s*(?=\??\.(?!\.))", "", text)
    text = re.sub(r",?\s*\n\s*(?=\})|(?<=\{)\s*\n\s*", style.padding, text)
    return re.sub(r"\s*\n\s*", " ", text)


def _is_broken(node: Node) -> bool:
    """Whether it holds something that stays on several lines, however short it is."""
    if node.start_point[0] == node.end_point[0]:
        return is_comment(node)
    kind, items, calls = node.type, items_of(node), calls_of(node)
    if is_comment(node) or kind.startswith(("jsx", "template", "string")) or node.has_error:
        return True
    if kind in ("statement_block", "class_body", "union_type", "conditional_type", "decorator"):
        return True
    if kind in ("object", "object_type") and (
        not items or items[0].start_point[0] > node.start_point[0]
    ):
        return True
    inner = [item.type for item in items]
    is_table = kind == "array" and len(items) > 1 and {*inner} in ({"object"}, {"array"})
    has_functions = kind == "arguments" and inner.count("arrow_function") > 1
    has_fields = (
        kind == "formal_parameters"
        and len(items) > 1
        and re.search(r"\b(?:private|protected|public|readonly) ", text_of(node))
    )
    is_chain = len(calls) > 2 and any(
        re.search(r"=>|function|\(.*\(", text_of(c.children[-1])) for c in calls
    )
    is_nested = kind == "ternary_expression" and "ternary_expression" in inner
    return bool(
        is_table
        or has_functions
        or has_fields
        or is_chain
        or is_nested
        or any(map(_is_broken, node.children))
    )
