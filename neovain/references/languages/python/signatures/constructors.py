"""The calls that reach one class's `__init__`."""

import re
from collections.abc import Callable

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.definitions import (
    Class,
    Function,
    Instance,
    decorator_names,
)
from neovain.references.languages.python.identifiers import (
    identifiers,
    is_within,
    kind_of,
    object_of,
    occurrence_at,
)
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.strings import call_of
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence, receiver_of
from neovain.references.signatures.family import Obstacle
from neovain.references.signatures.reader import merge
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of

METHODS = ("__init__", "__new__")

_MAKE_INIT = frozenset(("dataclass", "define", "frozen", "mutable", "attrs", "s"))
_PLAIN_DECORATORS = _MAKE_INIT | {"total_ordering", "final", "deprecated", "runtime_checkable"}
_SHARED = "it may also reach the constructor of another class"


class Constructor:
    def __init__(self, search: Search, owner: Class, method: str) -> None:
        """With no `method`, it is the one that the class has."""
        self._search, self._owner = search, owner
        self._method = method or next((each for each in METHODS if owner.functions(each)), "")
        if not self._method:
            raise self._missing()
        self._own = [*dict.fromkeys([owner, *search.hierarchy.twins(owner)])]
        self.functions = [f for each in self._own for f in each.functions(self._method)]
        self._below = search.hierarchy.descendants(owner)
        self._heirs = [
            each for each in self._below if self._is_first(search.values.ancestors(each))
        ]
        """The subclasses that inherit it."""
        self.obstacles: dict[Occurrence, Obstacle] = {}

    def uses(self, uses_of: Callable[[Occurrence], Uses]) -> Uses:
        names = [_name_of(each) for each in self.functions]
        uses = Uses(names[0])
        uses.definitions, uses.sure = names, [*names]
        classes = [self._owner, *self._heirs]
        for each in classes:
            merge(uses, uses_of(_name_of(each)))
            self._check_class(each)
        for each in dict.fromkeys(a for c in classes for a in self._search.values.ancestors(c)):
            self._add_own_class(uses, each)
        for document in self._calling():
            for name in identifiers(document, self._method).values():
                self._add_direct(uses, name)
        uses.sure += self.obstacles
        return uses

    def _calling(self) -> list[Document]:
        """`super()` can lead here only from a class that shares a descendant with ours."""
        search, method = self._search, self._method
        classes = [self._owner, *self._below]
        related = {a.document for each in classes for a in search.values.ancestors(each)}
        pattern = re.compile(rf"^(?!.*\bsuper\().*\.{method}\b")
        return [
            each
            for each in search.holding(f".{method}")
            if each in related or any(pattern.match(each.lines[r]) for r in each.rows_with(method))
        ]

    def _is_first(self, classes: list[Class]) -> bool:
        """Whether a search through some classes ends at this constructor."""
        for each in classes:
            is_made = self._method == "__init__" and _MAKE_INIT & {*decorator_names(each.node)}
            if each.member(self._method).bindings or is_made:
                return each in self._own
        return False

    def _check_class(self, of: Class) -> None:
        for decorator in {*decorator_names(of.node)} - _PLAIN_DECORATORS:
            self._add_obstacle(_name_of(of), f"@{decorator} may call it")
        if any(e.name.startswith("enum.") for e in self._search.hierarchy.outside_bases(of)):
            self._add_obstacle(_name_of(of), "the values of its members are the arguments")
        if of not in self._own and self._has_outside_base_first(of):
            self._add_obstacle(_name_of(of), "an earlier base may supply its constructor")
        other = METHODS[self._method == METHODS[0]]
        definer = self._search.values.definer(of, other)
        for function in definer.functions(other) if definer else ():
            if [each.stars for each in function.parameters[1:]] != [1, 2]:
                name = _name_of(function)
                self.obstacles[name] = Obstacle(name, "it gets the same arguments", True, False)

    def _has_outside_base_first(self, of: Class) -> bool:
        for base in self._search.values.bases(of):
            if isinstance(base, Class) and self._owner in self._search.values.ancestors(base):
                break
            is_outside = isinstance(base, Outside) and not base.name.startswith(("typing", "abc."))
            if is_outside or base is None:
                return True
        return False

    def _add_own_class(self, uses: Uses, of: Class) -> None:
        """`cls`, `type(self)` and `self.__class__` stand for any subclass too."""
        search, ours = self._search, {*self._own, *self._heirs}
        for word in ("cls", "type", "__class__"):
            for node, each in identifiers(of.document, word).items():
                whole = call_of(node) if word == "type" else node
                if not is_within(node, of.node) or kind_of(node) in ("binding", "keyword"):
                    continue
                values = search.exact.of(of.document, whole)
                if values == [of] and ours.issuperset([of, *search.hierarchy.descendants(of)]):
                    uses.sure.append(each)
                elif whole and call_of(whole) and values == [of]:
                    self._add_obstacle(each, _SHARED)
                elif whole and call_of(whole) and word != "cls" and of in ours and None in values:
                    uses.unsure[receiver_of(each)].append(each)
                    uses.doubts[:1] = ["a class is called through one of its objects"]

    def _add_direct(self, uses: Uses, name: Occurrence) -> None:
        """As in `super().__init__()`, which depends on the class of the object."""
        search, node = self._search, name.node
        if not node or kind_of(node) != "attribute":
            return
        answers = set()
        for value in search.values.of(name.document, object_of(node)):
            if isinstance(value, Instance):
                for each in [value.of, *search.hierarchy.descendants(value.of)]:
                    order = search.values.ancestors(each)
                    start = order.index(value.of) + 1 if value.is_super else 0
                    answers.add(self._is_first(order[start:]))
            elif isinstance(value, Class):
                answers.add(self._is_first(search.values.ancestors(value)))
            elif value is None and call_of(node) and text_of(object_of(node)) != "object":
                uses.unsure[receiver_of(name)].append(name)
                uses.doubts[:1] = [f"{self._method} is called on an unknown object"]
        if answers == {True}:
            uses.sure.append(name)
        elif True in answers:
            self._add_obstacle(name, _SHARED)

    def _add_obstacle(self, place: Occurrence, reason: str) -> None:
        self.obstacles[place] = Obstacle(place, reason, allows_optional=True)

    def _missing(self) -> EditFailed:
        name, definer = self._owner.name, self._search.values.definer(self._owner, "__init__")
        hint = f"add one, or a field, with `:Append {name}`"
        if definer and not _MAKE_INIT & {*decorator_names(self._owner.node)}:
            hint = f"it inherits that of {definer.document.name}:{definer.name}; name that class"
        return EditFailed("bad_target", f"{name} has no __init__ of its own", hint)


def _name_of(definition: Class | Function) -> Occurrence:
    name = definition.node.child_by_field_name("name")
    assert name
    return occurrence_at(definition.document, name)
