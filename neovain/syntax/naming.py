"""What a statement defines."""

import re

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, is_comment, text_of
from neovain.syntax.synthetic import SyntheticNode

_ROLES = ("function", "type", "value", "key")


def unwrap(node: Node, language: Language) -> Node:
    """Look through `export`, decorators and the like."""
    if isinstance(node, SyntheticNode):
        return node
    while node.type in language.wrappers:
        inside = [child for child in node.named_children if not is_comment(child)]
        if not inside:
            break
        is_group = node.type in language.headed and inside[0].start_point[0] > node.start_point[0]
        if is_group or (len(inside) > 1 and inside[-1].type == inside[-2].type):
            break
        node = inside[-1]
    if definition := language.definition_in(node):
        return definition
    is_lone_value = node.type in language.values and node.named_child_count == 1
    only = node.named_child(0) if is_lone_value else None
    return only if only and only.type in language.types else node  # C++ nests a class in a field


def role_and_name(node: Node, language: Language) -> tuple[str, str | None]:
    """The role is one of function, type, value, key and statement."""
    if isinstance(node, SyntheticNode):
        return node.type if node.type in _ROLES else "statement", node.name
    kind = node.type
    for role, paths in (
        ("function", language.functions),
        ("type", language.types),
        ("value", language.values),
        ("key", language.keys),
    ):
        if kind in language.namers and kind in paths:
            return role, language.namers[kind](node) or None
        if kind in paths:
            name = _name(follow(node, paths[kind]), is_key=role == "key")
            if not name and role in ("function", "type") and (outer := node.parent):
                return role, "default" if outer.type in language.exports else None
            return role, name
    # A statement that is named only in some forms, as a call of `describe` is.
    name = language.namers[kind](node) if kind in language.namers else None
    return "type" if name else "statement", name


def _name(node: Node | None, is_key: bool) -> str | None:
    while node and node.type.endswith("declarator") and node.named_children:  # C's `*name(...)`
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    text = text_of(node)
    if is_key:
        quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
        text = text[1:-1] if quoted else text
        return text if text and "\n" not in text else None
    text = re.sub(r"<.*>|^self\.", "", text, flags=re.DOTALL)
    # Anything else is a pattern or an expression, which names several things or none.
    simple = re.fullmatch(r"[\w$#@~.:?!=-]+|[\w:]*operator\W.*|[^\w\s{\[(]+|\[\]=?", text)
    return re.sub("::?", ".", text) if simple else None
