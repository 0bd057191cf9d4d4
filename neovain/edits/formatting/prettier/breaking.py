"""Break a line that is too long, at its outermost group."""

from itertools import pairwise

from neovain.edits.blocks.snippet import indent_unit
from neovain.edits.formatting.prettier.style import (
    ASSIGNMENTS,
    FUNCTIONS,
    LISTS,
    Style,
    calls_of,
    items_of,
)
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, follow, is_comment, text_of
from neovain.syntax.points import Point, TextEdit
from neovain.syntax.positions import code_end, string_rows
from neovain.text.lines import indent_of

_PASSING = (
    *("expression_statement", "return_statement", "throw_statement", "await_expression"),
    *("lexical_declaration", "variable_declaration", "unary_expression", "spread_element"),
    *("export_statement", "import_statement", "import_clause", "yield_expression", "else_clause"),
)
_TESTS = ("it", "test", "describe")


def broken(document: Document, row: int, style: Style) -> list[TextEdit]:
    line = document.lines[row]
    if style.fits(line) or style.fits(line[: code_end(document, (row, len(line)))[1]]):
        return []
    column = len(line) - len(line.lstrip(" \t})"))
    column += len(indent_of(line[column:]))
    node = document.root.descendant_for_point_range((row, column), (row, column + 1))
    while (
        node and node.parent and node.parent.start_point == node.start_point and node.parent.parent
    ):
        if node.parent.type in (
            "binary_expression",
            "ternary_expression",
            "member_expression",
        ) and _is_split(node.parent):
            break
        node = node.parent
    if node and node.type == "." and node.parent and node.parent.parent:  # a link of a chain
        node = node.parent.parent.children[-1]
    return _Line(document, row, style).at(node) if node and not node.has_error else []


def broken_parameters(document: Document, row: int, style: Style) -> list[TextEdit]:
    """Only a function's one parameter may open on its line and close on a later one."""
    column = len(indent_of(document.lines[row]))
    node = document.root.descendant_for_point_range((row, column), (row, column + 1))
    while node and node.type not in ("formal_parameters", "statement_block"):
        node = node.parent
    if not node or node.type != "formal_parameters" or len(items := items_of(node)) < 2:
        return []
    first_row = node.start_point[0]
    if items[0].start_point[0] == first_row < items[0].end_point[0]:
        return _Line(document, first_row, style).at(node)
    return []


def _is_split(node: Node) -> bool:
    return node.children[-1].start_point[0] > node.children[0].end_point[0]


class _Line:
    """Each method gives the edits for a node on the line, or none if it knows no layout."""

    def __init__(self, document: Document, row: int, style: Style) -> None:
        self._document, self._row, self._style = document, row, style
        self._indent = indent_of(document.lines[row])
        self._unit = indent_unit(document) or "  "
        self._inner = f"\n{self._indent}{self._unit}"

    def at(self, node: Node) -> list[TextEdit]:
        kind, items = node.type, items_of(node)
        if node.start_point[0] > self._row or not items:
            return []
        if kind in LISTS:
            return self._list(node)
        if kind in ("call_expression", "new_expression"):
            return self._call(node)
        if kind in ASSIGNMENTS:
            return self._assignment(node)
        if kind in ("if_statement", "while_statement", "switch_statement"):
            return self._condition(node)
        if kind == "ternary_expression":
            return [self._before(sign) for sign in node.children if sign.type in ("?", ":")]
        if kind == "binary_expression":
            return self._operands(node, self._inner if _is_argument(node) else f"\n{self._indent}")
        if kind == "arrow_function" and self._is_head_short(node):
            return self._arrow_body(node)
        if parameters := follow(node, "parameters"):
            return self._list(parameters)
        if kind in ("return_statement", "throw_statement") and items[0].type == "binary_expression":
            start, end = self._span(items[0])
            return [(start, start, f"({self._inner}"), (end, end, f"\n{self._indent})")]
        if kind in (
            "as_expression",
            "satisfies_expression",
            "non_null_expression",
            "member_expression",
        ):
            return self.at(items[0])
        if kind in _PASSING:
            return next(filter(None, map(self.at, items)), [])
        return []

    def _list(self, node: Node) -> list[TextEdit]:
        items = items_of(node)
        if not items or items[0].start_point[0] > self._row or any(map(is_comment, node.children)):
            return []
        clause = node.parent if node.type == "named_imports" else node
        is_alone = len(items) == 1 and clause and clause.named_child_count == 1
        has_source = node.type == "named_imports" or (node.parent and follow(node.parent, "source"))
        if is_alone and has_source and " as " not in text_of(node):
            return []
        if node.type == "formal_parameters" and len(items) == 1:
            own = [follow(items[0], "pattern") or items[0], follow(items[0], "type/object_type")]
            if braces := next(
                (e for e in own if e and e.type in ("object_pattern", "object_type")), None
            ):
                return self._list(braces)
        if node.type == "object_type":
            return []
        spans = [*map(self._span, items)]
        (_, _), (end_row, end_column) = self._span(node)
        opener = self._span(node.children[0])[1]
        edits = [(opener, spans[0][0], self._inner)]
        edits += [(a[1], b[0], f",{self._inner}") for a, b in pairwise(spans)]
        closing = f"{self._style.last_comma(node)}\n{self._indent}"
        return [
            *edits,
            *self._indented(end_row),
            (spans[-1][1], (end_row, end_column - 1), closing),
        ]

    def _indented(self, last: int) -> list[TextEdit]:
        """The later lines of an item that has several."""
        quoted, lines = string_rows(self._document, self._row, last), self._document.lines
        rows = (row for row in range(self._row + 1, last + 1) if lines[row] and row not in quoted)
        return [((row, 0), (row, 0), self._unit) for row in rows]

    def _call(self, node: Node) -> list[TextEdit]:
        calls, arguments = calls_of(node), follow(node, "arguments")
        if links := self._links(calls):
            return [self._before(link, "") for link in links]
        if not arguments or arguments.type != "arguments":
            return []
        items = items_of(arguments)
        if not (items and self._fits_up_to(arguments.children[0])):
            return self.at(node.children[0]) if len(calls) > 1 else []
        if text_of(node.children[0]).partition(".")[0] in _TESTS and items[-1].type in FUNCTIONS:
            return []
        return self._last_argument(arguments, items) or self._list(arguments)

    def _links(self, calls: list[Node]) -> list[Node]:
        """The dots before which a chain breaks. A short one breaks its last arguments instead."""
        dots = [
            call.children[0].children[1]
            for call in calls
            if call.children[0].type == "member_expression"
        ]
        if len(calls) < 2 or not dots or any(dot.start_point[0] != self._row for dot in dots):
            return []
        head = text_of(dots[0].prev_sibling)
        is_statement = calls[-1].parent and calls[-1].parent.type == "expression_statement"
        is_short = head == "this" or (
            head.isidentifier()
            and (head[0].isupper() or (is_statement and len(head) <= self._style.tab_width))
        )
        links = dots[1:] if is_short else dots
        return links if len(links) > 1 or len(calls) > 2 else []

    def _last_argument(self, arguments: Node, items: list[Node]) -> list[TextEdit]:
        """An object, an array or a function may open on the call's line."""
        last = items[-1]
        if len(items) > 1 and items[-2].type == last.type:
            return []
        if last.type in ("object", "array") and self._fits_up_to(last.children[0]):
            return self._list(last)
        if last.type != "arrow_function" or not self._is_head_short(last):
            return []
        body, end = last.children[-1], self._span(arguments)[1]
        edits = self._arrow_body(last)
        if body.type in ("call_expression", "ternary_expression") and edits:
            line = self._inner[1:] + text_of(body) + ","
            if (
                self._style.fits(self._inner[1:] + text_of(last) + ",")
                and len(items) > 1
                and not self._style.fits(line)
            ):
                return []
            closer = end[0], end[1] - 1
            return [
                *edits,
                (closer, closer, f"{self._style.last_comma(arguments)}\n{self._indent}"),
            ]
        return edits if body.type in ("parenthesized_expression", "array") else []

    def _is_head_short(self, arrow: Node) -> bool:
        return arrow.children[-1].type != "statement_block" and self._fits_up_to(arrow.children[-2])

    def _arrow_body(self, arrow: Node) -> list[TextEdit]:
        body = arrow.children[-1]
        inside = items_of(body)[0] if body.type == "parenthesized_expression" else body
        if inside.type in ("object", "array"):
            return self._list(inside)
        return [self._before(body)] if body.end_point[0] == self._row and inside is body else []

    def _assignment(self, node: Node) -> list[TextEdit]:
        target, value = node.named_children[0], node.named_children[-1]
        if target.type == "object_pattern":
            is_required = text_of(value).startswith("require(")
            return (
                self._list(target)
                if is_required or not self._fits_up_to(target)
                else self.at(value) or [self._before(value)]
            )
        if value.prev_sibling is None or value.prev_sibling.type not in (
            "=",
            ":",
            "+=",
            "||=",
            "??=",
        ):
            return []
        is_logical_test = (
            value.type == "ternary_expression" and value.children[0].type == "binary_expression"
        )
        own = [] if value.type == "binary_expression" or is_logical_test else self.at(value)
        if own or value.end_point[0] > self._row or value.type.startswith(("template", "jsx")):
            return own
        return [self._before(value)]

    def _condition(self, node: Node) -> list[TextEdit]:
        test = node.children[1]
        if test.end_point[0] > self._row:
            return []
        if self._fits_up_to(test):
            body = node.children[2]
            return [] if body.type in ("statement_block", "switch_body") else [self._before(body)]
        start, end = self._span(items_of(test)[0])
        return [
            (start, start, self._inner),
            (end, end, f"\n{self._indent}"),
            *self._indented(self._row),
        ]

    def _operands(self, node: Node, gap: str) -> list[TextEdit]:
        left, sign, right = node.children[0], node.children[1], node.children[-1]
        if right.start_point[0] > self._row:
            return self.at(left)
        is_run = left.type == "binary_expression" and left.children[1].type == sign.type
        edit = self._span(sign)[1], self._span(right)[0], gap
        return [*(self._operands(left, gap) if is_run else []), edit]

    def _before(self, node: Node, space: str = " ") -> TextEdit:
        """Start a line with a node."""
        row, column = start = self._span(node)[0]
        return (row, column - len(space)), start, self._inner

    def _fits_up_to(self, node: Node) -> bool:
        row, column = self._span(node)[1]
        return row == self._row and self._style.fits(self._document.lines[row][:column])

    def _span(self, node: Node) -> tuple[Point, Point]:
        return self._document.point(node.start_point), self._document.point(node.end_point)


def _is_argument(node: Node) -> bool:
    return bool(node.parent and node.parent.type in ("arguments", "array", "ternary_expression"))
