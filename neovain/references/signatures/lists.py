"""Put an item into a list in parentheses, or take some out, and keep the list's layout.

No item that stays is rewritten, so the changes to nested lists never overlap.
"""

from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from neovain.syntax.document import Document
from neovain.syntax.indent import detect_indent
from neovain.syntax.nodes import Node, is_comment
from neovain.syntax.points import Point, TextEdit
from neovain.text.lines import indent_of


class _Item(NamedTuple):
    """With the comments that share its place between two commas of one line."""

    start: Point
    end: Point
    comma: Point | None
    """The one that follows it."""

    @property
    def stop(self) -> Point:
        """After its comma."""
        return (self.comma[0], self.comma[1] + 1) if self.comma else self.end


class ItemList:
    """The children of a node that stand between its parentheses."""

    def __init__(self, document: Document, node: Node) -> None:
        self.document = document
        children = node.children
        children = children[[each.type for each in children].index("(") :]
        self._opener, self._closer = self._end(children[0]), self._start(children[-1])
        self._comments = [each for each in children if each.is_extra]
        self.nodes = [each for each in children[1:-1] if not (each.is_extra or each.type == ",")]
        self._items = [*map(self._item, self.nodes)]

    def inserting(self, index: int, texts: list[str]) -> list[TextEdit]:
        items = self._items
        if not items:
            return self._filling(", ".join(texts))
        is_last, has_lines = index == len(items), self._has_one_a_line()
        gap = "\n" + indent_of(self.document.lines[items[-1].start[0]]) if has_lines else " "
        text = f",{gap}".join(texts)
        if not index:
            if has_lines and self._starts_line(items[0].start):
                return [_at(self._line_end(self._opener), f"{gap}{text},")]
            return [_at(items[0].start, f"{text},{gap}")]
        before = items[index - 1]
        if not has_lines or before.stop[0] == self._closer[0]:
            return [_at(before.end, f",{gap}{text}")]
        if is_last and not before.comma:
            return [_at(before.end, ","), _at(self._line_end(before.end), gap + text)]
        return [_at(self._line_end(before.stop), f"{gap}{text},")]

    def removing(self, nodes: Collection[Node]) -> list[TextEdit]:
        changes: list[TextEdit] = []
        for is_removed, run in groupby(range(len(self.nodes)), lambda i: self.nodes[i] in nodes):
            indexes = [*run]
            changes += self._removing(indexes[0], indexes[-1] + 1) if is_removed else []
        return changes

    def _removing(self, first: int, stop: int) -> list[TextEdit]:
        items = self._items
        start, last = items[first].start, items[stop - 1]
        before = items[first - 1] if first else None
        after = items[stop].start if stop < len(items) else self._closer
        is_last = stop == len(items)
        if not before and is_last and not self._has_comment(self._opener, start):
            return [(self._opener, self._closer, "")]
        last_row = self._line_end(last.stop)[0]
        if self._starts_line(start) and after[0] > last_row:
            rows = (start[0], 0), (last_row + 1, 0), ""
            if before and before.comma and not last.comma:
                return [(before.comma, before.stop, ""), rows]
            return [rows]
        if not is_last and after[0] == last.stop[0]:
            return [(start, after, "")]
        if before and not self._has_comment(before.end, start):
            return [(before.end, last.end, "")]
        return [(start, last.stop if self._has_comment(last.end, after) else after, "")]

    def _filling(self, text: str) -> list[TextEdit]:
        row, lines = self._closer[0], self.document.lines
        if not self._starts_line(self._closer):
            return [_at(self._opener, text)]
        indent = indent_of(lines[row]) + (" " * detect_indent(lines, None).width or "\t")
        return [_at((row, 0), f"{indent}{text}{',' * self._wants_trailing_comma()}\n")]

    def _has_one_a_line(self) -> bool:
        first, *others = self._items
        if others:
            return all(self._starts_line(each.start) for each in others)
        # Where such a list would end in a comma, one without is a long line that was broken.
        return self._starts_line(first.start) and bool(
            first.comma or not self._wants_trailing_comma()
        )

    def _wants_trailing_comma(self) -> bool:
        return bool(self.document.language and self.document.language.trailing_comma)

    def _item(self, node: Node) -> _Item:
        first = last = node
        while (other := first.prev_sibling) and _is_inline(other):
            first = other
        while (other := last.next_sibling) and _is_inline(other):
            last = other
        comma = last.next_sibling
        while comma and comma.is_extra:
            comma = comma.next_sibling
        has_comma = comma and comma.type == ","
        return _Item(
            self._start(first), self._end(last), self._start(comma) if comma and has_comma else None
        )

    def _starts_line(self, point: Point) -> bool:
        return not self.document.lines[point[0]][: point[1]].strip()

    def _line_end(self, point: Point) -> Point:
        """Past the comments that start on its line."""
        for each in self._comments:
            if each.start_point[0] == point[0]:
                point = max(point, self._end(each))
        return point

    def _has_comment(self, start: Point, end: Point) -> bool:
        return any(start <= self._start(each) < end for each in self._comments)

    def _start(self, node: Node) -> Point:
        return self.document.point(node.start_point)

    def _end(self, node: Node) -> Point:
        return self.document.point(node.end_point)


class BareList:
    """One item or none, which needs parentheses to get another: `x => 1`, `new A`."""

    def __init__(self, document: Document, node: Node, *, is_item: bool) -> None:
        """Unless it `is_item`, the list would follow `node`."""
        self.document, self.nodes = document, [node] if is_item else []
        self._start, self._end = document.point(node.start_point), document.point(node.end_point)

    def inserting(self, index: int, texts: list[str]) -> list[TextEdit]:
        text = ", ".join(texts)
        if not self.nodes:
            return [_at(self._end, f"({text})")]
        opener, closer = ("(", f", {text})") if index else (f"({text}, ", ")")
        return [_at(self._start, opener), _at(self._end, closer)]

    def removing(self, nodes: Collection[Node]) -> list[TextEdit]:
        return [(self._start, self._end, "()")] if nodes else []


Items = ItemList | BareList


def _at(point: Point, text: str) -> TextEdit:
    return point, point, text


def _is_inline(node: Node) -> bool:
    """Whether it is a comment with code after it on its line."""
    after = node.next_sibling
    return is_comment(node) and bool(after and after.start_point[0] == node.end_point[0])
