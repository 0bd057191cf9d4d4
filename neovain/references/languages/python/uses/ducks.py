"""What can be told of an object of unknown type from the way in which it is used."""

import re
from functools import cache
from typing import NamedTuple

from neovain.references.languages.python.definitions import Class, last_word
from neovain.references.languages.python.identifiers import dotted, enclosing, is_within, parts_of
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import variable_of
from neovain.references.languages.python.strings import call_of
from neovain.references.languages.python.uses.attributes import Site, is_from_library
from neovain.references.languages.python.uses.groups import Group, Groups
from neovain.references.languages.python.uses.library import is_plain_base
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.signatures import agree, fits
from neovain.references.languages.python.uses.vocabulary import COMMON
from neovain.syntax.nodes import Node, text_of

_FAKE = r"(?i)fake|mock|dummy|stub|null|noop"


class Verdict(NamedTuple):
    groups: list[Group]
    """Those whose member it may mean."""
    may_be_foreign: bool
    favourite: Group | None
    """The one that the receiver's name speaks for."""


class Ducks:
    def __init__(self, groups: Groups) -> None:
        self._groups, self._search = groups, groups.search
        self._has = cache(self._has_attribute)
        self._receivers = {g: {_word(site) for site in g.sites} for g in groups.all}

    def judge(self, site: Site) -> Verdict:
        everyone = self._groups.all
        call = site.occurrence.node and call_of(site.occurrence.node)
        fitting = [each for each in everyone if names_a_class(site.receiver) or _suits(each, call)]
        is_common = self._groups.name in COMMON or self._groups.is_outside_too
        if not fitting and is_common:
            return Verdict([], True, None)
        found = fitting or everyone
        earlier, siblings = _siblings(site)
        found = [
            g for g in found if all(self._has(g, name) is not False for name in earlier)
        ] or found
        is_own = any(self._has(g, name) for g in found for name in siblings if name not in COMMON)
        may_be_foreign = not is_own and (is_common or self._seems_foreign(site, siblings))
        named = [each for each in found if self._is_named_for(site, each)]
        return Verdict(found, may_be_foreign, named[0] if len(named) == 1 else None)

    def stands_in(self, one: Group, other: Group) -> bool:
        """Whether objects of one group may be passed where the types say that the other's are."""
        search = self._search
        if any(implements(search, a, b) for a in one.classes for b in other.classes):
            return True
        if not are_alike(one, other):
            return False
        owner = one.classes[0]
        if any(None in search.values.bases(each) for each in one.classes):
            return bool(one.methods)  # its base is worked out at run time
        is_test = search.is_test(owner.document) and not re.search("Test(?!able)", owner.name)
        if is_test and re.search(_FAKE, owner.name):
            return not search.is_test(other.classes[0].document)
        if any(not is_plain_base(each) for each in search.hierarchy.outside_bases(owner)):
            return False
        is_idle = not one.uses and bool(other.uses) and bool(is_test or one.methods)
        if not (is_idle or any(map(self._is_partly_known, other.sites))):
            return False
        names = [name for name in _methods(owner) if not name.startswith("_")]
        return all(self._has(other, name) for name in names)

    def _is_partly_known(self, site: Site) -> bool:
        """As in `given or Default()`, of which ty tells only what it knows."""
        values = self._search.values.of(site.occurrence.document, site.receiver)
        return None in values and any(values)

    def _has_attribute(self, group: Group, name: str) -> bool | None:
        """None if a base from outside or a `__getattr__` may supply it."""
        hierarchy = self._search.hierarchy
        pattern = re.compile(rf"(?m)(?:def |class |self\.|cls\.|^\s+|[\"']){name}\b|\b{name} = ")
        above = {relative for each in group.classes for relative in hierarchy.relatives(each)}
        if any(pattern.search(text_of(each.node)) for each in above):
            return True
        below = {heir for each in group.classes for heir in hierarchy.descendants(each)}
        if any(pattern.search(text_of(each.node)) for each in below):
            return True
        bases = [base for each in group.classes for base in hierarchy.outside_bases(each)]
        is_open = any(
            not is_plain_base(base) or name in COMMON
            for base in bases
            if base.name != "builtins.object"
        )
        is_dynamic = any(
            re.search(r"__getattr|setattr\(|__dict__", text_of(each.node)) for each in above
        )
        is_attached = self._search.matches(f".{name} = ", rf"(?<!self)\.{name} = ")
        return None if is_open or is_dynamic or is_attached else False

    def _seems_foreign(self, site: Site, siblings: set[str]) -> bool:
        search = self._search
        if any(map(is_from_library, search.values.of(site.occurrence.document, site.receiver))):
            return True
        root = dotted(site.receiver)[:1]
        if root and _is_annotated_outside(search, site, root[0]):
            return True
        return any(
            not search.matches(name, rf"(def|class) {name}\b|\b{name} *(:.*)?=[^=]|^\s+{name}:")
            for name in siblings
            if name not in COMMON
        )

    def _is_named_for(self, site: Site, group: Group) -> bool:
        word = _word(site)
        names = (each.name.lower().replace("_", "") for each in group.classes)
        return bool(word) and (
            word in self._receivers[group] or any(n.endswith(word) for n in names)
        )


def names_a_class(receiver: Node | None) -> bool:
    """A method that is called on one may get its object as an argument."""
    return bool(re.search(r"(?:cls|klass|class_*|^type\(.*\))$", text_of(receiver)))


def are_alike(one: Group, other: Group) -> bool:
    """Both are methods whose signatures agree, or neither is a method."""
    if not (one.methods and other.methods):
        return not (one.methods or other.methods)
    return any(agree(a, b) for a in one.methods for b in other.methods)


def implements(search: Search, of: Class, protocol: Class) -> bool:
    """Whether a class has all the methods of a `Protocol`."""
    bases = search.values.bases(protocol)
    if not any(isinstance(each, Outside) and each.name.endswith(".Protocol") for each in bases):
        return False
    names = {name for each in search.values.ancestors(protocol) for name in _members(each)}
    own = search.values.ancestors(of)
    return of != protocol and all(
        any(each.definitions(name) for each in own) or _is_dunder(name) for name in names
    )


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _statements(of: Class) -> list[Node]:
    return [
        each.child_by_field_name("definition") or each
        for each in parts_of(of.node.child_by_field_name("body"))
    ]


def _methods(of: Class) -> list[str]:
    return [
        text_of(e.child_by_field_name("name"))
        for e in _statements(of)
        if e.type == "function_definition"
    ]


def _members(of: Class) -> list[str]:
    fields = (
        re.match(r"(\w+) *:", text_of(e))
        for e in _statements(of)
        if e.type == "expression_statement"
    )
    return _methods(of) + [each[1] for each in fields if each]


def _word(site: Site) -> str:
    word = last_word(site.receiver).lower().replace("_", "")
    return "" if word in ("self", "cls") or len(word) < 2 else word


def _suits(group: Group, call: Node | None) -> bool:
    """A method must fit a call, and a field must be called elsewhere too."""
    if not call:
        return True
    if len(group.methods) == len(group.definitions):
        return any(fits(call, each) for each in group.methods)
    if group.methods or any(each.node and call_of(each.node) for each in group.uses):
        return True
    values = (
        re.match(r"\s*(?::\s*([\w.]+)[^=]*)?(?:=\s*(.))?", each.after) for each in group.definitions
    )
    plain = ("int", "str", "bool", "float", "list", "dict", "bytes", "set", "tuple")
    return not any(m and (m[1] in plain or (m[2] and m[2] in "0123456789\"'[{")) for m in values)


def _siblings(site: Site) -> tuple[set[str], set[str]]:
    """The receiver's other attributes: those that it surely has here, and all."""
    receiver, document, own = site.receiver, site.occurrence.document, site.occurrence.word
    if receiver and receiver.type == "attribute" and len(dotted(receiver)) == 2:
        around = enclosing(
            receiver,
            "class_definition" if text_of(receiver).startswith("self.") else "function_definition",
        )
        return set(), set(
            re.findall(rf"\b{re.escape(text_of(receiver))}\.(\w+)", text_of(around))
        ) - {own}
    if not receiver or receiver.type != "identifier":
        return set(), set()
    variable = variable_of(document, receiver)
    earlier, siblings = set(), set()
    for each in variable.occurrences:
        name = re.match(r"\.(\w+)", each.after)
        if name and each.node and name[1] != own and not _is_dunder(name[1]):
            siblings.add(name[1])
            guard = enclosing(
                each.node,
                "block",
                "module",
                "boolean_operator",
                "conditional_expression",
                "elif_clause",
            )
            is_read = not re.match(r"\.\w+ = ", each.after)
            if (
                is_read
                and each.node.start_byte < receiver.start_byte
                and is_within(receiver, guard)
            ):
                earlier.add(name[1])
    return (earlier if len(variable.bindings) == 1 else set()), siblings


def _is_annotated_outside(search: Search, site: Site, root: Node) -> bool:
    """Whether its type is that of a library which ty cannot find."""
    document = site.occurrence.document
    for binding in variable_of(document, root).bindings:
        annotation = (
            binding.node and binding.node.parent and binding.node.parent.child_by_field_name("type")
        )
        if annotation and any(map(is_from_library, search.values.of(document, annotation))):
            return True
    return False
