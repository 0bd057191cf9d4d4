"""Code that may fail: it catches the error, a test awaits that, or it is for Python 2."""

import re

from neovain.references.findings import Finding
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, text_of
from neovain.text.lines import indent_of

_ERRORS = {
    "undefined_name": "NameError",
    "broken_import": "ImportError|ModuleNotFoundError",
    "missing_member": "AttributeError",
    "bad_call": "TypeError",
}
_OF_PYTHON_2 = words("""StandardError basestring buffer cmp execfile file intern long raw_input
    reduce reload unichr unicode xrange""")
_VERSION_TEST = r"(?i)version|py_?[23]"


def is_expected(finding: Finding) -> bool:
    if not (error := _ERRORS.get(finding.code)):
        return False
    is_old = finding.name in _OF_PYTHON_2
    if is_old and re.search(_VERSION_TEST, finding.document.lines[finding.row]):
        return True
    node, is_run_there = first_node_on(finding), True
    while node and node.parent:
        is_run_there = is_run_there and node.type != "function_definition"
        if (
            is_run_there
            and node.type == "block"
            and any(re.search(error, each) for each in _catchers(node.parent))
        ):
            return True
        if is_old and re.search(_VERSION_TEST, text_of(node.child_by_field_name("condition"))):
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
