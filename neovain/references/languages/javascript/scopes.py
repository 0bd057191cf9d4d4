"""Which declaration a variable's or a type's name refers to, within one file."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from neovain.references.languages.javascript.nodes import (
    FUNCTIONS,
    ancestors,
    field,
    has_token,
    kind,
    parent_if,
    parts,
    script_of,
)
from neovain.references.occurrences import Occurrence, names
from neovain.syntax.document import Document, per_text
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, text_of

Meaning = Literal["type", "value", "any"]

_NAMES = words("""identifier type_identifier shorthand_property_identifier
    shorthand_property_identifier_pattern""")
_BLOCKS = words("program statement_block switch_body for_statement")
# The field of each that may hold a name to bind; none for any child.
_PATTERNS = {
    **dict.fromkeys(["object_pattern", "array_pattern", "rest_pattern"], ""),
    **dict.fromkeys(["assignment_pattern", "object_assignment_pattern"], "left"),
    "pair_pattern": "value",
}
_IN_THEIR_BLOCK: dict[str, Meaning] = {
    **dict.fromkeys(["function_declaration", "generator_function_declaration"], "value"),
    **dict.fromkeys(["class_declaration", "abstract_class_declaration"], "any"),
    **dict.fromkeys(["enum_declaration", "internal_module", "module"], "any"),
    **dict.fromkeys(["interface_declaration", "type_alias_declaration"], "type"),
    "function_signature": "value",
}


class Binding(NamedTuple):
    """All that one scope declares under one name: overloads, or a type and its value."""

    scope: Node
    declarations: tuple[Occurrence, ...]
    meaning: Meaning

    @property
    def is_top_level(self) -> bool:
        return self.scope.type == "program"


def is_variable(node: Node | None) -> bool:
    """Whether scopes say what this name means."""
    if not node or node.type not in _NAMES or not (outer := node.parent):
        return False
    if outer.type == "import_specifier":
        return node == (field(outer, "alias") or field(outer, "name"))
    if outer.type == "export_specifier":
        statement = outer.parent and outer.parent.parent
        return node == field(outer, "name") and not field(statement, "source")
    if outer.type.startswith("jsx_") and outer.type != "jsx_expression":
        return not text_of(node)[0].islower()
    if outer.type in ("nested_type_identifier", "required_parameter", "optional_parameter"):
        return node != field(outer, "name")  # a member, or the label in a tuple
    return outer.type != "namespace_export"


@per_text
def variables(document: Document, name: str) -> list[Occurrence]:
    found = names([script_of(document)], name)
    return [each._replace(document=document) for each in found if is_variable(each.node)]


@per_text
def bindings(document: Document, name: str) -> dict[Node, Binding]:
    """By scope."""
    found: dict[Node, Binding] = {}
    for each in variables(document, name):
        if each.node and (declared := _declared(each.node)):
            scope, meaning = declared
            old = found.get(scope, Binding(scope, (), meaning))
            merged = meaning if old.meaning == meaning else "any"
            found[scope] = Binding(scope, (*old.declarations, each), merged)
    return found


def binding_at(document: Document, node: Node, name: str = "") -> Binding | None:
    """What a name means, or what `name` would mean in its place. None for a global."""
    if not (known := bindings(document, name or text_of(node))):
        return None
    if (declared := _declared(node)) and declared[0] in known:
        return known[declared[0]]
    meaning = meaning_of(node)
    for scope in ancestors(declared[0] if declared else node):
        if (found := known.get(scope)) and {meaning, found.meaning} != {"type", "value"}:
            return found
    return None


def top_binding(document: Document, name: str) -> Binding | None:
    return next((each for each in bindings(document, name).values() if each.is_top_level), None)


def uses_of(document: Document, binding: Binding) -> Iterator[Occurrence]:
    """Without its declarations."""
    for each in variables(document, binding.declarations[0].word):
        is_use = each.node and each not in binding.declarations
        if is_use and each.node and binding_at(document, each.node) is binding:
            yield each


def meaning_of(node: Node) -> Meaning:
    outer = kind(node.parent)
    if node.type == "type_identifier" or outer == "nested_type_identifier":
        return "type"
    is_open = outer in ("export_specifier", "export_statement", "nested_identifier", "import_alias")
    return "any" if is_open or node.type == "comment" else "value"


def whole_pattern(node: Node) -> Node:
    """The outermost pattern that binds or assigns a name, or the name itself."""
    while (outer := node.parent) and outer.type in _PATTERNS:
        if _PATTERNS[outer.type] and field(outer, _PATTERNS[outer.type]) != node:
            break
        node = outer
    return node


def is_assigned(node: Node) -> bool:
    node = whole_pattern(node)
    while outer := parent_if(node, "parenthesized_expression non_null_expression"):
        node = outer
    assigning = "assignment_expression augmented_assignment_expression for_in_statement"
    return bool(parent_if(node, assigning, "left") or parent_if(node, "update_expression"))


def overloaded_with(name: Node) -> str | None:
    """For a parameter, what its function has in common with that function's overloads."""
    parameters = parent_if(
        parent_if(name, "required_parameter optional_parameter"), "formal_parameters"
    )
    function = parent_if(
        parameters, "function_signature function_declaration method_signature method_definition"
    )
    body = next((each for each in ancestors(function) if each.type != "export_statement"), None)
    return f"{body.start_byte} {body.type} {text_of(field(function, 'name'))}" if body else None


def is_declaration(node: Node) -> bool:
    return is_variable(node) and _declared(node) is not None


def _declared(name: Node) -> tuple[Node, Meaning] | None:
    """The scope in which a name declares something."""
    node = whole_pattern(name)
    if not (outer := node.parent):
        return None
    if scope := _scope_of_variable(node, outer):
        return scope, "value"
    if outer.type in ("import_specifier", "import_clause", "namespace_import"):
        return _block_around(outer), "any"
    if outer.type in ("import_require_clause", "import_alias", "infer_type"):
        if parts(outer)[0] != node:
            return None
        return (
            (_conditional(outer), "type")
            if outer.type == "infer_type"
            else (_block_around(outer), "any")
        )
    if field(outer, "name") != node:
        return None
    if outer.type in _IN_THEIR_BLOCK:
        return _block_around(outer), _IN_THEIR_BLOCK[outer.type]
    if outer.type in ("function_expression", "generator_function", "class", "index_signature"):
        return outer, "any" if outer.type == "class" else "value"
    if outer.type == "type_parameter" and outer.parent and outer.parent.parent:
        return outer.parent.parent, "type"
    return (outer.parent, "type") if outer.type == "mapped_type_clause" and outer.parent else None


def _scope_of_variable(node: Node, outer: Node) -> Node | None:
    if parent_if(node, "variable_declarator", "name"):
        is_var = kind(outer.parent) == "variable_declaration"
        return _function_around(outer) if is_var else _block_around(outer)
    if parent_if(node, "for_in_statement", "left") and field(outer, "kind"):
        return _function_around(outer) if has_token(outer, "var") else outer
    if parent_if(node, "catch_clause arrow_function", "parameter"):
        return outer
    typed = parent_if(node, "required_parameter optional_parameter", "pattern")
    parameters = parent_if(typed or node, "formal_parameters")
    return parameters.parent if parameters else None


def _block_around(node: Node) -> Node:
    """A function's parameters and the top of its body count as one scope."""
    block = next((each for each in ancestors(node) if each.type in _BLOCKS), node)
    return block.parent if block.parent and block.parent.type in FUNCTIONS else block


def _function_around(node: Node) -> Node:
    """Or the namespace, or the file."""
    owners = FUNCTIONS | {"class_static_block", "program"}
    return next(
        (each for each in ancestors(node) if each.type in owners or is_namespace(each)), node
    )


def is_namespace(scope: Node) -> bool:
    """Whether it is the body of a namespace or of `declare global`."""
    outer = kind(scope.parent) if scope.type == "statement_block" else ""
    return outer in ("internal_module", "module", "ambient_declaration")


def _conditional(infer: Node) -> Node:
    """The conditional type in whose condition an `infer` stands."""
    for inner in (infer, *ancestors(infer)):
        if outer := parent_if(inner, "conditional_type", "right"):
            return outer
    return infer
