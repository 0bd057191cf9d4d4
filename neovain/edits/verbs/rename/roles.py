"""What a name is to an object: its key, its member, or neither."""

import re
from typing import Literal

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of

IdentifierRole = Literal["plain", "key", "field", "outer", "shorthand"]
"""A key is `a.size` or `size: 1`, and `{ size }` is a key and a variable. A field declares a
member of a type in the block; outer declares one of a type around it."""

_KEYS = ("property_identifier", "field_identifier", "key_symbol", "simple_symbol")
_DOTS = (".", "?.", "&.", "::")
# A name that comes first in one of these is a key, if a value follows.
_PAIRS = """argument element_value_pair field keyword_argument keyword_pattern subpattern
    value_argument with_initializer"""
_KEY_PATHS = {
    "bash": "command_name:word function_definition:name",
    "java": "method_invocation:name",
    "lua": "method_index_expression:method",
    "ruby": "call:method",
    "swift": "parameter:external_name tuple_expression:name value_argument_label:simple_identifier",
}
_MEMBER_LISTS = """class_body declaration_list enum_body enum_body_declarations enum_class_body
    enum_declaration_list enum_member_declaration_list enum_variant_list field_declaration_list
    interface_body protocol_body"""
# These stand between a member's name and its list without a field that says so.
_DECLARING = """const_declaration const_element decorated_definition enum_entry expression_statement
    field_declaration property_declaration reference_declarator variable_declaration"""
_TYPES = ("type_identifier", "package_identifier", "namespace_identifier")
_BINDERS = ("parameter", "parameters", "parameter_declaration", "declarator", "var_spec")


def identifier_role(node: Node, language: Language, first: int) -> IdentifierRole:
    """What a name is to an object, in a block that starts on row `first`."""
    if node.parent and node.parent.type == "variable_name":
        node = node.parent
    outer = node.parent
    if not outer or language.is_data:
        return "plain"
    if _is_parameter_property(node, outer):
        return "field"
    if members := _declared_in(node, outer, language):
        owner = members.parent or members
        return "field" if owner.start_point.row >= first else "outer"
    if _is_shorthand(node, outer):
        return "shorthand"
    if outer.type == "token_tree":
        return _token_part(node, outer)
    return "key" if _is_member(node, outer, language) or _is_label(node, outer) else "plain"


def shorthand_start(node: Node) -> Node:
    """The key goes ahead of Rust's `ref mut size`."""
    while (before := node.prev_sibling) and text_of(before) in ("ref", "mut"):
        node = before
    return node


def _is_parameter_property(node: Node, outer: Node) -> bool:
    """As in `constructor(private size)`, where the variable cannot change alone."""
    owner = outer.parent and outer.parent.parent
    if outer.type == "property_promotion_parameter" or (
        owner and owner.type == "record_declaration" and outer.type.endswith("parameter")
    ):
        return True
    marks = ("accessibility_modifier", "readonly", "val", "var")
    before = node.prev_sibling
    return outer.type.endswith("parameter") and bool(before and before.type in marks)


def _declared_in(node: Node, outer: Node, language: Language) -> Node | None:
    """The body of the type to which this name gives a member."""
    if _is_set_on_self(node, outer, language):
        while outer.parent and not _holds_members(outer):
            outer = outer.parent
        return outer if outer.parent else None
    while outer.parent and _names(node, outer):
        node, outer = outer, outer.parent
        if _holds_members(outer):
            return outer
    return None


def _holds_members(node: Node) -> bool:
    if node.type in ("block", "body_statement") and node.parent:
        return node.parent.type in ("class", "class_definition", "module", "singleton_class")
    return node.type in _MEMBER_LISTS.split()


def _names(node: Node, outer: Node) -> bool:
    fields = ("name", "declarator", "left", "property", "bound_identifier")
    if any(node in outer.children_by_field_name(field) for field in fields):
        return True
    is_value = text_of(node.prev_sibling) == "=" or node == outer.child_by_field_name("type")
    return outer.type in _DECLARING.split() and not is_value


def _is_set_on_self(node: Node, outer: Node, language: Language) -> bool:
    """Where members need no declaration, an assignment makes one."""
    if language.name == "ruby":
        call = outer.parent and follow(outer.parent, "method")
        return node.type == "instance_variable" or text_of(call).startswith("attr_")
    is_own = text_of(outer.child_by_field_name("object")) in ("self", "this", "cls")
    is_set = outer.parent and outer.parent.child_by_field_name("left") == outer
    return language.name in ("javascript", "python") and is_own and bool(is_set)


def _is_shorthand(node: Node, outer: Node) -> bool:
    if node.type == "hash_key_symbol":
        return not outer.child_by_field_name("value")
    if outer.type == "anonymous_object_creation_expression":
        return text_of(node.prev_sibling) != "=" and text_of(node.next_sibling) != "="
    return node.type.startswith("shorthand_") or outer.type == "shorthand_field_initializer"


def _is_member(node: Node, outer: Node, language: Language) -> bool:
    """Or any other name that this language never takes for a variable."""
    if node.type.endswith(_KEYS) or node.type in ("instance_variable", "class_variable"):
        return True
    if language.name == "php":
        # Its dot joins strings, and only `"${size}"` is a variable without a sigil of its own.
        is_bare = node.type == "name" and outer.type != "dynamic_variable_name"
        return is_bare or text_of(node.prev_sibling) == "::"
    if outer.type.startswith("jsx_") and outer.type.endswith("_element"):
        return text_of(node).islower()
    for entry in _KEY_PATHS.get(language.name, "").split():
        kind, _, path = entry.partition(":")
        if outer.type == kind and node in (
            *outer.children_by_field_name(path),
            follow(outer, path),
        ):
            return True
    if outer.parent and outer.parent.type == "use_declaration":
        return False  # it binds the bare name
    before = (outer if outer.type == "generic_name" else node).prev_sibling
    return bool(before and before.type in _DOTS)


def _is_label(node: Node, outer: Node) -> bool:
    """The `size` of `f(size=1)` or `T{size: 1}`."""
    around = outer.parent or outer
    if outer.type == "literal_element" and around.child_by_field_name("key") == outer:
        return not _is_go_collection(around.parent or around)
    if text_of(node.next_sibling) not in (":", "="):
        return False
    if outer.type == "assignment_expression" and around.type == "initializer_expression":
        return bool(around.parent and around.parent.type.endswith("object_creation_expression"))
    is_first = outer.type in _PAIRS.split() and not node.prev_sibling
    return is_first or outer.type == "anonymous_object_creation_expression"


def _is_go_collection(literal: Node) -> bool:
    """Its keys are values. An inner literal takes its type from the one around it."""
    depth = 0
    while literal.parent and literal.type != "composite_literal":
        depth, literal = depth + (literal.type == "literal_value"), literal.parent
    kind = literal.child_by_field_name("type")
    for _ in range(depth - 1):
        kind = kind and (kind.child_by_field_name("value") or kind.child_by_field_name("element"))
    return bool(kind and kind.type.endswith(("map_type", "slice_type", "array_type")))


def _token_part(node: Node, outer: Node) -> IdentifierRole:
    """A Rust macro's arguments are bare tokens, in which a struct shows by its CamelCase name."""
    before, after = text_of(shorthand_start(node).prev_sibling), text_of(node.next_sibling)
    is_struct = re.fullmatch(r"[A-Z](\w*[a-z]\w*)?", text_of(outer.prev_sibling))
    if is_struct and text_of(outer.child(0)) == "{" and before in ("{", ","):
        return "shorthand" if after in (",", "}") else "key" if after == ":" else "plain"
    return "key" if before in _DOTS else "plain"


def is_in_type(node: Node) -> bool:
    """As the second `date` of `date: date` is."""
    if node.type in _TYPES:
        return True
    while (outer := node.parent) and not outer.type.endswith(("statement", "block")):
        if outer.type == "type" or outer.child_by_field_name("type") == node:
            return True
        node = outer
    return False


def is_bound(node: Node) -> bool:
    """Whether it declares a parameter or a variable."""
    return bool(node.parent and node.parent.type.endswith(_BINDERS)) and not is_in_type(node)
