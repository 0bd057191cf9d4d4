"""What a name is to an object: its key, its member, or neither."""

from neovain.syntax.language import IdentifierRole, Language
from neovain.syntax.nodes import Node, follow, text_of

_DOTS = (".", "?.", "&.", "::")


def identifier_role(node: Node, language: Language, first: int) -> IdentifierRole:
    """What a name is to an object, in a block that starts on row `first`."""
    if node.parent and node.parent.type == "variable_name":
        node = node.parent
    outer = node.parent
    if not outer or language.is_data:
        return "plain"
    if _is_parameter_property(node, outer, language):
        return "field"
    if members := _declared_in(node, outer, language):
        owner = members.parent or members
        return "field" if owner.start_point.row >= first else "outer"
    if role := language.identifier_role(node, outer):
        return role
    if node.type.startswith("shorthand_") or outer.type.startswith("shorthand_"):
        return "shorthand"
    is_first = outer.type in language.labelled and not node.prev_sibling
    is_label = is_first and text_of(node.next_sibling) in (":", "=")
    return "key" if is_label or _is_member(node, outer, language) else "plain"


def _is_parameter_property(node: Node, outer: Node, language: Language) -> bool:
    """As in `constructor(private size)`, where the variable cannot change alone."""
    owner, before = outer.parent and outer.parent.parent, node.prev_sibling or outer
    is_marked = not language.field_markers.isdisjoint((outer.type, before.type))
    is_in_record = bool(owner and owner.type == "record_declaration")
    return outer.type.endswith("parameter") and (is_marked or is_in_record)


def _declared_in(node: Node, outer: Node, language: Language) -> Node | None:
    """The body of the type to which this name gives a member."""
    if language.assigns_member(node, outer):
        while outer.parent and not _holds_members(outer, language):
            outer = outer.parent
        return outer if outer.parent else None
    while outer.parent and _names(node, outer, language):
        node, outer = outer, outer.parent
        if _holds_members(outer, language):
            return outer
    return None


def _holds_members(node: Node, language: Language) -> bool:
    spellings = node.type, f"{(node.parent or node).type}/{node.type}"
    return not language.member_lists.isdisjoint(spellings)


def _names(node: Node, outer: Node, language: Language) -> bool:
    fields = ("name", "declarator", "left", "property", "bound_identifier")
    if any(node in outer.children_by_field_name(field) for field in fields):
        return True
    is_value = text_of(node.prev_sibling) == "=" or node == outer.child_by_field_name("type")
    return outer.type in language.declaring and not is_value


def _is_member(node: Node, outer: Node, language: Language) -> bool:
    """Or any other name that this language never takes for a variable."""
    path = language.member_paths.get(outer.type)
    if path and node in (*outer.children_by_field_name(path), follow(outer, path)):
        return True
    before = node.prev_sibling
    return node.type in language.member_names or bool(before and before.type in _DOTS)


def is_in_type(node: Node, language: Language) -> bool:
    """As the second `date` of `date: date` is."""
    if node.type in language.type_names:
        return True
    while (outer := node.parent) and not outer.type.endswith(("statement", "block")):
        if outer.type == "type" or outer.child_by_field_name("type") == node:
            return True
        node = outer
    return False


def is_bound(node: Node, language: Language) -> bool:
    """Whether it declares a parameter or a variable."""
    is_declared = node.parent and node.parent.type.endswith(tuple(language.binders))
    return bool(is_declared) and not is_in_type(node, language)
