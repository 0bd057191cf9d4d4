"""Code that means to fail: in a `try` that catches the error, or in a test that awaits it."""

import re

from neovain.references.findings import Finding
from neovain.syntax.nodes import Node, text_of
from neovain.text.lines import indent_of

_ERRORS = {
    "undefined_name": "NameError",
    "broken_import": "ImportError|ModuleNotFoundError",
    "missing_member": "AttributeError",
    "bad_call": "TypeError",
}


def is_expected(finding: Finding) -> bool:
    if not (error := _ERRORS.get(finding.code)):
        return False
    node = first_node_on(finding)
    while node and node.parent and node.type != "function_definition":
        if node.type == "block" and any(re.search(error, each) for each in _catchers(node.parent)):
            return True
        node = node.parent
    return False


def first_node_on(finding: Finding) -> Node | None:
    start = finding.row, len(indent_of(finding.document.lines[finding.row]))
    return finding.document.root.descendant_for_point_range(start, start)


def _catchers(statement: Node) -> list[str]:
    """The heads that name what a statement catches."""
    kinds = ("except_clause", "with_clause")
    heads = [each for each in statement.children if each.type in kinds]
    return [text_of(each).partition(":")[0] for each in heads]
