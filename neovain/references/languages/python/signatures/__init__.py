"""Python's parameter lists and calls."""

import re
from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.definitions import (
    Class,
    Function,
    decorator_names,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    identifiers,
    is_plain,
    kind_of,
    object_of,
    occurrence_at,
    parts_of,
)
from neovain.references.languages.python.imports import import_at
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import BUILTINS, variable_of
from neovain.references.languages.python.signatures.callers import (
    hidden_callers,
    is_inspected,
    whole_of,
)
from neovain.references.languages.python.signatures.constructors import METHODS, Constructor
from neovain.references.languages.python.signatures.imports import import_for
from neovain.references.languages.python.signatures.lists import (
    argument_of,
    call_at,
    parameters_in,
    signature_of,
)
from neovain.references.languages.python.strings import arguments_of, call_of, call_with, callee_of
from neovain.references.languages.python.uses import survey
from neovain.references.languages.python.uses.ducks import names_a_class
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.printed import leave_printed
from neovain.references.languages.python.uses.signatures import fits
from neovain.references.occurrences import Location, Occurrence
from neovain.references.signatures.family import Argument, Obstacle, Parameter, Part, Signature
from neovain.references.signatures.reader import AS_VALUE, SignatureReader, merge, not_a_function
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.syntax.points import TextEdit

_METACLASSES = (Outside("builtins.type"), Outside("abc.ABCMeta"))
_MOCK_ASSERTION = r"\.assert_(?:(?:called|awaited)(?:_once)?_with|any_call|any_await)\("
_PARTIAL = Outside("functools.partial")
# These call the function at a position of theirs, with all the arguments after it.
_CALLERS = {"raises": 1, "warns": 1, "assertRaises": 1, "assertRaisesRegex": 2}


class PythonSignatures(SignatureReader):
    has_keywords = True
    effects = frozenset(("call", "await", "yield", "named_expression"))

    def widened(self, uses: Uses) -> Uses:
        assert isinstance(uses, Found)
        self._search, uses = uses.search, leave_printed(uses)
        self._search.keeps_name = True
        kinds = ("function_definition", "class_definition")
        starts = (
            [uses.start, *uses.definitions] if uses.start in uses.definitions else uses.definitions
        )
        own = [
            (e.document, p) for e in starts if e.node and (p := e.node.parent) and p.type in kinds
        ]
        if not own:
            raise not_a_function(uses)
        self._own, self._constructor = Function(*own[0]), None
        is_class = own[0][1].type == "class_definition"
        owner = Class(*own[0]) if is_class else self._own.owner
        if owner and (is_class or self._own.name in METHODS):
            self._constructor = Constructor(self._search, owner, "" if is_class else self._own.name)
            self._own = self._constructor.functions[0]
            uses = self._constructor.uses(self._uses)
        elif "fixture" in decorator_names(self._own.node):  # pytest makes the calls, by names
            uses = Uses(uses.start)
        if self._own.is_property:
            raise EditFailed("bad_target", f"{uses.name} is a property, and gets no arguments")
        uses.start = signature_of(self._own).name
        self._add_aliases(uses)
        return uses

    def parts_at(self, occurrence: Occurrence) -> Iterator[Part]:
        node, document = occurrence.node, occurrence.document
        if self._constructor and occurrence in self._constructor.obstacles:
            yield self._constructor.obstacles[occurrence]
        elif node and node.parent and node.parent.type == "function_definition":
            function = Function(document, node.parent)
            yield (signature := signature_of(function))
            yield from hidden_callers(self._search, function, signature.name)
        elif occurrence.role == "name" and (call := self._call(occurrence)):
            yield call
        elif not is_inspected(occurrence, is_class=bool(self._constructor)):
            yield Obstacle(occurrence, AS_VALUE, allows_optional=True)

    def parameter(self, text: str) -> Parameter | None:
        """After `*, ` it can only be passed by keyword."""
        node = self.parsed("def f(): ...", text, "py")
        found = parameters_in(node.parent) if node and node.parent else []
        is_one = len(found) == 1 and parts_of(node)[-1] == found[0].node
        return found[0] if is_one else None

    def argument(self, text: str) -> Argument | None:
        node = self.parsed("f()", text, "py")
        found = parts_of(node) if node and node.type == "argument_list" else []
        return argument_of(found[0]) if len(found) == 1 else None

    def spread(self, rest: Parameter) -> str:
        return ("*" if rest.by_position else "**") + rest.name

    def removing(self, signature: Signature, parameter: Parameter) -> list[TextEdit]:
        """A `*` or `/` cannot stand without parameters on its side."""
        document, node = signature.name.document, parameter.node
        kept = [each for each in signature.parameters if each != parameter]
        needs_star = any(not (each.by_position or each.is_rest) for each in kept)
        if parameter.is_rest and parameter.by_position and needs_star:
            return [(document.point(node.start_point), document.point(node.end_point), "*")]
        others = [each for each in signature.items.nodes if each != node]
        slash = [each for each in others[:1] if text_of(each) == "/"]
        star = [each for each in others if text_of(each) == "*" and not needs_star]
        return signature.items.removing([node, *slash, *star])

    def variables(self, document: Document, name: str) -> list[Occurrence]:
        return [each for node, each in identifiers(document, name).items() if is_plain(node)]

    def declared_at(self, found: list[Occurrence]) -> list[list[Location]]:
        answers = []
        for document, _, _, name, _, node in found:
            assert node
            places = [each.location for each in variable_of(document, node).bindings]
            is_given = name in BUILTINS or self._search.origins.starred(document, name)
            answers.append(places or ([Location("", 0, 0)] if is_given else []))
        return answers

    def import_for(self, home: Document, document: Document, name: str) -> str | None:
        return import_for(self._search.origins, home, document, name)

    def _uses(self, start: Occurrence) -> Uses:
        return leave_printed(survey.uses(self._search, start))

    def _add_aliases(self, uses: Uses) -> None:
        for each in uses.sure:  # which grows
            item = each.node and each.role == "name" and import_at(each.document, each.node)
            alias = item and item.node.child_by_field_name("alias")
            if alias and text_of(alias) != each.word:
                merge(uses, self._uses(occurrence_at(each.document, alias)))

    def _call(self, name: Occurrence) -> Part | None:
        callee = whole_of(name, is_class=bool(self._constructor))
        if callee and re.match(_MOCK_ASSERTION, name.after):  # it spells the call that it expects
            callee = callee.parent
        call, skipped, is_partial = callee and callee.parent, 0, False
        if callee and (outer := call_with(callee)):
            function, arguments = callee_of(outer), arguments_of(outer)
            is_partial = self._search.exact.of(name.document, function) == [_PARTIAL]
            at = 0 if is_partial else _CALLERS.get(last_word(function), len(arguments))
            call, skipped = outer if arguments[at : at + 1] == [callee] else None, at + 1
        elif callee_of(call) != callee:
            call = None
        if not (call and call.type == "call"):
            return None
        if (receivers := self._receivers(name)) is None:
            return Obstacle(name, "it may or may not pass the object too", allows_optional=True)
        return call_at(name, call, skipped + receivers, is_partial=is_partial)

    def _receivers(self, name: Occurrence) -> int | None:
        """How many arguments of a call are for `self`: one in `A.method(x)`."""
        own, node = self._own, name.node
        if self._constructor and name.word != own.name:
            return 0
        if own.name == "__new__":
            return 1
        if not (node and own.owner) or {"staticmethod", "classmethod"} & {
            *decorator_names(own.node)
        }:
            return 0
        if kind_of(node) != "attribute":
            return 1
        values = self._search.values.of(name.document, object_of(node))
        are_classes = {self._is_unbound_in(each) for each in values if each}
        call = call_of(node)
        is_one_over = call and not fits(call, own) and fits(call, own, is_bound=False)
        if not are_classes and (is_one_over or names_a_class(object_of(node))):
            return None
        return None if len(are_classes) > 1 else sum(are_classes)

    def _is_unbound_in(self, value: object) -> bool:
        """A method of a metaclass is bound to its classes."""
        if not isinstance(value, Class):
            return False
        return self._is_metaclass(value) == self._is_metaclass(self._own.owner)

    def _is_metaclass(self, of: Class | None) -> bool:
        if not of:
            return False
        values = self._search.values
        listed = parts_of(of.node.child_by_field_name("superclasses"))
        bases = [
            v for e in listed if e.type != "keyword_argument" for v in values.of(of.document, e)
        ]
        above = [
            each for each in bases if isinstance(each, Class) and of not in values.ancestors(each)
        ]
        return any(each in _METACLASSES for each in bases) or any(map(self._is_metaclass, above))
