"""Markdown, whose blocks are its sections."""

import re
from collections.abc import Iterator
from functools import partial

from neovain.syntax.language import Language, words
from neovain.syntax.nodes import Node, text_of
from neovain.syntax.synthetic import BODY, SyntheticNode


class Markdown(Language):
    suffixes = ["md", "markdown"]
    bodies = words("list pipe_table")
    transparent = words("section")
    envelopes = words("list")
    ignored = words("""minus_metadata plus_metadata block_continuation pipe_table_header
        pipe_table_delimiter_row""")
    is_data = is_prose = True
    spaced = r"(?![-*+] |\d+[.)] )"
    tight = words("pipe_table")
    accepts_any_text = True

    def sections(self, root: Node) -> list[Node]:
        """The grammar nests only by those headings that have `#`."""
        return _nest(list(_flatten(root)))

    def headings(self, root: Node) -> list[tuple[int, int]]:
        return [(node.start_point[0], _level(node)) for node in _flatten(root) if _level(node)]


def _level(node: Node) -> int:
    markers = [child.type for child in node.children] if node.type.endswith("_heading") else []
    return next((int(digit) for marker in markers for digit in marker if digit.isdigit()), 0)


def _flatten(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield from _flatten(child) if child.type == "section" else [child]


def _nest(nodes: list[Node]) -> list[Node]:
    nested, index = [], 0
    while index < len(nodes):
        node, level, stop = nodes[index], _level(nodes[index]), index + 1
        while level and stop < len(nodes) and not 0 < _level(nodes[stop]) <= level:
            stop += 1
        nested.append(_section(node, nodes[index + 1 : stop]) if level else node)
        index = stop
    return nested


def _section(heading: Node, inside: list[Node]) -> Node:
    row, column = (inside[-1] if inside else heading).end_point
    end = row + bool(column), 0
    body = SyntheticNode(BODY, heading.end_point, end, partial(_nest, inside)).as_node()
    title = text_of(heading.child_by_field_name("heading_content"))
    name = " ".join(re.sub(r"\s#+\s*$", "", title).split())
    return SyntheticNode("key", heading.start_point, end, lambda: [body], name).as_node()
