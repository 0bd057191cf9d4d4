"""Which parameter or field takes a keyword argument, through constructors and `**kwargs`."""

import re
from typing import NamedTuple

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    Instance,
    decorators_of,
    functions_of,
    last_identifier,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    is_plain,
    kind_of,
    object_of,
    occurrence_at,
)
from neovain.references.languages.python.imports import string_value
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.strings import arguments_of, call_with, callee_of
from neovain.references.languages.python.uses.attributes import definition_at, things_at
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.values import Value
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

STORED = Outside("**")
"""The keyword ends as the key of a dictionary, which may yet be passed on."""
_OUTSIDE = Outside("")
_COPIERS = ("replace", "_replace", "evolve", "__replace__")


class Taker(NamedTuple):
    thing: Variable | Outside | None
    """None if the callee is not known."""
    is_sure: bool = True
    """If not, the callee was found by its name alone."""


class Calls:
    """For keyword arguments of one name."""

    def __init__(self, search: Search, name: str) -> None:
        self._search, self._name = search, name
        self._answers: dict[Node, list[Value]] = {}
        """What ty says of some callees."""
        self._vague: dict[Node, Document] = {}
        """The callees that it has yet to be asked about."""
        self._active: set[Function] = set()

    def of_keywords(self, wanted: set[Variable]) -> dict[Occurrence, list[Taker]]:
        """ty is asked only about calls that may lead to what is wanted."""
        search, found, vague = self._search, {}, {}
        for each in search.names(self._name):
            if each.node and kind_of(each.node) == "keyword":
                self._vague = {}
                found[each] = self._of_keyword(each.document, each.node)
                if any(not t.thing or (t.thing in wanted and not t.is_sure) for t in found[each]):
                    vague[each] = self._vague
        if not vague:
            return found
        self._ask({node: document for nodes in vague.values() for node, document in nodes.items()})
        for each, places in zip(vague, search.server.definitions([*vague]), strict=True):
            things = things_at(search, places, self._name)
            takers = [Taker(thing) for thing in things if isinstance(thing, Variable | Outside)]
            found[each] = takers or self._of_keyword(each.document, each.node)
        return found

    def of_call(self, document: Document, call: Node | None) -> list[Taker]:
        callee = callee_of(call)
        found = self.of_callee(document, callee)
        if any(isinstance(each.thing, Variable) and each.is_sure for each in found):
            return found
        # `partial(f, name=1)` and the like call one of their arguments.
        word, arguments = last_word(callee), arguments_of(call)
        if word in _COPIERS and callee and arguments:
            copied = (
                arguments[0]
                if not arguments[0].type.endswith(("keyword_argument", "splat"))
                else callee.child_by_field_name("object")
            )
            values = self._search.values.of(document, copied)
            fields = [Taker(v.of.member(self._name)) for v in values if isinstance(v, Instance)]
            return fields or [*found, Taker(None)]
        if callee and callee.type == "call":  # such as `curry(f)(name=1)`
            arguments = arguments_of(callee)
        is_partial = word in ("partial", "partialmethod")
        for argument in filter(last_identifier, arguments[:1] if is_partial else arguments):
            takers = self.of_callee(document, argument, is_called=False)
            passed = [t if is_partial else t._replace(is_sure=False) for t in takers]
            found += [each for each in passed if is_partial or isinstance(each.thing, Variable)]
            if any(isinstance(each.thing, Variable) and each.is_sure for each in takers):
                found = [each for each in found if each.thing]
        return found

    def of_callee(
        self, document: Document, node: Node | None, *, is_called: bool = True
    ) -> list[Taker]:
        search, name = self._search, last_identifier(node)
        is_attribute = name and kind_of(name) == "attribute"
        if name and is_attribute and text_of(name) in ("__init__", "__new__"):
            owners = search.values.of(document, object_of(name))
            return [t for each in owners for t in self._of_initializer(each, text_of(name))]
        values = self._answers.get(name) if name else None
        values = values or search.values.of(document, node)
        if text_of(node) in ("cls", "type(self)", "self.__class__"):
            below = search.hierarchy.descendants
            values = values + [d for each in values if isinstance(each, Class) for d in below(each)]
        values = [each for each in values if is_called or not isinstance(each, Instance)]
        found = [taker for value in values if value for taker in self._of_value(value)]
        if values and all(values):
            return found
        if name and name not in self._answers:
            self._vague[name] = document
        named = search.functions_named(text_of(name)) if is_attribute else []
        found += [t._replace(is_sure=False) for each in named for t in self._of_function(each)]
        word = text_of(name)
        if is_attribute:
            is_held = search.matches(word, rf"(\.|^    ){word} *(:.*)?= |^    {word}: ")
        else:
            is_held = not name or bool(search.origins.of(variable_of(document, name)))
        return [*found, Taker(None if is_held else _OUTSIDE)]

    def _of_keyword(self, document: Document, keyword: Node | None) -> list[Taker]:
        call = keyword and call_with(keyword)
        header = None if call else enclosing(keyword, "class_definition")
        if not header:
            return self.of_call(document, call)
        above = self._search.values.ancestors(Class(document, header))[1:]
        hooks = [f for each in above for f in each.functions("__init_subclass__")]
        makers = [
            f
            for e in filter(self._is_metaclass, above)
            for f in e.functions("__new__") + e.functions("__init__")
        ]
        return [taker for each in hooks + makers for taker in self._of_function(each)]

    def _of_value(self, value: Value) -> list[Taker]:
        values = self._search.values
        if isinstance(value, Function):
            found = self._of_function(value)
            if (owner := value.owner) and not value.keyword(self._name):  # an override may name it
                related = self._search.hierarchy.are_related
                others = self._search.functions_named(value.name) if value.other_keywords() else []
                named = [
                    f
                    for f in others
                    if f.keyword(self._name) and f.owner and related(owner, f.owner)
                ]
                found += [Taker(each.keyword(self._name)) for each in named]
            return found
        if isinstance(value, Class):
            classes = values.ancestors(value)
            found = self._of_constructor(classes, "__init__")
            new = next(
                (
                    f
                    for each in classes
                    if not self._is_metaclass(each)
                    for f in each.functions("__new__")
                ),
                None,
            )
            if new and not any(each.functions("__init__") or _makes_init(each) for each in classes):
                found = [] if new.keyword(self._name) else found
            is_taken = any(isinstance(each.thing, Variable) for each in found)
            is_relevant = new and (new.keyword(self._name) or not is_taken)
            return found + (self._of_constructor(classes, "__new__") if is_relevant else [])
        if isinstance(value, Instance):
            methods = values.attribute(value, "__call__")
            return [
                t for each in methods if isinstance(each, Function) for t in self._of_value(each)
            ]
        is_result = isinstance(value, Outside) and value.name.endswith("()")
        return [Taker(None if is_result else _OUTSIDE)]

    def _of_initializer(self, owner: Value, method: str) -> list[Taker]:
        if not isinstance(owner, Class | Instance):
            return [Taker(owner if isinstance(owner, Outside) else None)]
        classes = self._search.values.searched(owner)
        if isinstance(owner, Class) or not owner.is_super:
            return self._of_constructor(classes, method)
        found = self._of_constructor(classes, method)
        if not any(each.functions(method) for each in classes):
            # The next class may be one that it is mixed with, or a library's model.
            ancestors = self._search.values.ancestors
            for heir in self._search.hierarchy.descendants(owner.of, only_mixed=True):
                after = ancestors(heir)[ancestors(heir).index(owner.of) + 1 :]
                found += self._of_constructor(after, method)
            found += self._field(ancestors(owner.of))
        return found

    def _of_constructor(self, classes: list[Class], method: str) -> list[Taker]:
        classes = [each for each in classes if not self._is_metaclass(each)]
        for index, each in enumerate(classes):
            if functions := each.functions(method):
                return [taker for function in functions for taker in self._of_function(function)]
            if method == "__init__" and _makes_init(each) and self._field(classes[index:]):
                return self._field(classes[index:])
        return (self._field(classes) or [Taker(_OUTSIDE)]) if method == "__init__" else []

    def _field(self, classes: list[Class]) -> list[Taker]:
        members = (each.member(self._name) for each in classes if each.document.holds(self._name))
        return [Taker(each) for each in members if each.bindings and not functions_of(each)][:1]

    def _of_function(self, function: Function) -> list[Taker]:
        if parameter := function.keyword(self._name):
            return [Taker(parameter)]
        rest = function.other_keywords()
        if not rest or function in self._active:
            return []
        self._active.add(function)
        reads = [e.node for e in rest.occurrences if e.node and kind_of(e.node) == "reference"]
        is_popped = any(self._pops(each) for each in reads)
        found = (
            [Taker(_OUTSIDE)]
            if is_popped
            else [t for e in reads for t in self._passed(function, e)]
        )
        self._active.remove(function)
        return found

    def _pops(self, read: Node) -> bool:
        call = read.parent and read.parent.parent
        first = next(iter(arguments_of(call)), None)
        return last_word(callee_of(call)) == "pop" and string_value(first) == self._name

    def _passed(self, function: Function, read: Node) -> list[Taker]:
        """Where one read of `**kwargs` takes the keyword."""
        outer, call = read.parent, call_with(read)
        if (
            outer
            and outer.type == "dictionary_splat"
            and call
            and last_word(callee_of(call)) not in ("dict", "update")
        ):
            return self.of_call(function.document, call)
        is_listed = text_of(outer).endswith(".items") or text_of(read.prev_sibling) == "in"
        text = text_of(function.node)
        sets_attributes = "setattr(self" in text or "self.__dict__" in text or "vars(self)" in text
        if function.owner and sets_attributes:
            return [Taker(function.owner.member(self._name))]
        is_looked_into = outer and outer.type in ("attribute", "subscript") and not is_listed
        return [] if is_looked_into and not text_of(outer).endswith(".copy") else [Taker(STORED)]

    def _is_metaclass(self, of: Class) -> bool:
        values = self._search.values
        bases = (base for each in values.ancestors(of)[:1] for base in values.bases(each))
        return any(base in (Outside("builtins.type"), Outside("abc.ABCMeta")) for base in bases)

    def _ask(self, callees: dict[Node, Document]) -> None:
        asked = [occurrence_at(document, node) for node, document in callees.items()]
        answers = self._search.server.definitions(asked)
        for node, places in zip(callees, answers, strict=True):
            values: list[Value] = []
            for place in places:
                document = self._search.document_at(place.path)
                name = definition_at(self._search, place, text_of(node))
                if not document:
                    values.append(_OUTSIDE)
                elif name and is_plain(name):
                    values += self._search.values.of_origins([variable_of(document, name)])
                elif name:
                    values += self._search.values.of_bindings([occurrence_at(document, name)])
            self._answers[node] = values


def _makes_init(of: Class) -> bool:
    decorators = " ".join(map(text_of, decorators_of(of.node)))
    is_record = re.search(r"dataclass|define|frozen|mutable|attr\.s|attrs", decorators)
    return bool(is_record) and "init=False" not in decorators
