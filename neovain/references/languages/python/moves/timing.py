"""When code runs: as its module loads, once a function is called, or never."""

import re
from collections.abc import Iterable, Iterator

from neovain.references.languages.python.identifiers import (
    enclosing,
    identifiers,
    is_in_annotation,
    is_within,
    kind_of,
    parts_of,
)
from neovain.references.languages.python.imports import imports
from neovain.references.languages.python.scopes import scopes_around
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of
from neovain.system.deadline import checkpoint

_CALL_THEIR_ARGUMENT = r"(?:.*\.)?(?:sorted|sort|map|filter|min|max|sub|reduce)"
_CALLED_BY_SUBCLASSING = ("__init_subclass__", "__class_getitem__")


def is_docstring(statement: Node) -> bool:
    parts = parts_of(statement) if statement.type == "expression_statement" else []
    return len(parts) == 1 and parts[0].type in ("string", "concatenated_string")


def is_type_checking(statement: Node) -> bool:
    return bool(re.fullmatch(r"(\w+\.)?TYPE_CHECKING", _condition(statement)))


def is_main_guard(statement: Node) -> bool:
    return bool(re.fullmatch(r"(?=.*__name__)(?=.*==).*__main__.*", _condition(statement)))


def is_for_types(node: Node) -> bool:
    """Whether it lies under `if TYPE_CHECKING:`."""
    return any(map(is_type_checking, _conditions_over(node)))


def is_for_scripts(node: Node) -> bool:
    return any(map(is_main_guard, _conditions_over(node)))


def top_statement(node: Node) -> Node:
    while node.parent and node.parent.parent:
        node = node.parent
    return node


def function_around(node: Node) -> Node | None:
    """The outermost function or lambda that has to be called for a node to run."""
    found = None
    for scope in scopes_around(node):
        if scope.type == "function_definition" or (
            scope.type == "lambda" and not _is_called(scope)
        ):
            found = scope
    return found


@per_text
def has_lazy_annotations(document: Document) -> bool:
    if document.path.endswith(".pyi"):
        return True
    items = imports(document) if document.holds("__future__") else []
    return any((each.module, each.name) == ("__future__", "annotations") for each in items)


def is_evaluated(use: Occurrence) -> bool:
    """Whether the program ever reads a name there."""
    node = use.node
    if use.role != "name" or not node or use.document.path.endswith(".pyi") or is_for_types(node):
        return False
    return not (is_in_annotation(node) and has_lazy_annotations(use.document))


def is_at_load(use: Occurrence) -> bool:
    return bool(use.node and is_evaluated(use) and not function_around(use.node))


def load_places(uses: Iterable[Occurrence], documents: Iterable[Document]) -> list[Occurrence]:
    """Where the loading of some modules may reach these uses, by calls too.

    Callers are found by name alone, so there may be too many.
    """
    found, pending = [], [each for each in uses if is_evaluated(each)]
    documents, seen = [*documents], set[tuple[str, bool, bool]]()
    for use in pending:
        checkpoint()
        function = use.node and function_around(use.node)
        if not function:
            found.append(use)
            continue
        for trigger in {*_triggers(function)} - seen:
            seen.add(trigger)
            callers = [each for doc in documents for each in _callers(doc, *trigger)]
            if trigger[1]:  # too many methods share a name to follow it through other files
                callers = [e for e in callers if e.document is use.document or is_at_load(e)]
            pending += callers
    return found


def _triggers(function: Node) -> Iterator[tuple[str, bool, bool]]:
    """A name that runs a function, whether it must follow a dot, and whether it must be called."""
    owner = enclosing(function.parent, "class_definition")
    name = text_of(function.child_by_field_name("name"))
    if function.type == "lambda":
        assignment = function.parent
        if assignment and assignment.type == "assignment":
            yield text_of(assignment.child_by_field_name("left")), False, True
    elif not owner:
        yield name, False, True
    elif name.startswith("__") and name.endswith("__"):
        is_meta = bool(
            re.search(r"\btype\b|Meta", text_of(owner.child_by_field_name("superclasses")))
        )
        is_by_call = not (is_meta or name in _CALLED_BY_SUBCLASSING)
        if name in ("__init__", "__new__", "__post_init__") or not is_by_call:
            yield text_of(owner.child_by_field_name("name")), False, is_by_call
    else:
        is_property = "property" in text_of(function.prev_named_sibling).partition("\n")[0]
        yield name, True, not is_property


def _callers(document: Document, name: str, is_member: bool, is_by_call: bool) -> list[Occurrence]:
    found = []
    is_spelled = document.holds(f".{name}" if is_member else name)
    for node, each in identifiers(document, name).items() if is_spelled else ():
        kind = kind_of(node)
        if kind != "attribute" and (is_member or kind != "reference"):
            continue
        outer = (node.parent if kind == "attribute" else node) or node
        user = outer.parent
        if not user or not is_evaluated(each):
            continue
        if not is_by_call or user.type in ("call", "decorator") or _is_called(outer):
            found.append(each)
        elif user.parent and user.parent.type == "class_definition":  # a subclass inherits it
            subclass = text_of(user.parent.child_by_field_name("name"))
            uses = identifiers(document, subclass).values()
            found += [
                use for use in uses if use.after.startswith("(") and "class " not in use.before
            ]
    return found


def _is_called(argument: Node) -> bool:
    """Whether the function that it is passed to is known to call it."""
    outer = argument.parent
    if outer and outer.type == "keyword_argument":
        outer = outer.parent
    call = outer.parent if outer and outer.type == "argument_list" else None
    callee = text_of(call and call.child_by_field_name("function"))
    return bool(re.fullmatch(_CALL_THEIR_ARGUMENT, callee))


def _condition(statement: Node) -> str:
    is_if = statement.type == "if_statement"
    return text_of(statement.child_by_field_name("condition")) if is_if else ""


def _conditions_over(node: Node) -> Iterator[Node]:
    outer = enclosing(node.parent, "if_statement")
    while outer:
        if is_within(node, outer.child_by_field_name("consequence")):
            yield outer
        outer = enclosing(outer.parent, "if_statement")
