"""From a name to its declarations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from neovain.references.cautious.expressions import last_name
from neovain.references.cautious.member_types import Type, Types
from neovain.references.cautious.modules import Modules
from neovain.references.cautious.names import Name, names_in
from neovain.references.project import Project
from neovain.syntax.document import Document, per_text
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, text_of
from neovain.system.deadline import checkpoint

Meaning = list[Name] | None
"""Empty for a thing from outside the project, and None where there is no telling."""

_MOST_DEPTH = 40


class Lookup:
    """It holds until a file of the family is edited."""

    def __init__(self, project: Project, language: Language) -> None:
        self.project, self.language = project, language
        self.types, self.modules = Types(self), Modules(project)
        self.spelling = cache(self._spelling)
        self.declarations = cache(self._declarations)
        self._sources = cache(lambda: project.sources(language))
        self._meanings: dict[Name, Meaning] = {}
        self._depth = 0

    def names(self, word: str) -> list[Name]:
        return [name for document in self.spelling(word) for name in names_in(document, word)]

    def meaning(self, name: Name) -> Meaning:
        """For a member, the declarations in its type's supertypes too."""
        if name not in self._meanings and self._depth < _MOST_DEPTH:
            checkpoint()
            self._meanings[name] = None  # ends a cycle
            self._depth += 1
            self._meanings[name] = self._meaning(name)
            self._depth -= 1
        return self._meanings.get(name)

    def in_scope(self, name: Name) -> Meaning:
        """What it would mean with nothing before it."""
        if name.spaces[:1] == ("method",) and (found := self._bare(name, ("method",))):
            return found
        return self._bare(name, name.spaces)

    def is_declaration(self, name: Name) -> bool:
        """An assignment is one only if it is the first in its scope, or if that is the program."""
        if name.role == "implicit":
            found = self._variable(name)
            return not found or found[0].level == "top" or found[0] is name
        return name.role == "declaration" or (name.role == "key" and self.types.is_literal(name))

    def _spelling(self, word: str) -> list[Document]:
        found = self.project.spelling(word, self._sources())
        return [each for each in found if each.language]

    def _declarations(self, word: str) -> list[Name]:
        """Those that are not local."""
        names = [name for name in self.names(word) if name.level != "local"]
        return [name for name in names if self.is_declaration(name)]

    def _meaning(self, name: Name) -> Meaning:
        if name.role in ("import", "aliased"):
            return self._imported(name)
        if name.role == "captured":
            return self._bare(name, name.spaces, outside=name.scope)
        if name.role == "member":
            return self._member(name)
        if name.role == "argument":
            return None
        if name.role == "key" or name.level == "member":
            owner = self.types.owner(name)
            found = self._member_of(owner, name) if owner else None
            is_own = name.role == "declaration" and not name.dot
            return found or ([name] if is_own else found)
        if name.role == "implicit":
            return self._followed(self._variable(name) or [name])
        return self._followed([name]) if name.level else self.in_scope(name)

    def _variable(self, name: Name) -> list[Name]:
        """The declarations of its file that are in sight, members aside."""
        return next(filter(None, (found for _, found in _scopes(name, name.spaces))), [])

    def _followed(self, found: list[Name]) -> Meaning:
        """Go through an import, and add the other declarations of the same thing."""
        first = found[-1] if found[0].language.redeclares else found[0]
        if first.role in ("import", "captured"):
            return self.meaning(first)
        if first.level == "top":
            return [*dict.fromkeys([first, *self._twins(first)])]
        peers = _by_scope(first.document, first.word)[first.scope]
        if first.language.redeclares:  # but versions of a function are seen in the same bytes
            peers = [each for each in peers if each.seen == first.seen]
        return [each for each in peers if each.meets(first.spaces)]

    def _twins(self, name: Name) -> Iterator[Name]:
        """Prototypes, overloads, parts of a class, and versions for other platforms."""
        for other in self._top_level(name, name.spaces):
            if self.modules.are_one_scope(name, other):
                yield other

    def _top_level(self, name: Name, spaces: tuple[str, ...]) -> list[Name]:
        found = self.declarations(name.word)
        return [each for each in found if each.level == "top" and each.meets(spaces)]

    def _bare(self, name: Name, spaces: tuple[str, ...], outside: Node | None = None) -> Meaning:
        language, may_inherit = name.language, False
        for index, found in _scopes(name, spaces, outside):
            if found and (found[0].level == "local" or found[0].role == "import"):
                return self._followed(found if found[0].level == "local" else found[:1])
            is_open = name.around.is_kind(index, language.member_scopes)
            is_open = is_open or language.has_implicit_self
            owner = self.types.declared_at(name, index) if is_open else None
            if owner and not _is_constructor_parameter(name, index):
                if members := self.types.members(owner, name.word, spaces):
                    is_method = "method" in members[0].spaces
                    return None if may_inherit and is_method else self._unless_hidden(name, members)
                may_inherit = may_inherit or bool(self.types.foreign_supertypes(owner))
        candidates = self._top_level(name, spaces)
        if seen := self.modules.in_sight(name, candidates):
            return self._unless_hidden(name, self._one_thing(seen))
        members = self._members_anywhere(name, spaces)
        owners = {self.types.owner(each) for each in members}
        if len(owners) == 1 and _is_opened(name, owners.pop()):
            return members
        return None if members or candidates else []

    def _members_anywhere(self, name: Name, spaces: tuple[str, ...]) -> list[Name]:
        """One may come into sight by a wildcard import, a mixin or the type of a switch."""
        language = name.language
        found = [each for each in self.declarations(name.word) if each.level == "member"]
        if not language.has_implicit_self:
            has_wildcard = language.own_roots and name.document.holds("::*")
            found = [each for each in found if has_wildcard and "enum" in each.scope.type]
        return [each for each in found if each.meets(spaces)]

    def _unless_hidden(self, name: Name, meaning: Meaning) -> Meaning:
        """By a member of a lambda's receiver, or by a variant of an enum that was opened."""
        language, indexes = name.language, range(len(name.around.nodes))
        has_receiver = any(name.around.is_kind(index, language.with_receiver) for index in indexes)
        if not meaning or name.spaces == ("type",) or not (has_receiver or language.own_roots):
            return meaning
        others = [e for e in self._members_anywhere(name, name.spaces) if e not in meaning]
        is_hidden = any(has_receiver or _is_opened(name, self.types.owner(e)) for e in others)
        return None if is_hidden else meaning

    def _one_thing(self, found: list[Name]) -> Meaning:
        meaning = self._followed(found[:1])
        return meaning if meaning and set(found) <= set(meaning) else None

    def _imported(self, name: Name) -> Meaning:
        candidates = self._top_level(name, ())
        if found := self.modules.imported(name, candidates):
            return found
        if name.receiver and (found := self._member(name) or []):
            return found
        is_elsewhere = self.modules.is_from_elsewhere(name)
        return [] if is_elsewhere or not self.declarations(name.word) else None

    def _member(self, name: Name) -> Meaning:
        receiver = name.receiver
        if not receiver:
            return None
        qualifier = last_name(name.document, receiver)
        meaning = self.meaning(qualifier) if qualifier else None
        if qualifier and qualifier.word == name.word and text_of(name.dot) == "::":
            return meaning  # a constructor
        candidates = self._top_level(name, name.spaces)
        if found := self.modules.qualified(name, qualifier, meaning, candidates):
            return self._one_thing(found)
        if not meaning and any(each.is_in_file_class(name) for each in candidates):
            return None
        if owner := self.types.of(name.document, receiver):
            found_there = self._member_of(owner, name)
            if found_there is not None:
                return found_there
        is_library = qualifier and meaning == [] and _is_library(qualifier)
        return [] if is_library else None

    def _member_of(self, owner: Type, name: Name) -> Meaning:
        found = self.types.members(owner, name.word, name.spaces)
        if found:
            methods = [each for each in found if "method" in each.spaces]
            return methods if methods and name.spaces[:1] == ("method",) else found
        if not (name.language.has_exact_types and self.types.ends_outside(owner)):
            return None
        return None if any(each.is_extension for each in self.declarations(name.word)) else []


def _scopes(
    name: Name, spaces: tuple[str, ...], outside: Node | None = None
) -> Iterator[tuple[int, list[Name]]]:
    """The index of each node around a name, with what that declares and the name can see."""
    declared, nodes = _by_scope(name.document, name.word), name.around.nodes
    closed, is_closed = name.language.closed_scopes.split(), False
    for index in range(nodes.index(outside) + 1 if outside else 1, len(nodes)):
        found = [
            each
            for each in declared.get(nodes[index], ())
            if each.meets(spaces) and name.node.start_byte in each.seen
            if not (is_closed and each.role in ("implicit", "captured") and "global" not in spaces)
            if not (is_closed and each.level == "local")
        ]
        yield index, found
        is_closed = is_closed or nodes[index].type in closed


@per_text
def _by_scope(document: Document, word: str) -> dict[Node, list[Name]]:
    """Less the assignments to a variable that is in sight already."""
    found: defaultdict[Node, list[Name]] = defaultdict(list)
    names = [name for name in names_in(document, word) if name.level in ("local", "top")]
    for name in sorted(names, key=lambda name: name.role == "implicit"):
        if name.role != "implicit" or not _sees_any(name, found):
            found[name.scope].append(name)
    return found


def _sees_any(name: Name, declared: dict[Node, list[Name]]) -> bool:
    for node in name.around.nodes:
        found = declared.get(node, ())
        if any(each.meets(name.spaces) and name.node.start_byte in each.seen for each in found):
            return True
        if node.type in name.language.closed_scopes.split():
            break
    return False


def _is_constructor_parameter(name: Name, index: int) -> bool:
    """A field's value sees those of a primary constructor before it sees the members."""
    nodes = name.around.nodes
    declared = _by_scope(name.document, name.word).get(nodes[index + 1], ())
    kinds = [each.type for each in nodes[:index] if each.type in name.language.functions]
    is_in_method = any("lambda" not in kind and "initializer" not in kind for kind in kinds)
    return not is_in_method and any(each.is_parameter for each in declared)


def _is_opened(name: Name, owner: Type | None) -> bool:
    """Whether a type's members need no qualifier, after a wildcard import or in Java's `case`."""
    if not (owner and owner.name):
        return False
    if name.language.has_exact_types and re.search(r"\bcase (\w+, *)*$", name.occurrence.before):
        return True
    opening = rf"\b{re.escape(owner.name)}(\.|::)\*|using static .*\b{re.escape(owner.name)};"
    rows = name.document.rows_with(owner.name)
    return any(re.search(opening, name.document.lines[row]) for row in rows)


def _is_library(receiver: Name) -> bool:
    """Whether a receiver that the project does not declare is surely none of its own."""
    language, word = receiver.language, receiver.word
    if receiver.role != "bare" or word in language.self_names.split():
        return False
    is_imported = any(each.role == "import" for each in names_in(receiver.document, word))
    return is_imported or word[0].isupper() or word in language.library_roots.split()
