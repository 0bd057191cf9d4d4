"""The sections of a Markdown document."""

import re
from collections.abc import Iterator
from functools import partial

from neovain.syntax.nodes import Node, text_of
from neovain.syntax.synthetic import BODY, SyntheticNode


def sections(root: Node) -> list[Node]:
    """Nest a Markdown document by its headings. The grammar does so only for those with `#`."""
    return _nest(list(flatten(root)))


def heading_level(node: Node) -> int:
    markers = [child.type for child in node.children] if node.type.endswith("_heading") else []
    return next((int(digit) for marker in markers for digit in marker if digit.isdigit()), 0)


def flatten(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield from flatten(child) if child.type == "section" else [child]


def _nest(nodes: list[Node]) -> list[Node]:
    nested, index = [], 0
    while index < len(nodes):
        node, level, stop = nodes[index], heading_level(nodes[index]), index + 1
        while level and stop < len(nodes) and not 0 < heading_level(nodes[stop]) <= level:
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
