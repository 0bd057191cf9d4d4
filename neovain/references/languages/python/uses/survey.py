"""Find out what kind of thing an occurrence means, and gather its uses."""

from neovain.references.languages.python.definitions import class_of, is_parameter
from neovain.references.languages.python.identifiers import is_plain, kind_of, object_of
from neovain.references.languages.python.imports import import_at
from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.origins import Origin, Outside
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.uses.attributes import (
    Site,
    exact_meanings,
    inferred_meanings,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.injected import add_injected
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.variable_strings import add_variable_strings
from neovain.references.languages.python.uses.variables import add_variables, sources_of
from neovain.references.occurrences import Occurrence


def uses(search: Search, start: Occurrence) -> Found:
    found = Found(start, search)
    meanings = _meanings(search, start)
    variable = next((each for each in meanings if isinstance(each, Variable)), None)
    if variable:
        _add_variable(found, variable)
    elif not meanings and start.node and kind_of(start.node) == "attribute":
        from neovain.references.languages.python.uses.members import add_member

        add_member(found, None)
    if not found.definitions:
        _add_foreign(found)
    found.finish()
    return found


def _meanings(search: Search, start: Occurrence) -> list[Origin]:
    document, node = start.document, start.node
    if not node:
        return []
    if is_plain(node):
        return [variable_of(document, node)]
    if kind_of(node) == "attribute":
        site = Site(start, object_of(node))
        return exact_meanings(search, site) or inferred_meanings(search, [site])[site]
    if kind_of(node) == "keyword":
        from neovain.references.languages.python.uses.calls import Calls

        takers = Calls(search, start.word).of_keywords(set()).get(start, [])
        return [each.thing for each in takers if each.thing]
    item = import_at(document, node) if kind_of(node) == "imported" else None
    return sources_of(search, item) if item else []


def _add_variable(found: Found, variable: Variable) -> None:
    if add_injected(found, variable):
        return
    if variable.is_member:
        from neovain.references.languages.python.uses.members import add_member

        add_member(found, class_of(variable))
        return
    if is_parameter(variable):
        from neovain.references.languages.python.uses.parameters import add_parameter

        add_parameter(found, variable)
    else:
        add_variables(found, [variable])
    add_variable_strings(found)


def _add_foreign(found: Found) -> None:
    """A module, or a library's thing: its uses are the names that lead to the same place."""
    search, start = found.search, found.start
    ours = _origins(search, start)
    found.sure += [start, *(e for e in search.names(found.name) if ours & _origins(search, e))]
    found.module = next((each for each in ours if isinstance(each, Module)), None)
    found.definitions = [start] if found.module else []


def _origins(search: Search, occurrence: Occurrence) -> set[Origin]:
    document, node = occurrence.document, occurrence.node
    if not node or kind_of(node) == "keyword":
        return set()
    if kind_of(node) == "module" and node.parent and node.parent.parent:
        outer = node.parent.parent
        source = outer if outer.type == "relative_import" else node.parent
        path = (source.text or b"")[: node.end_byte - source.start_byte].decode(errors="replace")
        name = path.lstrip(".")
        return {search.modules.find(document.path, name, len(path) - len(name)) or Outside(path)}
    if item := import_at(document, node):
        return set(search.origins.of_import(item))
    return set(search.origins.of_expression(document, node))
