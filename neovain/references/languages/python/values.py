"""What an expression stands for, as far as the project's text says so.

ty does this better where there are annotations. But it infers no function's result and knows no
fixture, and for `self` or a dotted name it need not be started.
"""

import re
from collections.abc import Callable, Iterable

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    Instance,
    decorator_names,
    last_word,
    method_around,
    self_of,
)
from neovain.references.languages.python.identifiers import (
    binder_of,
    kind_of,
    object_of,
    parameter_list_of,
    parts_of,
    unwrapped,
)
from neovain.references.languages.python.imports import import_at, string_value
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.origins import Origin, Origins, Outside
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.system.deadline import checkpoint

Value = Class | Instance | Function | Module | Outside | None
"""None is a value that is not known. The name of an `Outside` has `()` where it was called."""

_LITERALS = frozenset(
    {"string", "concatenated_string", "integer", "float", "true", "false", "list", "tuple", "set"}
    | {"dictionary", "list_comprehension", "set_comprehension", "dictionary_comprehension"}
)
_RETURN_THEIR_FIRST = ("functools.partial", "copy.copy", "copy.deepcopy", "builtins.staticmethod")
_COMPARISONS = ("__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__")
_MOST_DEPTH = 25


class Values:
    """It looks through assignments and calls, whatever the order of the statements."""

    _follows = True

    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.suppliers: Callable[[Variable], list[Function]] = lambda parameter: []
        """The fixtures that give a parameter its value."""
        self.overriding: Callable[[Class, str], list[Class]] = lambda of, name: []
        """The classes beneath one that give an attribute another value."""
        self._known: dict[Node, list[Value]] = {}
        self._ancestors: dict[Class, list[Class]] = {}
        self._depth = 0

    def of(self, document: Document, node: Node | None) -> list[Value]:
        """All that it may be. `None` itself is left out, as it has no attributes."""
        if not node or self._depth > _MOST_DEPTH:
            return [None]
        if node not in self._known:
            checkpoint()
            self._known[node] = []  # which ends a cycle
            self._depth += 1
            self._known[node] = [*dict.fromkeys(self._evaluated(document, unwrapped(node)))]
            self._depth -= 1
        return self._known[node]

    def of_origins(self, found: Iterable[Origin]) -> list[Value]:
        values: list[Value] = []
        for each in found:
            values += self.of_bindings(each.bindings) if isinstance(each, Variable) else [each]
        return values or [None]

    def of_bindings(self, bindings: list[Occurrence]) -> list[Value]:
        own = [b for b in bindings if b.node and not import_at(b.document, b.node)]
        return [value for each in own for value in self._bound(each)]

    def attribute(self, owner: Value, name: str) -> list[Value]:
        if isinstance(owner, Outside):
            return [Outside(f"{owner.name}.{name}")]
        if isinstance(owner, Module):
            return self.of_origins(self.origins.of_member(owner, name))
        if isinstance(owner, Instance) and name == "__class__":
            return [owner.of]
        if not isinstance(owner, Class | Instance) or not (definer := self.definer(owner, name)):
            return [None]
        found: list[Value] = []
        for value in self.of_bindings(definer.definitions(name)):
            is_property = isinstance(value, Function) and value.is_property
            found += self.result(value) if is_property else [value]
        return found

    def definer(self, owner: Class | Instance, name: str) -> Class | None:
        """The class in which an attribute is found."""
        return next((each for each in self.searched(owner) if each.definitions(name)), None)

    def searched(self, owner: Class | Instance) -> list[Class]:
        if isinstance(owner, Class):
            return self.ancestors(owner)
        return self.ancestors(owner.of)[owner.is_super :]

    def result(self, callee: Value) -> list[Value]:
        if isinstance(callee, Class):
            return [Instance(callee)] if self._follows else [None]
        if isinstance(callee, Outside) and self._follows:
            return [Outside(f"{callee.name}()")]
        if not (isinstance(callee, Function) and self._follows):
            return [None]
        is_yielded = {"fixture", "contextmanager"}.intersection(decorator_names(callee.node))
        results = callee.results() + (callee.results("yield") if is_yielded else [])
        return [value for each in results for value in self.of(callee.document, each)] or [None]

    def bases(self, of: Class) -> list[Value]:
        """A metaclass counts, as the class gets attributes from it."""
        found: list[Value] = []
        pending = parts_of(of.node.child_by_field_name("superclasses"))
        for node in pending:
            if node.type == "keyword_argument":
                is_metaclass = text_of(node.child(0)) == "metaclass"
                pending += node.children_by_field_name("value") if is_metaclass else []
                continue
            found += self.of(of.document, node)
            for argument in parts_of(node.child_by_field_name("arguments")):  # `with_metaclass`
                found += [v for v in self.of(of.document, argument) if isinstance(v, Class)]
        return [each for each in found if each != of]

    def ancestors(self, of: Class) -> list[Class]:
        """Itself and the project's classes above it, in the order in which they are searched."""
        if of not in self._ancestors:
            self._ancestors[of] = [of]
            bases = [each for each in self.bases(of) if isinstance(each, Class)]
            above = [each for base in bases for each in self.ancestors(base) if each != of]
            self._ancestors[of] = [of, *reversed(dict.fromkeys(reversed(above)))]
        return self._ancestors[of]

    def _evaluated(self, document: Document, node: Node) -> list[Value]:
        parts = parts_of(node)
        match node.type:
            case "attribute" | "member_type" | "dotted_name":
                return self.of(document, parts[-1])
            case "identifier" if kind_of(node) == "attribute":
                owners = self.of(document, object_of(node))
                name = text_of(node)
                if text_of(object_of(node)) in ("self", "cls"):
                    classes = (each.of if isinstance(each, Instance) else each for each in owners)
                    owners = owners + [
                        h for c in classes if isinstance(c, Class) for h in self.overriding(c, name)
                    ]
                return [value for each in owners for value in self.attribute(each, name)]
            case "identifier":
                variable = variable_of(document, node)
                own = self_of(variable)
                return [own] if own else self.of_origins(self.origins.of(variable))
            case "call":
                return self._called(document, node)
            case "subscript" if text_of(node) == "sys.modules[__name__]":
                return [module_of(document.path)]
            case "subscript" | "generic_type":
                return [_subscripted(each) for each in self.of(document, parts[0])]
            case "conditional_expression" | "boolean_operator" if parts:
                return self.of(document, parts[0]) + self.of(document, parts[-1])
            case "await" | "assignment" | "named_expression" if parts:
                return self.of(document, parts[-1])
            case "lambda":
                return [Function(document, node)]
            case "none":
                return []
        return [Outside("builtins.Literal()") if node.type in _LITERALS else None]

    def _called(self, document: Document, call: Node) -> list[Value]:
        function = call.child_by_field_name("function")
        arguments = parts_of(call.child_by_field_name("arguments"))
        first = arguments[0] if arguments else None
        if last_word(function) == "super" and (method := method_around(document, call)):
            return [method.owner and Instance(method.owner, is_super=True)]
        if last_word(function) in ("import_module", "importorskip") and string_value(first):
            name = string_value(first) or ""
            if name[0] == ".":
                return [None]
            return [self.origins.modules.find(document.path, name) or Outside(name)]
        found: list[Value] = []
        for callee in self.of(document, function):
            name = callee.name if isinstance(callee, Outside) else ""
            if name == "builtins.type" and len(arguments) == 1:
                found += [
                    v.of if isinstance(v, Instance) else None for v in self.of(document, first)
                ]
            elif name in _RETURN_THEIR_FIRST and self._follows:
                found += self.of(document, first)
            else:
                found += self.result(callee)
        return found

    def _bound(self, binding: Occurrence) -> list[Value]:
        document, target = binding.document, binding.node
        if target and target.parent and kind_of(target) == "attribute":
            target = target.parent
        binder = target and binder_of(target)
        if not (target and binder):
            return [None]
        if binder.type == "class_definition":
            return [Class(document, binder)]
        if binder.type == "function_definition":
            return [Function(document, binder)]
        if not self._follows or target.parent != binder:
            return [None]
        if binder.type in ("assignment", "named_expression"):
            value = binder.child_by_field_name("right") or binder.child_by_field_name("value")
            return self.of(document, value) if value else [None]
        if binder.type == "as_pattern_target" and binder.parent:
            return self._entered(document, binder.parent)
        if parameter_list_of(target):
            method = method_around(document, target)
            if method and method.owner and method.name in _COMPARISONS and binding.word == "other":
                return [Instance(method.owner), None]
            fixtures = self.suppliers(variable_of(document, target))
            default = binder.child_by_field_name("value")
            found = [value for each in fixtures for value in self.result(each)]
            return found or [None, *(self.of(document, default) if default else [])]
        return [None]

    def _entered(self, document: Document, pattern: Node) -> list[Value]:
        """What `as` binds, after `with` or `except`."""
        found: list[Value] = []
        for value in self.of(document, pattern.named_children[0]):
            if isinstance(value, Instance) and self.definer(value, "__enter__"):
                found += [
                    v for each in self.attribute(value, "__enter__") for v in self.result(each)
                ]
            else:
                found += self.result(value) if isinstance(value, Class) else [value]
        return found


class ExactValues(Values):
    """Knows only `self` and the names of modules, classes and functions, and so is never wrong."""

    _follows = False

    def __init__(self, values: Values) -> None:
        super().__init__(values.origins)
        self._values = values

    def ancestors(self, of: Class) -> list[Class]:
        return self._values.ancestors(of)


def _subscripted(value: Value) -> Value:
    """`Base[T]` is still that class, while an item of a container is not known."""
    is_type = isinstance(value, Outside) and re.search(
        r"^(builtins|collections)\.\w+$|\.[A-Z]\w*$", value.name
    )
    return value if is_type or isinstance(value, Class) else None
