"""The uses of a pytest fixture, and of a parameter that pytest fills."""

import re
from collections import defaultdict

from neovain.references.languages.python.definitions import Function, decorator_names, is_parameter
from neovain.references.languages.python.identifiers import is_within, parameter_list_of
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.strings import call_with, string_of
from neovain.references.languages.python.uses.fixtures import (
    fixture_named_by,
    is_fixture,
    is_injected,
    is_request,
    parametrized_by,
    parametrizing,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.variables import add_occurrences, add_variables
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import Node, text_of

_Thing = Variable | Occurrence
"""A parameter; the name of a fixture; or a string that asks for one or parametrizes a test."""


def add_injected(found: Found, variable: Variable) -> bool:
    """Tell whether pytest goes by its name."""
    names = [each for each in variable.bindings if fixture_named_by(each)]
    if not (names or (is_parameter(variable) and is_injected(variable))):
        return False
    links = _links(found.search, found.name)
    family: list[_Thing] = [*names] or [variable]
    for each in family:
        family += [other for other in dict.fromkeys(links[each]) if other not in family]
    if family == [variable]:
        function = Function(variable.document, variable.scope or variable.document.root)
        is_passed = set(decorator_names(function.node)) - {
            "fixture",
            "parametrize",
            "skipif",
            "xfail",
            "asyncio",
        }
        if is_passed or not re.search(
            r"\btest_\w*\.py$|_test\.py$|conftest", variable.document.name
        ):
            return False
        found.sure = [*variable.occurrences]  # it is one of pytest's own, or a plugin's
        return True
    for each in family:
        if isinstance(each, Variable):
            add_occurrences(found, each)
        elif each.role == "name" and each.node:
            add_variables(found, [variable_of(each.document, each.node)])
        else:
            found.sure.append(each)
    found.joined.clear()
    return True


def _links(search: Search, name: str) -> dict[_Thing, list[_Thing]]:
    spellings = search.names(name) + search.texts(name)
    fixtures = {fixture: each for each in spellings if (fixture := fixture_named_by(each))}
    declared = [e for e in search.names(name) if e.node and parameter_list_of(e.node)]
    parameters = [
        v for e in declared if e.node and is_injected(v := variable_of(e.document, e.node))
    ]
    is_requested = any(v.scope and is_fixture(Function(v.document, v.scope)) for v in parameters)
    pairs: list[tuple[_Thing, _Thing]] = []

    def ask(thing: _Thing, node: Node) -> None:
        visible = search.fixtures.visible(thing.document, node, name)
        below = [
            each for each in fixtures if _may_override(search, each, Function(thing.document, node))
        ]
        pairs.extend((thing, fixtures[each]) for each in visible + below if each in fixtures)

    for parameter in parameters:
        strings = parametrizing(parameter)
        pairs += [(parameter, each) for each in strings]
        if parameter.scope and (not strings or is_requested or any(map(_is_indirect, strings))):
            ask(parameter, parameter.scope)
    for fixture, each in fixtures.items():
        if is_requested:
            ask(each, fixture.node)
    for each in search.texts(name):
        if each.node and (
            is_request(each) or (parametrized_by(each) and (is_requested or _is_indirect(each)))
        ):
            ask(each, each.node)
    links = defaultdict(list)
    for one, other in pairs:
        links[one].append(other)
        links[other].append(one)
    return links


def _is_indirect(occurrence: Occurrence) -> bool:
    node = string_of(occurrence)
    while node and not call_with(node):
        node = node.parent
    return "indirect" in text_of(node and call_with(node))


def _may_override(search: Search, fixture: Function, asker: Function) -> bool:
    """A shared fixture gets its arguments from each test's module, and a method from subclasses."""
    if asker.node.type != "function_definition":
        return False
    if asker.owner:
        return bool(fixture.owner and search.hierarchy.are_related(asker.owner, fixture.owner))
    if not is_fixture(asker):
        return False
    if fixture.document is asker.document:
        return not is_within(asker.node, fixture.node)
    return asker in search.fixtures.visible(fixture.document, fixture.node, asker.name)
