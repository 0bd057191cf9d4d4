"""Play through how Python loads modules that import each other, and find what would fail."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from neovain.references.languages.python.identifiers import occurrence_at
from neovain.references.languages.python.imports import Import, imports, star_imports
from neovain.references.languages.python.modules import Module, Modules, module_of
from neovain.references.languages.python.moves.reads import path_from, reads_of
from neovain.references.languages.python.moves.repair import with_text
from neovain.references.languages.python.moves.timing import (
    function_around,
    is_evaluated,
    is_for_scripts,
    is_for_types,
    load_places,
)
from neovain.references.languages.python.moves.unused import is_exported
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document, per_text
from neovain.system.deadline import checkpoint
from neovain.text.lines import indent_of


class Step(NamedTuple):
    """An import that runs as a module loads."""

    row: int
    """Of the import, or of a call that leads to it."""
    item: Import
    source: Module
    submodule: Module | None


class Fault(NamedTuple):
    """A name is asked of a module that has not got so far."""

    entry: Module
    """The module that was imported first."""
    module: Module
    name: str
    steps: list[Step]
    """From that module round to the one that asks."""


class LoadOrder:
    def __init__(self, modules: Modules, document_at: Callable[[str], Document | None]) -> None:
        self._modules, self._document_at = modules, document_at
        self._steps: dict[Module, list[Step]] = {}
        self._called: dict[Module, list[Step]] = defaultdict(list)
        self._involved: set[Module] = set()
        self._loading: dict[Module, Step | None] = {}
        """Each module that has begun, outermost first, with the import at which it waits."""
        self._loaded: set[Module] = set()
        self._bound_at: dict[tuple[Module, str], int] = {}
        self._parents: dict[Module, list[Module]] = {}

    def faults(self, changed: set[Module], starts: set[Module], lazy: list[Import]) -> list[Fault]:
        """Those of the cycles that lead from `starts` to a changed module, wherever entered.

        `lazy` are imports inside functions, which count where such a function may be called.
        """
        late = [*_steps_of(lazy, self._modules)]
        self._involved = self._between(starts, changed, late)
        documents = [*filter(None, map(self.document, self._involved))]
        for step in late:
            use = occurrence_at(step.item.document, step.item.node)
            for place in load_places([use], documents):
                if place.node and not is_for_scripts(place.node):
                    self._called[module_of(place.document.path)].append(
                        step._replace(row=place.row)
                    )
        found: list[Fault] = []
        covered: set[Module] = set()
        for entry in sorted(self._involved):
            if entry not in covered:
                self._loading, self._loaded = {}, set()
                found += [fault._replace(entry=entry) for fault in self._load(entry)]
                covered |= {each for each in self._loaded if entry in self._packages_of(each)}
        return found

    def reached(self, starts: Iterable[Module]) -> set[Module]:
        """What some modules import, at any remove, by naming it."""
        return _closure(starts, lambda each: [s.submodule or s.source for s in self.steps(each)])

    def document(self, module: Module) -> Document | None:
        paths = [path for path in self._modules.files(module) if not path.endswith(".pyi")]
        return self._document_at(paths[0]) if paths else None

    def steps(self, module: Module) -> list[Step]:
        if module not in self._steps:
            checkpoint()
            document = self.document(module)
            self._steps[module] = _steps_at_load(document, self._modules) if document else []
        return self._steps[module]

    def _between(self, starts: set[Module], ends: set[Module], late: list[Step]) -> set[Module]:
        importers = defaultdict(list)

        def loaded_by(module: Module) -> list[Module]:
            own = [each for each in late if module_of(each.item.document.path) == module]
            found = [each.submodule or each.source for each in (*self.steps(module), *own)]
            found += self._packages_of(module)
            for each in found:
                importers[each].append(module)
            return found

        return _closure(_closure(starts, loaded_by) & ends, lambda each: importers[each])

    def _packages_of(self, module: Module) -> list[Module]:
        """Outermost first."""
        if module not in self._parents:
            folder, root = os.path.dirname(module.path), self._modules.project.root
            above = self._packages_of(Module(folder)) if len(folder) > len(root) else []
            own = [Module(folder)] if self._modules.is_package(folder) else []
            self._parents[module] = [*above, *own]
        return self._parents[module]

    def _load(self, module: Module) -> list[Fault]:
        found = []
        for each in (*self._packages_of(module), module):
            if each in self._involved and each not in self._loaded and each not in self._loading:
                found += self._run(each)
        return found

    def _run(self, module: Module) -> list[Fault]:
        checkpoint()
        found, steps = [], self.steps(module)
        if module in self._called:
            steps = sorted([*steps, *self._called[module]], key=lambda each: each.row)
        self._loading[module] = None
        for step in steps:
            self._loading[module] = step
            found += self._load(step.source)
            if step.submodule:
                found += self._load(step.submodule)
            elif step.item.name and self._lacks(step.source, step.item.name):
                found.append(self._fault(step.source, step.item.name))
        for step in self.steps(module):
            if step.submodule or not step.item.name:
                self._loading[module] = step
                found += self._attribute_faults(module, step)
        del self._loading[module]
        self._loaded.add(module)
        return found

    def _lacks(self, module: Module, name: str) -> bool:
        """Whether a module is under way, and binds a name only further down."""
        step = self._loading.get(module)
        document = self.document(module) if step else None
        if not (step and document):
            return False
        if name == "*":
            return True
        if (module, name) not in self._bound_at:
            self._bound_at[module, name] = min(
                self._rows_binding(document, name, {module}), default=-1
            )
        return self._bound_at[module, name] >= step.row

    def _rows_binding(self, document: Document, name: str, seen: set[Module]) -> list[int]:
        bindings = global_variable(document, name).bindings if document.holds(name) else []
        rows = [each.row for each in bindings if each.node and not is_for_types(each.node)]
        for star in _steps_of(star_imports(document), self._modules):
            other = None if star.source in seen else self.document(star.source)
            if other and self._rows_binding(other, name, seen | {star.source}):
                rows += [star.row] if is_exported(other, name) else []
        return rows

    def _attribute_faults(self, importer: Module, step: Step) -> Iterator[Fault]:
        """A package has no attribute for a submodule until that has loaded."""
        item, bound = step.item, step.submodule or step.source
        for _ in range(0 if item.name or item.alias else item.module.count(".")):
            bound = Module(os.path.dirname(bound.path))
        waiting = [each for each in self._loading if each != importer]
        if not any(bound == each or bound in self._packages_of(each) for each in waiting):
            return
        document = self.document(importer)
        for use in reads_of(document, item.bound) if document else ():
            module = bound
            for name in (each.word for each in path_from(use)[1:]):
                submodule = self._modules.submodule(module, name)
                is_missing = submodule in waiting if submodule else self._lacks(module, name)
                if is_missing and module != importer and _runs_at_load(use.document, use):
                    yield self._fault(submodule or module, name)
                if is_missing or not submodule:
                    break
                module = submodule

    def _fault(self, module: Module, name: str) -> Fault:
        start = [*self._loading].index(module)
        return Fault(module, module, name, [*filter(None, self._loading.values())][start:])


def _closure(starts: Iterable[Module], following: Callable[[Module], list[Module]]) -> set[Module]:
    found = set(starts)
    pending = [*found]
    while pending:
        new = set(following(pending.pop())) - found
        found |= new
        pending += new
    return found


@per_text
def _runs_at_load(document: Document, use: Occurrence) -> bool:
    places = load_places([use], [document]) if is_evaluated(use) else []
    return any(each.node and not is_for_scripts(each.node) for each in places)


def _steps_of(items: Iterable[Import], modules: Modules) -> Iterator[Step]:
    for item in items:
        if source := modules.find(item.document.path, item.module, item.level):
            submodule = modules.submodule(source, item.name) if item.name else None
            yield Step(item.statement.start_point[0], item, source, submodule)


@per_text
def _steps_at_load(document: Document, modules: Modules) -> list[Step]:
    items = imports(document if document.is_read else _head(document))
    run = (e for e in items if e.statement.parent == e.document.root or _is_run(e))
    return [*_steps_of(run, modules)]


def _is_run(item: Import) -> bool:
    node = item.statement
    return not (function_around(node) or is_for_types(node) or is_for_scripts(node))


def _head(document: Document) -> Document:
    """As much of a file as holds its imports, less those in functions. That is quick to parse."""
    lines = document.lines
    rows = [
        r
        for r in document.rows_with("import")
        if re.match(r"\s*(from|import) |.*[:;] *(from|import) ", lines[r])
    ]
    last = next((row for row in reversed(rows) if not _is_in_function(lines, row)), None)
    if last is None:
        return with_text(document, [])
    starts = (
        r
        for r in range(last + 1, len(lines))
        if re.match(r"(?!else|elif|except|finally)[\w@]", lines[r])
    )
    head = with_text(document, lines[: next(starts, len(lines))])
    return document if head.root.has_error else head


def _is_in_function(lines: list[str], row: int) -> bool:
    depth = len(indent_of(lines[row]))
    while depth and row:
        row -= 1
        text = lines[row].lstrip()
        if text and text[0] not in "#)" and len(lines[row]) - len(text) < depth:
            if text.startswith(("def ", "async def ")):
                return True
            depth = len(lines[row]) - len(text)
    return False
