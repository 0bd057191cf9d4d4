"""Small questions about tree-sitter nodes that have the same answer in every grammar."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node as Node
else:
    Node = object  # for annotations: an edit that parses nothing must not load tree-sitter

BRACKETS = {"(": ")", "[": "]", "{": "}"}
QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
"""A regex for a string, in code that no grammar has parsed."""
COMMENT = r"\s*(?:#(?![\[!]|\s*(?:include|define|if|endif|else)\b)|//|--(?!\S)|;|/\*|\*[ /]|\*$)"
"""The same for the start of a line that is a comment."""


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def follow(node: Node, path: str) -> Node | None:
    """Go down by field names or child kinds. None where a step leads to no node, or to several."""
    if path == ".":
        return node
    for step in path.split("/"):
        found = node.children_by_field_name(step)
        found = found or [child for child in node.named_children if child.type == step]
        if len(found) != 1:
            return None
        node = found[0]
    return node


def first_error(root: Node) -> tuple[int, str]:
    """The innermost part of the first error: an outer one can span the file."""
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    if node.is_missing:
        return node.start_point[0], f"missing '{node.type}'"
    return node.start_point[0], "invalid syntax"


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def is_tuple(node: Node) -> bool:
    """In `(a,)` the comma is more than layout."""
    return node.type.startswith("tuple")
