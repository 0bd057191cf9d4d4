"""What can be told of an object of unknown type from the way in which it is used."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from neovain.references.languages.python.definitions import decorator_names, last_word
from neovain.references.languages.python.identifiers import dotted
from neovain.references.languages.python.scopes import variable_of
from neovain.references.languages.python.strings import (
    arguments_of,
    call_of,
)
from neovain.references.languages.python.uses.attributes import Site, is_from_library
from neovain.references.languages.python.uses.groups import Group, Groups
from neovain.references.languages.python.uses.library import is_plain_base
from neovain.references.languages.python.uses.made_attributes import is_made
from neovain.references.languages.python.uses.shapes import (
    has_attribute,
    implements,
    members_of,
    read_before,
    read_nearby,
)
from neovain.references.languages.python.uses.signatures import agree, fits
from neovain.references.languages.python.uses.vocabulary import ARGUMENT_COUNTS, OF_BUILTINS
from neovain.syntax.nodes import Node, text_of

_FAKE = r"(?i)fake|mock|dummy|stub"
_PLAIN_VALUE = (
    r"""\s*(: (int|str|bool|float|list|dict|bytes|set|tuple)\b|= ([\d"'\[{]|True|False)"""
    r"|= (list|dict|set|frozenset|tuple)\()"
)
_USED_AS_DATA = r"\[|\.(?:add|append|extend|update|get|items|keys|values|union|difference)\("


class Verdict(NamedTuple):
    groups: list[Group]
    """Those whose member it may mean."""
    may_be_foreign: bool
    chosen: Group | None = None
    """The one that has the receiver's other attributes, where the others plainly do not."""
    favourite: Group | None = None
    """The one that those attributes or the receiver's name speak for, else the most used."""


class Ducks:
    def __init__(self, groups: Groups) -> None:
        self._groups, self._search = groups, groups.search
        self._has = cache(lambda group, name: has_attribute(self._search, group.classes, name))
        self._words = cache(self._words_for)
        self._is_common = groups.is_outside_too or groups.search.is_common(groups.name)

    def judge(self, site: Site) -> Verdict:
        call = (
            site.occurrence.node
            and site.occurrence.role == "name"
            and call_of(site.occurrence.node)
        )
        if site in self._groups.given:
            return Verdict(self._groups.all, True)
        is_checked = call and not names_a_class(site.receiver)
        found = [g for g in self._groups.all if not (call and is_checked) or _suits(g, call)]
        if re.match(_USED_AS_DATA, site.occurrence.after):
            found = [each for each in found if not _is_plain_method(each)]
        if not found and self._is_common:
            return Verdict([], True)
        found, surely_has = found or self._groups.all, read_before(site)
        found = [g for g in found if False not in (self._has(g, n) for n in surely_has)] or found
        if len(found) == 1 and not self._may_be_foreign(site, call or None):
            return Verdict(found, False)
        nearby, word = read_nearby(site), _word(site)
        named = [g for g in found if word and any(e.endswith(word) for e in self._words(g))]
        shaped = self._shaped(found, nearby)
        rest = [each for each in found if each not in shaped]
        is_plain = all(False in (self._has(each, name) for name in nearby) for each in rest)
        shaped = shaped or self._shaped(found, read_nearby(site, in_file=True))
        is_own = shaped or (named and self._groups.name not in OF_BUILTINS)
        may_be_foreign = not is_own and self._may_be_foreign(site, call or None)
        both = [each for each in shaped if each in named]
        is_clear = len(shaped) == 1 and (named == shaped or (is_plain and (both or not named)))
        favourite = _only(both) or _only(named) or _only(shaped)
        if not favourite and self._groups.name not in OF_BUILTINS:
            favourite = max(found, key=lambda each: len(each.uses))
        return Verdict(found, may_be_foreign, shaped[0] if is_clear else None, favourite)

    def stands_in(self, one: Group, other: Group) -> bool:
        """Whether objects of one group may be passed where the types say that the other's are."""
        search, owner = self._search, one.classes[0]
        if any(implements(search, a, b) for a in one.classes for b in other.classes):
            return True
        if not are_alike(one, other):
            return False
        if any(None in search.values.bases(each) for each in one.classes):
            return bool(one.methods)  # its base is worked out at run time
        if any(not is_plain_base(each) for each in search.hierarchy.outside_bases(owner)):
            return False
        is_fake = self.is_double(one) and bool(re.search(_FAKE, owner.name))
        if is_fake and any(each.name.lower() in owner.name.lower() for each in other.classes):
            return True
        is_idle = not one.uses and other.uses and (self.is_double(one) or one.methods)
        if not (is_fake or is_idle or any(map(self._is_partly_known, other.sites))):
            return False
        names = [name for name in members_of(owner) if not name.startswith("_")]
        is_shown = bool(names) or is_fake or self.is_double(one)
        return is_shown and all(self._has(other, name) for name in names)

    def is_double(self, group: Group) -> bool:
        """Whether its classes are made for tests, and are no tests themselves."""
        return all(
            self._search.is_test(c.document)
            and not c.name.startswith("Test")
            and not c.name.endswith(("Test", "Tests", "TestCase"))
            for c in group.classes
        )

    def are_siblings(self, one: Group, other: Group) -> bool:
        ancestors = self._search.values.ancestors
        above = {each for owner in one.classes for each in ancestors(owner)}
        return any(each in above for owner in other.classes for each in ancestors(owner))

    @cached_property
    def _holds_data(self) -> bool:
        """Whether it is a field that no sure use calls, and that some use reads into."""
        groups = self._groups.all
        sure = [each for group in groups for each in group.uses]
        is_called = any(each.node and call_of(each.node) for each in sure)
        if is_called or any(group.functions for group in groups):
            return False
        unsure = [site.occurrence for site in self._groups.unknown]
        return any(re.match(r"\[|\.[^\W_]", each.after) for each in (*sure, *unsure))

    @cached_property
    def _is_made(self) -> bool:
        return is_made(self._search, self._groups.name)

    def _shaped(self, groups: list[Group], names: set[str]) -> list[Group]:
        """Those that have all of some attributes, of which one at least is not a common one."""
        rare = [name for name in sorted(names)[:20] if not self._search.is_common(name)]
        return [
            g
            for g in groups
            if any(self._has(g, n) for n in rare) and False not in (self._has(g, n) for n in names)
        ]

    def _is_partly_known(self, site: Site) -> bool:
        """As in `given or Default()`, of which ty tells only what it knows."""
        values = self._search.values.of(site.occurrence.document, site.receiver)
        return None in values and any(values)

    def _may_be_foreign(self, site: Site, call: Node | None) -> bool:
        search, document = self._search, site.occurrence.document
        if site in self._groups.proxied:
            return False
        if self._is_common and not (call and _misfits_builtins(self._groups.name, call)):
            return True
        if not call and self._is_made:
            return True
        if call and self._holds_data:
            return True
        types = [site.receiver]
        for root in dotted(site.receiver)[:1]:
            parents = (e.node.parent for e in variable_of(document, root).bindings if e.node)
            types += [each.child_by_field_name("type") for each in parents if each]
        if any(
            is_from_library(v) for each in types if each for v in search.values.of(document, each)
        ):
            return True
        return any(not (search.is_common(e) or search.is_defined(e)) for e in read_nearby(site))

    def _words_for(self, group: Group) -> set[str]:
        """The names of its classes and their ancestors, and of the receivers known to be these."""
        above = {each for owner in group.classes for each in self._search.values.ancestors(owner)}
        return {each.name.lower().replace("_", "") for each in above} | {*map(_word, group.sites)}


def names_a_class(receiver: Node | None) -> bool:
    """A method that is called on one may get its object as an argument."""
    return bool(re.search(r"(?:cls|klass|class_*|^type\(.*\))$", text_of(receiver)))


def are_alike(one: Group, other: Group) -> bool:
    """Both are methods whose signatures agree, or neither is a method."""
    if not (one.methods and other.methods):
        return not (one.methods or other.methods)
    return any(agree(a, b) for a in one.methods for b in other.methods)


def _only(groups: list[Group]) -> Group | None:
    return groups[0] if len(groups) == 1 else None


def _word(site: Site) -> str:
    word = last_word(site.receiver).lower().replace("_", "")
    return "" if word in ("self", "cls", "obj", "other", "item", "value") or len(word) < 3 else word


def _is_plain_method(group: Group) -> bool:
    are_methods = len(group.methods) == len(group.definitions)
    return are_methods and not any(decorator_names(each.node) for each in group.methods)


def _suits(group: Group, call: Node) -> bool:
    """A method must fit a call, and a field that holds a plain value cannot be called."""
    if len(group.methods) == len(group.definitions):
        return any(fits(call, each) for each in group.methods)
    if group.methods or any(each.node and call_of(each.node) for each in group.uses):
        return True
    return not any(re.match(_PLAIN_VALUE, each.after) for each in group.definitions)


def _misfits_builtins(name: str, call: Node) -> bool:
    kinds = [each.type for each in arguments_of(call)]
    if name not in ARGUMENT_COUNTS or "list_splat" in kinds:
        return False
    least, most = ARGUMENT_COUNTS[name]
    count = sum(kind not in ("keyword_argument", "dictionary_splat") for kind in kinds)
    has_keywords = "keyword_argument" in kinds and name not in (
        "update",
        "split",
        "encode",
        "decode",
        "get",
        "pop",
    )
    return has_keywords or not least <= count <= most
