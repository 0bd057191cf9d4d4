"""A `try` or an `if` that only chooses how to import some names."""

from neovain.references.languages.python.identifiers import IMPORT_STATEMENTS, parts_of
from neovain.references.languages.python.imports import imports_in
from neovain.references.languages.python.moves.timing import is_main_guard, is_type_checking
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_CONSTANTS = ("none", "true", "false")


def names_of_fallback(document: Document, statement: Node) -> set[str]:
    """The names that such a statement binds. None for any other statement."""
    if statement.type not in ("try_statement", "if_statement") or is_main_guard(statement):
        return set()
    if is_type_checking(statement) and not statement.child_by_field_name("alternative"):
        return set()
    imported, assigned = set[str](), set[str]()
    for node in _statements_under(statement):
        value = parts_of(node)[0].child_by_field_name("right") if parts_of(node) else None
        target = parts_of(node)[0].child_by_field_name("left") if value else None
        if node.type in IMPORT_STATEMENTS:
            imported |= {each.bound for each in imports_in(document, node)}
        elif value and target and value.type in _CONSTANTS and target.type == "identifier":
            assigned.add(text_of(target))
        elif node.type != "pass_statement":
            return set()
    return imported | assigned if imported and "*" not in imported else set()


def _statements_under(node: Node) -> list[Node]:
    found = []
    for child in parts_of(node):
        if child.type in ("block", "try_statement", "if_statement") or child.type.endswith(
            "_clause"
        ):
            found += _statements_under(child)
        elif node.type == "block":
            found.append(child)
    return found
