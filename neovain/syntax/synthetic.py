"""A node for structure that no grammar gives, in the shape of a parse tree's."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

from neovain.syntax.nodes import Node

BODY = "plain body"


class SyntheticNode:
    """Has what the block algorithm asks of a tree-sitter node."""

    has_error = False

    def __init__(
        self,
        kind: str,
        start: tuple[int, int],
        end: tuple[int, int],
        children: Callable[[], list[Node]] = list,
        name: str | None = None,
    ) -> None:
        self.type = kind
        self.start_point, self.end_point = start, end
        self.is_named = kind not in ("end", "{", "}", ",", "#endif", "label")
        self.name = name
        self._children = children

    @cached_property
    def children(self) -> list[Node]:
        return self._children()

    def as_node(self) -> Node:
        return cast(Node, self)
