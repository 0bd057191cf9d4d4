"""Go's scopes inside a declaration: which parameter, variable or label a name stands for."""

from collections import defaultdict
from collections.abc import Iterator

from neovain.references.languages.go.source import (
    GROUPS,
    ancestors,
    declared_by,
    descendants,
    identifiers,
    specs_of,
)
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, follow, text_of

_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
_SIGNATURES = (*_FUNCTIONS, "function_type", "method_elem")
_BLOCKS = ("block", "expression_case", "type_case", "default_case", "communication_case")
_HEADED = ("if_statement", "for_statement", "expression_switch_statement", "type_switch_statement")
_SCOPES = {*_SIGNATURES, *_BLOCKS, *_HEADED, "type_spec", "type_alias"}

_Declared = Iterator[tuple[Node, int]]
"""Each name, with the offset from which it can be used."""


def local_declaration(document: Document, node: Node, name: str = "") -> Node | None:
    """What declares an identifier, or would declare another name that stood in its place."""
    name = name or text_of(node)
    if node.type == "label_name":
        function = next((each for each in ancestors(node) if each.type in _FUNCTIONS), None)
        return _labels(document, function).get(name) if function else None
    for scope in ancestors(node):
        if found := declared_in(document, scope).get(name):
            first, start = found[0]  # `:=` declares a name only once in a scope
            if node.start_byte >= start or any(node == each for each, _ in found):
                return first
    return None


def scope_of(document: Document, declaration: Node) -> Node:
    name = text_of(declaration)
    holders = (s for s in ancestors(declaration) if name in declared_in(document, s))
    return next(holders, document.root)


def declared_in(document: Document, scope: Node) -> dict[str, list[tuple[Node, int]]]:
    return _table(document, scope) if scope.type in _SCOPES else {}


@per_text
def _table(document: Document, scope: Node) -> dict[str, list[tuple[Node, int]]]:
    table = defaultdict(list)
    for name, start in _declared(scope):
        table[text_of(name)].append((name, start))
    return dict(table)


def _declared(scope: Node) -> _Declared:
    for name in parameters_in(scope.child_by_field_name("type_parameters")):
        yield name, scope.start_byte
    if scope.type in _SIGNATURES:
        yield from _of_function(scope)
    elif scope.type in _HEADED:
        for child in scope.named_children:
            yield from _of_statement(child)
        if (alias := scope.child_by_field_name("alias")) and (value := follow(scope, "value")):
            yield from ((name, value.end_byte) for name in alias.named_children)
    elif scope.type in _BLOCKS and not (scope.parent and scope.parent.type in _FUNCTIONS):
        yield from _of_statements(scope)


def _of_function(function: Node) -> _Declared:
    """Its parameters and its outermost block are one scope."""
    body = function.child_by_field_name("body")
    if receiver := follow(function, "receiver/parameter_declaration/type"):
        yield from ((name, function.start_byte) for name in identifiers(receiver)[1:])
    for field in ("receiver", "parameters", "result"):
        for name in parameters_in(function.child_by_field_name(field)):
            yield name, body.start_byte if body else function.end_byte
    if body:
        yield from _of_statements(body)


def parameters_in(listed: Node | None) -> list[Node]:
    parameters = listed.children if listed and listed.type.endswith("parameter_list") else []
    return [name for each in parameters for name in each.children_by_field_name("name")]


def _of_statements(holder: Node) -> _Declared:
    for statement in holder.named_children:
        yield from _of_statement(statement)


def _of_statement(statement: Node) -> _Declared:
    if statement.type in ("statement_list", "labeled_statement", "for_clause"):
        yield from _of_statements(statement)
    elif statement.type in GROUPS:
        for spec in specs_of(statement):
            start = spec.start_byte if statement.type == "type_declaration" else spec.end_byte
            yield from ((name, start) for name in declared_by(spec))
    elif (left := follow(statement, "left")) and any(c.type == ":=" for c in statement.children):
        yield from ((name, statement.end_byte) for name in left.named_children)


@per_text
def _labels(document: Document, function: Node) -> dict[str, Node]:
    statements = [node for node in descendants(function) if node.type == "labeled_statement"]
    return {
        text_of(each.children[0]): each.children[0]
        for each in statements
        if next(outer for outer in ancestors(each) if outer.type in _FUNCTIONS) == function
    }
