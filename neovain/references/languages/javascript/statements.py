"""The statements that import and export, as ES modules and as CommonJS write them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from neovain.references.languages.javascript.nodes import (
    descendants,
    field,
    has_token,
    kind,
    parent_if,
    parts,
    script_of,
    string_value,
)
from neovain.references.languages.javascript.scopes import is_declaration
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

Form = Literal["import", "export", "require"]

WHOLE = "*"
"""In place of a name, the module itself."""


class Name(NamedTuple):
    """One thing that a statement takes from a module."""

    original: str
    alias: str
    """What it is called from here on. It is empty in `export *`."""
    is_type: bool = False
    node: Node | None = None


class Statement(NamedTuple):
    """A top-level import or `require`, or an export that lists names."""

    form: Form
    node: Node
    source: Node | None
    """The string; none in `export { a }`."""
    names: list[Name]
    braces: Node | None = None
    specifier: str = ""
    is_type: bool = False


class Export(NamedTuple):
    """A name under which a file exports something, other than straight from another file."""

    name: str
    node: Node
    """Where the name is spelled; for a default export, its statement."""
    local: str
    """The variable that it stands for, if it is one."""
    statement: Node


@per_text
def statements(document: Document) -> list[Statement]:
    """Once the document is edited, their nodes are stale, and only the rest may be read."""
    return [
        each._replace(specifier=string_value(each.source) or "", is_type=has_token(node, "type"))
        for node in parts(script_of(document).root)
        for each in _statements(node)
    ]


@per_text
def imported(document: Document) -> dict[str, tuple[Statement, Name]]:
    """By the variable that each import binds."""
    imports = (each for each in statements(document) if each.form != "export")
    return {name.alias: (each, name) for each in imports for name in each.names}


@per_text
def exports(document: Document) -> dict[str, Export]:
    found = [each for node in parts(script_of(document).root) for each in _exports(node)]
    return {each.name: each for each in reversed(found)}


def form_of(document: Document) -> Form | None:
    """How a file imports, if it shows that."""
    nodes = parts(script_of(document).root)
    if any(node.type in ("import_statement", "export_statement") for node in nodes):
        return "import"
    if statements(document) or exports(document) or document.name.endswith(".cjs"):
        return "require"
    return "import" if document.name.endswith(".mjs") else None


def is_directive(statement: Node) -> bool:
    """Such as `"use strict"`, or a first line that names the interpreter."""
    is_string = statement.type == "expression_statement" and kind(parts(statement)[0]) == "string"
    return is_string or statement.type == "hash_bang_line"


def declared_by(statement: Node) -> list[Node]:
    """The names that a statement declares in the scope around it."""
    node = declaration_in(statement)
    if node.type in ("lexical_declaration", "variable_declaration"):
        patterns = filter(None, (field(each, "name") for each in parts(node)))
        return [each for one in patterns for each in descendants(one) if is_declaration(each)]
    name = field(node, "name")
    return [name] if name and is_declaration(name) else []


def declaration_in(statement: Node) -> Node:
    node = field(statement, "declaration") or statement
    is_wrapper = node.type in ("ambient_declaration", "expression_statement")
    inner = parts(node)[0] if is_wrapper and parts(node) else node
    return node if inner.type in ("class", "function_expression") else inner


def loaded_by(node: Node | None) -> Node | None:
    """The string of `require("x")` or `await import("x")`."""
    while node and node.type in ("parenthesized_expression", "await_expression") and parts(node):
        node = parts(node)[0]
    if kind(node) != "call_expression" or text_of(field(node, "function")) not in _LOADERS:
        return None
    first = next(iter(parts(field(node, "arguments"))), None)
    return first if string_value(first) is not None else None


def is_exports_object(node: Node | None) -> bool:
    """`exports`, `module.exports`, or the object that is assigned to that."""
    if kind(node) == "object":
        node = field(parent_if(node, "assignment_expression", "right"), "left")
    is_short = bool(node and node.end_byte - node.start_byte < 20)
    return is_short and text_of(node) in ("exports", "module.exports")


_LOADERS = ("require", "import")


def _statements(node: Node) -> Iterator[Statement]:
    if node.type == "import_statement":
        yield _import(node)
    elif node.type == "export_statement" and not field(node, "declaration"):
        braces = next((each for each in parts(node) if each.type == "export_clause"), None)
        if braces:
            yield Statement("export", node, field(node, "source"), _listed(braces, node), braces)
        elif source := field(node, "source"):
            spaces = [each for each in parts(node) if each.type == "namespace_export"]
            alias = text_of(spaces[0].children[-1]) if spaces else ""
            yield Statement("export", node, source, [Name(WHOLE, alias, False, node)])
    elif node.type in ("lexical_declaration", "variable_declaration"):
        declarators = parts(node)
        for each in declarators:
            yield from _requires(node if len(declarators) == 1 else each, each)
    elif node.type == "expression_statement" and (source := _required(parts(node)[0])):
        yield Statement("require", node, source, [])


def _import(node: Node) -> Statement:
    names, braces, source, is_type = [], None, field(node, "source"), has_token(node, "type")
    for clause in parts(node):
        if clause.type == "import_require_clause":
            source = field(clause, "source")
            names.append(Name(WHOLE, text_of(parts(clause)[0]), is_type, clause))
        for each in parts(clause) if clause.type == "import_clause" else ():
            if each.type == "named_imports":
                braces = each
                names += _listed(each, node)
            elif each.type == "identifier":
                names.append(Name("default", text_of(each), is_type, each))
            else:
                names.append(Name(WHOLE, text_of(each.children[-1]), is_type, each))
    return Statement("import", node, source, names, braces)


def _listed(braces: Node, statement: Node) -> list[Name]:
    names = []
    for each in parts(braces):
        original = text_of(field(each, "name"))
        is_type = has_token(each, "type") or has_token(statement, "type")
        names.append(Name(original, text_of(field(each, "alias")) or original, is_type, each))
    return names


def _required(node: Node | None) -> Node | None:
    return loaded_by(node) if text_of(field(node, "function")) == "require" else None


def _requires(node: Node, declarator: Node) -> Iterator[Statement]:
    """Any other use of `require` is ordinary code."""
    pattern, value = field(declarator, "name"), field(declarator, "value")
    if not pattern:
        return
    if pattern.type == "identifier":
        is_member = kind(value) == "member_expression"
        if source := _required(field(value, "object") if is_member else value):
            original = text_of(field(value, "property")) if is_member else WHOLE
            yield Statement("require", node, source, [Name(original, text_of(pattern), node=node)])
    elif pattern.type == "object_pattern" and (source := _required(value)):
        names = [
            Name(text_of(field(each, "key") or each), text_of(variable), node=each)
            for each in parts(pattern)
            if "identifier" in (variable := field(each, "value") or each).type
        ]
        if len(names) == len(parts(pattern)):
            yield Statement("require", node, source, names, pattern)


def _exports(node: Node) -> Iterator[Export]:
    if node.type == "expression_statement":
        yield from _assigned_exports(parts(node)[0], node)
    elif node.type != "export_statement" or field(node, "source"):
        return
    elif has_token(node, "default"):
        local = next(iter(declared_by(node)), field(node, "value"))
        yield Export("default", node, _variable(local), node)
    elif field(node, "declaration"):
        yield from (Export(text_of(each), each, text_of(each), node) for each in declared_by(node))
    else:
        for each in (one for clause in parts(node) for one in parts(clause)):
            if each.type == "export_specifier" and (name := field(each, "alias") or each):
                spelled = field(name, "name") or name
                yield Export(text_of(spelled), spelled, text_of(field(each, "name")), node)


def _assigned_exports(node: Node, statement: Node) -> Iterator[Export]:
    left, right = field(node, "left"), field(node, "right")
    if node.type != "assignment_expression" or not right:
        return
    if is_exports_object(field(left, "object")) and (key := field(left, "property")):
        yield Export(text_of(key), key, _variable(right), statement)
    elif is_exports_object(left):
        yield Export(WHOLE, statement, _variable(right), statement)
        for each in parts(right) if right.type == "object" else ():
            key = field(each, "key") or field(each, "name") or each
            if key.type.endswith("property_identifier"):
                yield Export(text_of(key), key, _variable(field(each, "value") or each), statement)
    yield from _assigned_exports(right, statement)


def _variable(node: Node | None) -> str:
    return text_of(node) if kind(node).endswith("identifier") else ""
