"""Whose member a name is, as far as declarations spell it out."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, cast

from neovain.references.cautious.expressions import last_name, type_names
from neovain.references.cautious.names import Name, name_at
from neovain.references.cautious.patterns import Ancestors
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, follow, text_of

if TYPE_CHECKING:
    from neovain.references.cautious.lookup import Lookup

_TYPE_FIELDS = ("type", "returns", "return_type", "result")
_TYPE_KINDS = ("type_annotation", "user_type", "nullable_type")
_SEE_THROUGH = """parenthesized_expression unary_expression pointer_expression reference_expression
    non_null_expression expression_list variable_name"""
_INFERRED = ("var", "auto", "dynamic")
_NO_METHODS = ("Serializable", "Cloneable", "Object", "Sendable")


class Type(NamedTuple):
    """The node that declares it. Of several such nodes, always the same one."""

    document: Document
    node: Node

    @property
    def name(self) -> str:
        return text_of(self.node.child_by_field_name("name")) if self is not FOREIGN else ""


FOREIGN = Type(Document("", []), cast(Node, None))
"""Any type from outside the project."""


class Types:
    """None stands for a type that cannot be told."""

    def __init__(self, lookup: "Lookup") -> None:
        self._lookup = lookup
        self._open: set[object] = set()
        """What is being worked out, so that a cycle ends."""
        self._types: dict[tuple[Document, Node], Type | None] = {}
        self._supertypes = cache(self._direct_supertypes)
        self._members = cache(self._by_owner)

    def members(self, owner: Type, word: str, spaces: tuple[str, ...]) -> list[Name]:
        """Its own, and those of its supertypes."""
        if owner is FOREIGN or word in self._open:
            return []
        declared = self._members(word)
        lineage = self.lineage(owner) if declared.keys() - {owner} else [owner]
        return [each for type_ in lineage for each in declared.get(type_, ()) if each.meets(spaces)]

    def lineage(self, owner: Type) -> list[Type]:
        """A type, and its supertypes in the project."""
        found = [owner]
        for each in found:
            found += [
                t for _, t in self._supertypes(each) if t and t is not FOREIGN and t not in found
            ]
        return found

    def foreign_supertypes(self, owner: Type) -> list[str]:
        named = (pair for each in self.lineage(owner) for pair in self._supertypes(each))
        return [
            word for word, type_ in named if type_ in (None, FOREIGN) and word not in _NO_METHODS
        ]

    def ends_outside(self, owner: Type) -> bool:
        """Whether a member that the project does not give a type must be a library's."""
        above = {type_ for each in self.lineage(owner) for _, type_ in self._supertypes(each)}
        return owner is FOREIGN or (FOREIGN in above and None not in above)

    def is_literal(self, key: Name) -> bool:
        return key.around.is_kind(1 if key.is_shorthand else 2, key.language.literals)

    def owner(self, name: Name) -> Type | None:
        """The type of a member that is declared here, or of a key."""
        document, nodes, language = name.document, name.around.nodes, name.language
        if name.role == "key":
            outer = 1 if name.is_shorthand else 2
            if self.is_literal(name):
                return Type(document, nodes[outer])
            if name.around.is_kind(outer, language.destructuring):
                value = nodes[outer + 1].child_by_field_name("value")
                return self.of(document, value) if value else None
            made = next((n for n in nodes[1:5] if n.type in language.constructions), None)
            is_inner = made and any(each.type == "literal_element" for each in nodes[3:4])
            is_own = made and made.start_byte < nodes[1].start_byte and not is_inner
            return self.of(document, made) if made and is_own else None
        if name.receiver:
            return (self.of if name.dot else self.named)(document, name.receiver)
        for index in range(1, len(nodes) - 1):
            if name.is_member_list(index):
                return self.declared_at(name, index)
            if nodes[index].type in language.types and nodes[index] != name.top:
                return self._declared_by(document, nodes[index])
        return None

    def declared_at(self, name: Name, index: int) -> Type | None:
        """The type whose body, or whose method, is the node at an index above a name."""
        nodes, language = name.around.nodes, name.language
        if name.is_member_list(index):
            outer = index + 1 + name.around.is_kind(index + 1, language.type_wrappers)
            is_wrapped = nodes[outer].type in language.types
            return self._declared_by(name.document, nodes[outer if is_wrapped else index + 1])
        if nodes[index].type not in language.functions:
            return None
        head = follow(nodes[index], language.functions[nodes[index].type])
        while head and head.type.endswith("declarator"):
            head = head.child_by_field_name("declarator") or head.named_child(0)
        if not head or name.node.start_byte < head.end_byte:
            return None
        method = last_name(name.document, head)
        return self.of(name.document, method.receiver) if method and method.receiver else None

    def of(self, document: Document, node: Node) -> Type | None:
        """The type of an expression. A type's name stands for that type."""
        key = document, node
        if key not in self._types:
            self._types[key] = None  # ends a cycle
            self._types[key] = self._of(document, node)
        return self._types[key]

    def named(self, document: Document, node: Node) -> Type | None:
        """The type that a node spells."""
        assert document.language
        inner = Ancestors(node.children[-1], document.root, "") if node.children else None
        if inner and inner.is_kind(0, document.language.member_lists):
            return self._declared_by(document, node)
        heads = [*type_names(document, node)]
        if len(heads) != 1 or text_of(node).endswith("]") or text_of(heads[0]) in _INFERRED:
            return None
        if text_of(heads[0]) in document.language.self_names.split():
            return self._around(document, node)
        name = name_at(document, heads[0])
        meaning = self._lookup.meaning(name) if name else None
        if meaning and not any(map(_is_type, meaning)):
            return None
        return self._meant(meaning)

    def _of(self, document: Document, node: Node) -> Type | None:
        language = document.language
        assert language
        if node.end_byte - node.start_byte < 9 and text_of(node) in language.self_names.split():
            return self._around(document, node)
        if node.type in language.literals.split():
            return Type(document, node)
        if path := language.constructions.get(node.type):
            spelled = follow(node, path)
            return self.named(document, spelled) if spelled else None
        if node.type in _SEE_THROUGH.split() and node.named_child_count == 1:
            return self.of(document, node.named_children[0])
        if language.module_value and (module := self._lookup.modules.required(document, node)):
            value = follow(module.root, language.module_value)
            return self.of(module, value) if value else None
        if not (name := last_name(document, node)):
            return FOREIGN if language.is_string(node) else None
        meaning = self._lookup.meaning(name)
        if not meaning and name.word == "new" and name.receiver:
            return self.of(document, name.receiver)
        # What a library's function gives may be the project's, as `jobs.get(0)` is.
        is_called = name.node.end_byte < node.end_byte
        return None if meaning == [] and (is_called or name.dot) else self._meant(meaning)

    def _meant(self, meaning: list[Name] | None) -> Type | None:
        if not meaning:
            return None if meaning is None else FOREIGN
        if types := [*filter(_is_type, meaning)]:
            first = min(types, key=lambda each: (_is_alias(each), each.occurrence.location))
            if not _is_alias(first):
                return Type(first.document, first.top)
            meaning = [first]
        if meaning[0] in self._open:
            return None
        self._open.add(meaning[0])
        found = {self._declared_type(each) for each in meaning[:8]}
        self._open.remove(meaning[0])
        return found.pop() if len(found) == 1 else None

    def _declared_type(self, name: Name) -> Type | None:
        """That of a variable or its first value, or that which a function gives."""
        value = None
        for outer in name.around.nodes[1 + bool(name.dot and name.role == "declaration") : 6]:
            if outer.type.endswith("_pattern") and outer.type != "declaration_pattern":
                return None
            if outer == name.scope and name.is_parameter:
                break
            fields = (outer.child_by_field_name(field) for field in _TYPE_FIELDS)
            later = (each for each in outer.children if each.start_byte > name.node.start_byte)
            spelled = next(filter(None, fields), None) or next(
                (each for each in later if each.type in _TYPE_KINDS), None
            )
            if spelled and text_of(spelled) not in _INFERRED:
                return self.named(name.document, spelled)
            last = outer.named_children[-1]
            if text_of(last.prev_sibling) in ("=", ":=") and last.start_byte > name.node.start_byte:
                value = value or last
            is_part = outer.type.endswith(("declarator", "variable_declaration", "_element"))
            if not is_part and outer.named_child_count > 1:
                break
        if value and _is_alias(name):
            return self.named(name.document, value)
        return self.of(name.document, value) if value else None

    def _around(self, document: Document, node: Node) -> Type | None:
        """What `this` means."""
        assert document.language
        keyword = Occurrence(document, *document.point(node.start_point), "", "other", node)
        name = Name(keyword, Ancestors(node, document.root, ""), "bare")
        nodes = name.around.nodes
        for index in range(1, len(nodes) - 1):
            if found := self.declared_at(name, index):
                return found
            if nodes[index].type == "method_definition" and not name.is_member_list(index + 1):
                return Type(document, nodes[index + 1])
            if nodes[index].type == "function_expression":
                break
        return None

    def _declared_by(self, document: Document, node: Node) -> Type:
        """The type that a node declares, or adds to."""
        named = node.child_by_field_name("name")
        if document.language and document.language.extensions:
            named = named or node.child_by_field_name("type")
        heads = [*type_names(document, named)] if named else []
        name = name_at(document, heads[-1]) if heads else None
        if not name or not (_is_type(name) or name.around.has(name.language.extensions)):
            return Type(document, node)
        # Go and C have versions of a type for several platforms.
        has_versions = name.language.modules == "folders" or name.language.has_macros
        is_whole = name.level and not (name.language.has_open_types or has_versions)
        found = None if is_whole else self._meant(self._lookup.meaning(name))
        return found if found and found is not FOREIGN else Type(document, node)

    def _by_owner(self, word: str) -> dict[Type, list[Name]]:
        found: dict[Type, list[Name]] = {}
        self._open.add(word)
        for name in self._lookup.declarations(word):
            if name.level != "top" and (owner := self.owner(name)) and owner is not FOREIGN:
                found.setdefault(owner, []).append(name)
        self._open.remove(word)
        return found

    def _direct_supertypes(self, owner: Type) -> list[tuple[str, Type | None]]:
        if owner is FOREIGN or owner in self._open:
            return []
        self._open.add(owner)
        found = [
            (text_of(head), self.named(document, head))
            for document, node in self._parts(owner)
            for clause in _heritage(document, node)
            for head in type_names(document, clause)
        ]
        self._open.remove(owner)
        return found

    def _parts(self, owner: Type) -> set[Type]:
        """Every node that declares a type or adds to it."""
        language, parts = owner.document.language, {owner}
        assert language
        if owner.name and (language.extensions or language.has_open_types):
            for name in self._lookup.names(owner.name):
                index = name.around.top(name.language.extensions)
                node = name.top if index is None else name.around.nodes[index]
                if (index or _is_type(name)) and self._declared_by(name.document, node) == owner:
                    parts.add(Type(name.document, node))
        return parts


def _is_type(name: Name) -> bool:
    """Type parameters are not: they stand for any."""
    language = name.language
    is_type = name.top.type in language.types or name.top.type in language.type_aliases.split()
    return is_type and name.role == "declaration" and name.scope != name.top


def _is_alias(name: Name) -> bool:
    return name.top.type in name.language.type_aliases.split()


def _heritage(document: Document, node: Node) -> Iterator[Node]:
    assert document.language
    wanted = document.language.heritage.split()
    for index, child in enumerate(node.children):
        if child.type in wanted or node.field_name_for_child(index) in wanted:
            yield child
    if made := document.language.constructions.get(node.type):  # an anonymous class
        yield from node.children_by_field_name(made)
    if node.type in document.language.values and (enum := node.parent and node.parent.parent):
        yield from enum.children_by_field_name("name")  # a constant with a body of its own
