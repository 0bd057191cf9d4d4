"""What an identifier does where it stands."""

from typing import Literal

from neovain.references.occurrences import Occurrence, occurrences
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

Kind = Literal[
    "binding", "reference", "declaration", "attribute", "keyword", "module", "imported", "alias"
]
"""A declaration is a name after `global` or `nonlocal`. A module is any part of a module's path."""

IMPORT_STATEMENTS = ("import_statement", "import_from_statement", "future_import_statement")
PARAMETER_LISTS = ("parameters", "lambda_parameters")

_GROUPS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple", "list"}
    | {"list_splat_pattern", "dictionary_splat_pattern", "list_splat", "parenthesized_expression"}
)
_BINDS_ALL = frozenset(
    {"as_pattern_target", "delete_statement", "splat_pattern", "typed_parameter", *PARAMETER_LISTS}
)
_BINDS_FIELD = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "default_parameter": "name",
    "typed_default_parameter": "name",
    "named_expression": "name",
    "function_definition": "name",
    "class_definition": "name",
}


@per_text
def spelled(document: Document, word: str) -> list[Occurrence]:
    """Every occurrence of a word, in strings and comments too."""
    return list(occurrences(document, word))


@per_text
def identifiers(document: Document, name: str) -> dict[Node, Occurrence]:
    return {
        each.node: each for each in spelled(document, name) if each.role == "name" and each.node
    }


def occurrence_at(document: Document, node: Node) -> Occurrence:
    """The occurrence that an identifier is."""
    return Occurrence(document, *document.point(node.start_point), text_of(node), "name", node)


def kind_of(node: Node) -> Kind:
    parent = node.parent
    match parent and parent.type:
        case "attribute" | "member_type" if node.prev_sibling:
            return "attribute"
        case "keyword_pattern":
            return "attribute"
        case "keyword_argument" if not node.prev_sibling:
            return "keyword"
        case "aliased_import":
            return "alias"
        case "global_statement" | "nonlocal_statement":
            return "declaration"
        case "dotted_name" if parent:
            return _kind_in_path(node, parent)
    return "binding" if binder_of(node) else "reference"


def binds(node: Node) -> bool:
    """Whether it binds a plain name. Both `import a.b` and `from m import a` bind `a`."""
    kind = kind_of(node)
    if kind in ("module", "imported"):
        owner = node.parent and node.parent.parent
        is_bound = kind == "imported" or not node.prev_sibling
        allowed = IMPORT_STATEMENTS if kind == "imported" else ("import_statement",)
        return is_bound and bool(owner and owner.type in allowed)
    return kind in ("binding", "alias")


def is_plain(node: Node) -> bool:
    """Whether the rules of scope say what it means."""
    return kind_of(node) in ("reference", "declaration") or binds(node)


def binder_of(target: Node) -> Node | None:
    """The assignment, loop, definition or the like of which a name or an attribute is a target."""
    node, parent = target, target.parent
    while parent and parent.type in _GROUPS:
        node, parent = parent, parent.parent
    if not parent:
        return None
    if parent.type in _BINDS_FIELD:
        return parent if parent.child_by_field_name(_BINDS_FIELD[parent.type]) == node else None
    if parent.type in _BINDS_ALL or (parent.type == "as_pattern" and node.prev_sibling):
        return parent
    return _type_binder(parent)


def parameter_list_of(node: Node) -> Node | None:
    """The list in which an identifier declares a parameter."""
    binder = binder_of(node)
    if binder and binder.type.endswith("_parameter"):
        binder = binder.parent
    return binder if binder and binder.type in PARAMETER_LISTS else None


def type_parameters_of(definition: Node) -> Node | None:
    if definition.type != "type_alias_statement":
        return definition.child_by_field_name("type_parameters")
    name = definition.named_children[0].named_children[0]
    return name.named_children[-1] if name.type == "generic_type" else None


def enclosing(node: Node | None, *types: str) -> Node | None:
    """The node itself, or the nearest around it, that has one of these types."""
    while node and node.type not in types:
        node = node.parent
    return node


def is_within(node: Node, outer: Node | None) -> bool:
    return bool(outer and outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte)


def is_in_annotation(node: Node) -> bool:
    outer = enclosing(node, "type", "block")
    return bool(outer and outer.type == "type")


def parts_of(node: Node | None) -> list[Node]:
    """The named children, less comments and line continuations."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def object_of(attribute: Node) -> Node | None:
    """What stands before the dot of an attribute's identifier, or the class of a pattern's keyword.

    In a pattern's dotted name it is the identifier before, for which `dotted` gives the whole path.
    """
    parent = attribute.parent
    if not parent:
        return None
    if parent.type == "dotted_name":
        return attribute.prev_named_sibling
    if parent.type == "keyword_pattern":
        pattern = enclosing(parent, "class_pattern")
        return pattern and pattern.named_children[0]
    return unwrapped(parent.named_children[0])


def unwrapped(node: Node) -> Node:
    """Less its parentheses. The grammar also takes `*a.b` for an attribute of `*a`."""
    while node.type in ("type", "parenthesized_expression", "list_splat") and (
        inner := parts_of(node)
    ):
        node = inner[0]
    return node


def dotted(node: Node | None) -> list[Node]:
    """The identifiers of `a.b.c`, given the whole or its last. Nothing for any other expression."""
    found: list[Node] = []
    while node:
        node = unwrapped(node)
        if node.type in ("attribute", "member_type", "dotted_name"):
            node = node.named_children[-1]
        if node.type != "identifier":
            return []
        found.append(node)
        if kind_of(node) != "attribute":
            break
        node = object_of(node)
    return found[::-1]


def _kind_in_path(node: Node, path: Node) -> Kind:
    owner = path.parent
    if owner and owner.type == "aliased_import":
        path, owner = owner, owner.parent
    if not owner:
        return "reference"
    if owner.type in ("import_statement", "relative_import"):
        return "module"
    if owner.type in IMPORT_STATEMENTS:
        return "module" if owner.child_by_field_name("module_name") == path else "imported"
    if node.prev_sibling:
        return "attribute"
    is_value = node.next_sibling or owner.type in ("class_pattern", "dict_pattern", "ERROR")
    return "reference" if is_value else "binding"


def _type_binder(node: Node) -> Node | None:
    """The `type` statement or the list of type parameters that declares the name in this node."""
    while node.type in ("type", "splat_type", "constrained_type", "generic_type") and node.parent:
        parent = node.parent
        if parent.type == "type_alias_statement":
            return parent if parent.child_by_field_name("left") == node else None
        if parent.type == "type_parameter":
            kinds = "function_definition", "class_definition", "type_alias_statement"
            owner = enclosing(parent, *kinds)
            return parent if owner and type_parameters_of(owner) == parent else None
        if node.prev_sibling:
            return None
        node = parent
    return None
