"""pytest gives a parameter its value by its name: from a fixture, or from `parametrize`."""

import os
import re
from collections.abc import Callable

from neovain.references.languages.python.definitions import (
    Function,
    decorator_names,
    decorators_of,
    last_word,
)
from neovain.references.languages.python.identifiers import enclosing, is_within, spelled
from neovain.references.languages.python.imports import string_value
from neovain.references.languages.python.scopes import Variable, global_variable, scope_of
from neovain.references.languages.python.strings import (
    COLLECTIONS,
    arguments_of,
    call_with,
    callee_of,
    string_of,
    whole_string,
)
from neovain.references.occurrences import Occurrence
from neovain.store.paths import is_under
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_REQUESTS = ("usefixtures", "getfixturevalue", "lazy_fixture", "lf")


class Fixtures:
    def __init__(self, holding: Callable[[str], list[Document]]) -> None:
        self._holding = holding
        self._named: dict[str, list[Function]] = {}

    def named(self, name: str) -> list[Function]:
        """Those that go by a name, which need not be that of their function."""
        if name not in self._named:
            documents = (each for each in self._holding(name) if each.holds("fixture"))
            found = (fixture_named_by(o) for each in documents for o in spelled(each, name))
            self._named[name] = [*filter(None, found)]
        return self._named[name]

    def supplying(self, parameter: Variable) -> list[Function]:
        """The fixture that a parameter asks for."""
        if not (parameter.scope and is_injected(parameter)) or parametrizing(parameter):
            return []
        return self.visible(parameter.document, parameter.scope, parameter.name)[:1]

    def visible(self, document: Document, node: Node, name: str) -> list[Function]:
        """The nearest first. Those in other files may be a plugin's, or come by inheritance."""
        others = [each for each in self.named(name) if each.node != node]
        own = [f for f in others if f.document is document and is_within(node, scope_of(f.node))]
        own.sort(key=lambda each: -scope_of(each.node).start_byte)
        shared = [each for each in others if _is_conftest_of(each.document, document)]
        shared.sort(key=lambda each: -len(each.document.path))
        far = [each for each in others if _may_reach(each, document)]
        return [*dict.fromkeys(own + shared)] or far


def is_fixture(function: Function) -> bool:
    return any(name.endswith("fixture") for name in decorator_names(function.node))


def fixture_named_by(occurrence: Occurrence) -> Function | None:
    """For the name of its function, or for the string in `fixture(name=...)`."""
    string = whole_string(occurrence)
    outer = enclosing(occurrence.node, "decorated_definition")
    node = outer and outer.child_by_field_name("definition")
    if not (node and is_fixture(function := Function(occurrence.document, node))):
        return None
    arguments = [each for decorator in decorators_of(node) for each in arguments_of(decorator)]
    names = [
        a.child_by_field_name("value")
        for a in arguments
        if text_of(a.child_by_field_name("name")) == "name"
    ]
    is_its_name = string in names if names else occurrence.node == node.child_by_field_name("name")
    return function if is_its_name else None


def is_injected(parameter: Variable) -> bool:
    """Whether pytest passes it."""
    if not parameter.scope:
        return False
    function = Function(parameter.document, parameter.scope)
    is_test = (
        function.name.startswith("test") and scope_of(function.node).type != "function_definition"
    )
    if not (is_test or is_fixture(function)) or parameter.name in ("self", "cls"):
        return False
    own = (each for each in function.parameters if each.name == parameter.name)
    return any(each.by_keyword and not each.has_default for each in own)


def is_request(occurrence: Occurrence) -> bool:
    """Whether a string asks for a fixture."""
    string = whole_string(occurrence)
    return bool(string and last_word(callee_of(call_with(string))) in _REQUESTS)


def parametrizing(parameter: Variable) -> list[Occurrence]:
    """The strings that name it in `parametrize`, on its function, its class or its module."""
    if not (parameter.scope and parameter.document.holds("parametrize")):
        return []
    found = spelled(parameter.document, parameter.name)
    return [each for each in found if is_within(parameter.scope, parametrized_by(each))]


def parametrized_by(occurrence: Occurrence) -> Node | None:
    """The function, class or module whose parameter a string names in `parametrize`."""
    node = string_of(occurrence)
    if not node or not re.fullmatch(r"[\w\s,]+", string_value(node) or ""):
        return None
    while node.parent and node.parent.type in (*COLLECTIONS, "concatenated_string"):
        node = node.parent
    call = call_with(node)
    if not call or last_word(callee_of(call)) != "parametrize":
        return None
    keyword = text_of(node.parent.child_by_field_name("name")) if node.parent else ""
    if arguments_of(call)[0] != node and keyword not in ("argnames", "indirect"):
        return None
    if call.parent and call.parent.type == "decorator":
        return call.parent.parent
    scope = scope_of(call)  # `pytestmark`, a mark in a variable, or `pytest_generate_tests`
    return scope if scope.type == "class_definition" else occurrence.document.root


def _is_conftest_of(conftest: Document, document: Document) -> bool:
    folder, name = os.path.split(conftest.path)
    return name == "conftest.py" and is_under(document.path, folder)


def _may_reach(fixture: Function, document: Document) -> bool:
    """One in a test module or in another folder's conftest reaches only those that import it."""
    name = os.path.basename(fixture.document.path)
    is_private = name.startswith("test_") or name == "conftest.py"
    is_imported = bool(global_variable(document, fixture.name).bindings) or document.holds(
        "import *"
    )
    return (
        not is_private
        or is_imported
        or bool(fixture.owner)
        or os.path.basename(document.path) == "conftest.py"
    )
