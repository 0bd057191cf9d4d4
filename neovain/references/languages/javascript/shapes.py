"""Whether one type could stand in for another, with nothing to say so but their members."""

from typing import NamedTuple

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import (
    descendants,
    field,
    has_token,
    kind,
    parent_if,
    parts,
)
from neovain.references.languages.javascript.scopes import top_binding
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_HERITAGE = ("class_heritage", "extends_type_clause")
_MOST_BASES = 20


class Shape(NamedTuple):
    """The members of a class, an interface or a literal, with those that it inherits."""

    kind: str
    members: frozenset[str]
    required: frozenset[str]
    is_nominal: bool
    """It has private members, so no other type fits it."""
    is_open: bool
    """It spreads another object into itself."""
    bases: frozenset[Node]
    """The bodies of those in the project."""
    unknown_bases: tuple[str, ...]

    def accepts(self, other: "Shape") -> bool:
        if self.is_nominal or "enum_body" in (self.kind, other.kind):
            return False
        if self.kind == "object":  # its type is that of no variable but its own
            return other.kind == "object" and other.members == self.members
        return self.required <= other.members or (other.is_open and other.members <= self.members)


def list_of(key: Node) -> Node | None:
    """The body that a declaration gives a member to, also by `this.x = 1`."""
    is_own = kind(keys.object_of(key)) == "this"
    return field(keys.owner_of_this(key), "body") if is_own else keys.declaring_list(key)


def owner_name(key: Node) -> str:
    """One word for whatever has the member."""
    body = list_of(key)
    holder = body and body.parent
    while holder and holder.type in ("union_type", "intersection_type", "parenthesized_type"):
        holder = holder.parent
    name = field(holder, "name") or field(holder, "left") or field(holder, "key")
    is_plain = kind(name).endswith("identifier")
    return keys.constructor_of(key) or (text_of(name) if is_plain else "{}")


def shape_of(modules: Modules, document: Document, body: Node) -> Shape:
    members: dict[str, bool] = {}
    bodies, unknown, is_nominal = [(document, body)], [], False
    for own, each in bodies:
        for member in _members(each):
            name = field(member, "name") or field(member, "key") or field(member, "property")
            text = text_of(name or field(member, "pattern") or member).strip("'\"")
            modifiers = {text_of(one) for one in member.children if one.type.endswith("modifier")}
            is_nominal |= text.startswith("#") or bool(modifiers & {"private", "protected"})
            if (
                name or member.type.endswith(("identifier", "parameter"))
            ) and text != "constructor":
                members.setdefault(
                    text, not (has_token(member, "?") or has_token(member, "static"))
                )
        for base in _bases(each) if len(bodies) < _MOST_BASES else ():
            found = _bodies_named(modules, own, base)
            bodies += found
            unknown += [] if found else [base]
    required = frozenset(name for name, is_required in members.items() if is_required)
    is_open = has_token(body, "spread_element")
    bases = frozenset(each for _, each in bodies[1:])
    return Shape(body.type, frozenset(members), required, is_nominal, is_open, bases, (*unknown,))


def arity_of(key: Node) -> int | None:
    """How many parameters a method needs. None for a field or an accessor."""
    member = key.parent
    value = field(keys.assignment_to(key), "right") or field(member, "value")
    parameters = field(value or member, "parameters")
    if not (member and parameters) or has_token(member, "get") or has_token(member, "set"):
        return None
    optional = ("optional_parameter", "assignment_pattern", "rest_pattern")
    return sum(e.type not in optional and not field(e, "value") for e in parts(parameters))


def holds_no_function(key: Node) -> bool:
    """Its type or its value is a plain one, so no method can stand in for it."""
    declared = text_of(field(key.parent, "type")).lstrip(": ")
    is_literal = kind(field(key.parent, "value")) in ("string", "number", "true", "false", "array")
    return is_literal or declared in ("string", "number", "boolean")


def is_private(key: Node) -> bool:
    """Or protected. No other type can supply such a member."""
    modifiers = (each for each in parts(key.parent) if each.type == "accessibility_modifier")
    return text_of(key).startswith("#") or any(text_of(each) != "public" for each in modifiers)


def interfaces_of(body: Node) -> list[str]:
    """Those that a class says it implements."""
    clauses = (
        each for part in parts(body.parent) if part.type in _HERITAGE for each in parts(part)
    )
    listed = (one for each in clauses if each.type == "implements_clause" for one in parts(each))
    return [text_of(each).partition("<")[0] for each in listed]


def _members(body: Node) -> list[Node]:
    """With the parameters and the assignments by which a constructor makes fields."""
    members = parts(body)
    for member in parts(body) if body.type == "class_body" else ():
        if text_of(field(member, "name")) == "constructor":
            for each in descendants(member):
                is_set = each.type == "property_identifier" and keys.assignment_to(each)
                if keys.is_parameter_property(each) or (is_set and list_of(each) == body):
                    members += [each.parent] if each.parent else []
    return members


def _bases(body: Node) -> list[str]:
    owner = body.parent if body.type != "object" else None
    clauses = [each for each in parts(owner) if each.type in _HERITAGE]
    if both := parent_if(body, "intersection_type"):
        clauses.append(both)
    found = [one for each in clauses for one in parts(each) if one.type != "implements_clause"]
    names = (field(each, "value") or field(each, "name") or each for each in found if each != body)
    return [text_of(each) for each in names]


def _bodies_named(modules: Modules, document: Document, name: str) -> list[tuple[Document, Node]]:
    origin = modules.origin(document, name)
    module = modules.project.document(origin.path)
    binding = top_binding(module, origin.name) if module and module.language else None
    owners = [each.node and each.node.parent for each in binding.declarations] if binding else []
    bodies = (field(each, "body") or field(each, "value") for each in owners)
    return [(module, each) for each in bodies if module and each]
