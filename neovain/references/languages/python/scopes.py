"""Python's rules of scope, worked out for one name at a time, so that no tree is walked.

A scope is the node that opens it: the module, a function, a lambda, a class, a comprehension or a
list of type parameters.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from neovain.references.languages.python.identifiers import (
    binder_of,
    binds,
    enclosing,
    identifiers,
    is_in_annotation,
    is_plain,
    is_within,
    kind_of,
    parameter_list_of,
    parts_of,
    type_parameters_of,
)
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

COMPREHENSIONS = frozenset(
    ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
)
BUILTINS = frozenset(vars(builtins)) | {"WindowsError", "PythonFinalizationError"}

_DEFINITIONS = frozenset(("function_definition", "lambda", "class_definition"))


class Variable(NamedTuple):
    """A name in one scope. It holds until its document is edited."""

    document: Document
    scope: Node | None
    """None for a builtin that the module reads before it binds that name itself."""
    name: str

    @property
    def bindings(self) -> list[Occurrence]:
        """In order. There is none for a builtin, a name from a star import or an undefined one."""
        return _bindings(self.document, self.name).get(self.scope, []) if self.scope else []

    @property
    def occurrences(self) -> list[Occurrence]:
        """The plain names that stand for it, with its bindings."""
        return _resolved(self.document, self.name).get(self.scope, [])

    @property
    def is_global(self) -> bool:
        return bool(self.scope and self.scope == self.document.root)

    @property
    def is_member(self) -> bool:
        return bool(self.scope and self.scope.type == "class_definition")


def global_variable(document: Document, name: str) -> Variable:
    return Variable(document, document.root, name)


def variable_of(document: Document, node: Node) -> Variable:
    """What a plain name stands for."""
    name = text_of(node)
    if binds(node) or kind_of(node) == "declaration":
        return Variable(document, _bound_in(document, node, name), name)
    return look_up(document, node, name)


def look_up(document: Document, node: Node, name: str) -> Variable:
    """What a name would stand for if it were read at a node, such as a quoted annotation."""
    own = scope_of(node)
    if name in _parameter_names(document, own):  # which spares a search for each `self`
        return Variable(document, own, name)
    bound, declared = _bindings(document, name), _declarations(document, name)
    is_direct = True
    for scope in scopes_around(node):
        is_class = scope.type == "class_definition"
        if is_direct or not is_class:
            if declared.get(scope) == "global":
                break
            if scope in bound:
                variable = Variable(document, scope, name)
                if is_class and _falls_through(node, variable):
                    if is_in_annotation(node):
                        continue
                    break  # such a read passes over the functions around the class
                if is_direct and variable.is_global and _is_builtin_still(node, variable):
                    return Variable(document, None, name)
                return variable
        is_direct = is_direct and scope.type == "type_parameter"
    return global_variable(document, name)


def scope_of(node: Node) -> Node:
    """The innermost scope in which a node is evaluated."""
    return next(scopes_around(node))


def scopes_around(node: Node) -> Iterator[Node]:
    """From the innermost to the module. Defaults and decorators lie outside their function."""
    child = node
    while parent := child.parent:
        kind = parent.type
        if kind in _DEFINITIONS:
            is_inside = child == parent.child_by_field_name("body")
            if is_inside or parameter_list_of(node) == child:
                yield parent
            generic = type_parameters_of(parent)
            if generic and (is_inside or _sees_type_parameters(node, child)):
                yield generic
        elif kind in COMPREHENSIONS:
            if not _is_first_iterable(node, child, parent):
                yield parent
        elif kind == "type_alias_statement":
            generic = type_parameters_of(parent)
            if generic and node.start_byte >= generic.start_byte:
                yield generic
        child = parent
    yield child


def is_bound_before(node: Node, binding: Node) -> bool:
    """Whether a binding has had its effect once a node of the same scope is reached."""
    binder = binder_of(binding) or binding
    if binder.type == "assignment" and not binder.child_by_field_name("right"):
        return False
    if binder.type == "for_statement":
        binder = binder.child_by_field_name("right") or binder
    return binder.end_byte <= node.start_byte


@per_text
def _parameter_names(document: Document, scope: Node) -> list[str]:
    """Less those with stars."""
    items = parts_of(scope.child_by_field_name("parameters"))
    return [text_of((each.children or [each])[0]) for each in items]


@per_text
def _declarations(document: Document, name: str) -> dict[Node, str]:
    """The scopes that declare a name `global` or `nonlocal`."""
    return {
        scope_of(node): statement.type.removesuffix("_statement")
        for node in identifiers(document, name)
        if (statement := node.parent)
        and statement.type in ("global_statement", "nonlocal_statement")
    }


@per_text
def _local_bindings(document: Document, name: str) -> dict[Node, list[Occurrence]]:
    """By the scope in which they stand, whatever it declares."""
    found = defaultdict(list)
    for node, occurrence in identifiers(document, name).items():
        if binds(node):
            found[next(_binding_scopes(node))].append(occurrence)
    return dict(found)


@per_text
def _bindings(document: Document, name: str) -> dict[Node, list[Occurrence]]:
    local = _local_bindings(document, name)
    if not _declarations(document, name):
        return local
    found = defaultdict(list)
    for node, occurrence in identifiers(document, name).items():
        if binds(node):
            found[_bound_in(document, node, name)].append(occurrence)
    return dict(found)


@per_text
def _resolved(document: Document, name: str) -> dict[Node | None, list[Occurrence]]:
    found = defaultdict(list)
    for node, occurrence in identifiers(document, name).items():
        if is_plain(node):
            found[variable_of(document, node).scope].append(occurrence)
    return dict(found)


def _binding_scopes(node: Node) -> Iterator[Node]:
    """`:=` binds outside the comprehensions around it."""
    is_named = node.parent and node.parent.type == "named_expression"
    return (s for s in scopes_around(node) if not (is_named and s.type in COMPREHENSIONS))


def _bound_in(document: Document, node: Node, name: str) -> Node:
    declared, scopes = _declarations(document, name), _binding_scopes(node)
    own = next(scopes)
    if own not in declared:
        return own
    if declared[own] == "nonlocal":
        local = _local_bindings(document, name)
        for scope in scopes:
            if scope in local and scope not in declared and scope.type != "class_definition":
                return scope
    return document.root


def _sees_type_parameters(node: Node, part: Node) -> bool:
    """For a node in the head of a definition: its name and its defaults do not."""
    if part.type == "parameters":
        return is_in_annotation(node) or parameter_list_of(node) == part
    return part.type != "identifier"


def _is_first_iterable(node: Node, clause: Node, comprehension: Node) -> bool:
    if clause.type != "for_in_clause" or is_within(node, clause.child_by_field_name("left")):
        return False
    return clause == next(c for c in comprehension.named_children if c.type == "for_in_clause")


def _falls_through(node: Node, member: Variable) -> bool:
    """Whether a read in a class's body means the outer name, as the second `x` of `x = x` does."""
    bindings = [each.node for each in member.bindings if each.node]
    earlier = [each for each in bindings if is_bound_before(node, each)]
    if not is_in_annotation(node):
        return not earlier
    # An annotation may be evaluated late or never, and means neither a method nor a field.
    others = set(_bindings(member.document, member.name)).intersection(scopes_around(node))
    has_outer = member.name in BUILTINS or len(others) > 1
    return not any(map(_may_be_type, earlier)) if has_outer else _are_all_fields(bindings)


def _may_be_type(binding: Node) -> bool:
    binder = binder_of(binding) or binding
    annotation = text_of(binder.child_by_field_name("type"))
    return binder.type != "function_definition" and (not annotation or "TypeAlias" in annotation)


def _are_all_fields(bindings: list[Node]) -> bool:
    return not any(_may_be_type(each) or text_of(each.prev_sibling) == "def" for each in bindings)


def _is_builtin_still(node: Node, variable: Variable) -> bool:
    """As in `_open = open` above `def open`."""
    if variable.name not in BUILTINS or is_in_annotation(node):
        return False
    loop = enclosing(node, "for_statement", "while_statement")
    bindings = [each.node for each in variable.bindings if each.node]
    return not any(is_bound_before(node, each) or is_within(each, loop) for each in bindings)
