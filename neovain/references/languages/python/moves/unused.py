"""Drop imports that nothing needs any more."""

import re
import sys
from collections.abc import Collection, Iterable

from neovain.references.languages.python.imports import Import, exports, import_at, imports
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.moves.accesses import Accesses, is_init
from neovain.references.languages.python.moves.effects import has_effects
from neovain.references.languages.python.moves.fallbacks import names_of_fallback
from neovain.references.languages.python.moves.layout.editor import ImportEditor, with_gap
from neovain.references.languages.python.moves.reads import (
    is_binding,
    names_in,
    path_from,
    uses_of,
    uses_of_variable,
)
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import is_for_types, top_statement
from neovain.references.languages.python.scopes import Variable, global_variable, scope_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node

_IMPORTED_FOR_EFFECT = ("__future__", "readline", "rlcompleter", "site")


def drop_unused(repair: Repair, document: Document, released: Collection[str]) -> None:
    """`released` are the dotted names, with their beginnings, that some code no longer reads."""
    while released:
        items = [each for each in _imports_of(document, released) if _is_released(each, released)]
        unused = [each for each in items if not is_read(each)]
        if not unused:
            return
        editor, reexports = repair.editor(document), Reexports(repair, document)
        unused = [each for each in unused if not reexports.is_offered(each)]
        unused = [each for each in unused if not _is_for_effect(repair, each, unused)]
        released = _drop(editor, unused)
        editor.apply()


class Reexports:
    """Tells which of a module's names other files rely on."""

    def __init__(self, repair: Repair, document: Document) -> None:
        self._repair, self._document = repair, document
        self._accesses = Accesses(repair, module_of(document.path))

    def is_offered(self, item: Import) -> bool:
        """Whether an import is a re-export, declared or in fact."""
        document = self._document
        if scope_of(item.node) != document.root:
            return False
        rows = {item.statement.start_point[0], item.node.start_point[0]}
        kept = r"#.*(?:noqa(?!: *[A-Z])|F401|unused-import|reportUnusedImport|re-?export)"
        if any(re.search(kept, document.lines[row], re.I) for row in rows):
            return True
        if item.alias and item.alias == (item.name or item.module):
            return True
        listed = exports(document)
        is_standard = not item.level and item.module.partition(".")[0] in sys.stdlib_module_names
        is_public = is_init(document) and not (item.bound.startswith("_") or is_standard)
        if is_public and not is_for_types(item.node) and not (listed and listed.is_literal):
            return bool(item.name or self._repair.origins.source_of(item)) or self.is_needed(
                item.bound
            )
        return self.is_needed(item.bound)

    def is_needed(self, name: str) -> bool:
        return self._is_needed(self._document, self._accesses, name, set())

    def _is_needed(self, document: Document, accesses: Accesses, name: str, seen: set[str]) -> bool:
        listed = exports(document)
        if (listed and name in listed.names) or accesses.to(name):
            return True
        seen.add(document.path)
        if not is_exported(document, name):
            return False
        for other in {item.document for item in accesses.star_imports()}:
            if other.path in seen or global_variable(other, name).bindings:
                continue
            further = Accesses(self._repair, module_of(other.path))
            if uses_of(other, name) or self._is_needed(other, further, name, seen):
                return True
        return False


def is_exported(document: Document, name: str) -> bool:
    """Whether a star import would bring it."""
    listed = exports(document)
    if listed and (name in listed.names or listed.is_literal):
        return name in listed.names
    return not name.startswith("_")


def is_read(item: Import) -> bool:
    """Of several imports that bind one package, each serves the names below its own module."""
    variable = variable_bound_by(item)
    uses = uses_of_variable(variable)
    if names_of_fallback(item.document, top_statement(item.node)):
        uses = [each for each in uses if not is_binding(each)]
    rivals = [each.module for each in bindings_of(variable) if not each.name and not each.alias]
    if item.name or item.alias or len(set(rivals)) < 2:
        return bool(uses)
    paths = [".".join(each.word for each in path_from(use)) for use in uses]
    return any(item.module in serving(rivals, path) for path in paths)


def serving(modules: list[str], path: str) -> list[str]:
    """Those of some plain imports that a dotted name relies on."""
    exact = [each for each in modules if f"{path}.".startswith(f"{each}.")]
    deeper = [each for each in modules if each.startswith(f"{path}.")]
    return [max(exact, key=len), *deeper] if exact else deeper or modules


def variable_bound_by(item: Import) -> Variable:
    scope = scope_of(item.node)
    variable = Variable(item.document, scope, item.bound)
    return variable if variable.bindings else global_variable(item.document, item.bound)


def bindings_of(variable: Variable) -> list[Import]:
    """The imports that bind it."""
    found = (import_at(variable.document, each.node) for each in variable.bindings if each.node)
    return [*filter(None, found)]


def _imports_of(document: Document, released: Collection[str]) -> list[Import]:
    return [
        e for e in imports(document) if e.bound in released and scope_of(e.node) == document.root
    ]


def _is_released(item: Import, released: Collection[str]) -> bool:
    if item.name or item.alias or item.module in released:
        return True
    return len(global_variable(item.document, item.bound).bindings) == 1


def _is_for_effect(repair: Repair, item: Import, going: list[Import]) -> bool:
    """Whether the file would stop loading a module that changes others as it loads."""
    if item.module in _IMPORTED_FOR_EFFECT:
        return True
    if is_for_types(item.node):
        return False
    for module in _loaded_by(repair, item):
        documents = repair.modules.documents(module)[:1]
        if documents and has_effects(repair.origins, documents[0]):
            staying = [each for each in imports(item.document) if each not in going]
            staying += going[: going.index(item)]
            if not any(module in _loaded_by(repair, each) for each in staying):
                return True
    return False


def _loaded_by(repair: Repair, item: Import) -> list[Module]:
    module = repair.origins.source_of(item)
    submodule = repair.modules.submodule(module, item.name) if module and item.name else None
    return [*filter(None, [submodule or module])]


def _drop(editor: ImportEditor, items: Iterable[Import]) -> set[str]:
    """Give the names that were read by the conditions which go with them."""
    document, freed = editor.document, set()
    by_statement: dict[Node, list[Import]] = {}
    for item in items:
        by_statement.setdefault(top_statement(item.node), []).append(item)
    for statement, its in by_statement.items():
        names = names_of_fallback(document, statement)
        if names and names <= {item.bound for item in its}:
            first, stop = with_gap(
                document.lines, statement.start_point[0], statement.end_point[0] + 1
            )
            editor.changes.append(((first, 0), (stop, 0), ""))
            freed |= set(names_in(document, statement)) - names
        elif statement.type != "try_statement":
            for item in its:
                editor.remove(item)
            if any(is_for_types(item.node) for item in its):
                freed |= set(names_in(document, statement.child_by_field_name("condition")))
    return freed
