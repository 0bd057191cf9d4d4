"""What a file does with a module that it holds as one object."""

from collections.abc import Iterator

from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import (
    ancestors,
    field,
    parent_if,
    parts,
    string_value,
)
from neovain.references.languages.javascript.scopes import binding_at, uses_of
from neovain.references.languages.javascript.specifiers import Specifier
from neovain.references.languages.javascript.statements import WHOLE, statements
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_ACCESSES = "member_expression nested_type_identifier nested_identifier subscript_expression"


def holders(document: Document, specifier: Specifier) -> list[Node]:
    """The expressions that stand for the whole module."""
    node = specifier.node
    if statement := parent_if(node, "export_statement"):
        return [each for each in parts(statement) if each.type == "namespace_export"]
    if specifier.use != "import":
        return [node] if specifier.use == "mock" else []
    if parent_if(node, "import_statement import_require_clause"):
        own = (each for each in statements(document) if each.source == node)
        names = [parts(n.node)[0] for each in own for n in each.names if n.original == WHOLE]
        return [use for name in names for use in _uses(document, name)]
    value = [*ancestors(node)][1]
    while outer := parent_if(value, "await_expression parenthesized_expression"):
        value = outer
    name = field(parent_if(value, "variable_declarator", "value"), "name")
    if name and name.type == "identifier":
        return _uses(document, name)
    return [] if parent_if(value, "expression_statement") else [value]


def members_read(holder: Node) -> list[str] | None:
    """The exports that a use of a module names. None if it may reach any of them."""
    if access := parent_if(holder, _ACCESSES):
        key = parts(access)[-1]
        name = string_value(key) if access.type == "subscript_expression" else text_of(key)
        is_promise = name in ("then", "catch") and holder.type == "call_expression"
        return [name] if name and key != holder and not is_promise else None
    pattern = field(parent_if(holder, "variable_declarator", "value"), "name")
    if pattern and pattern.type == "object_pattern":
        named = [field(each, "key") or field(each, "left") or each for each in parts(pattern)]
        return [*map(text_of, named)] if all("identifier" in e.type for e in named) else None
    return [] if parent_if(holder, "call_expression new_expression") else None


def passed_around(modules: Modules, paths: set[str]) -> Iterator[tuple[Document, Node]]:
    """Where one of some modules, or one that has `export *` of it, is used as a mere value."""
    seen = set(paths)
    while paths:
        importers, paths = [*modules.importers(paths)], set()
        for document, specifier, _ in importers:
            found = holders(document, specifier)
            yield from ((document, each) for each in found if members_read(each) is None)
            own = (each for each in statements(document) if each.source == specifier.node)
            if any(not name.alias for each in own for name in each.names):
                paths |= {document.path} - seen
        seen |= paths


def _uses(document: Document, name: Node) -> list[Node]:
    binding = binding_at(document, name)
    return [each.node for each in uses_of(document, binding) if each.node] if binding else []
