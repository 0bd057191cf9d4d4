"""Find where a file's code refers to modules that are about to move, and then repoint it."""

import os
from typing import NamedTuple

from neovain.references.languages.python.imports import Import, imports
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.moves.accesses import is_init
from neovain.references.languages.python.moves.dotted_strings import replaced
from neovain.references.languages.python.moves.files.paths import Renaming
from neovain.references.languages.python.moves.importers import is_free
from neovain.references.languages.python.moves.layout.editor import ImportEditor
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.reads import path_from, uses_of_variable
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import function_around
from neovain.references.languages.python.moves.unused import (
    Reexports,
    bindings_of,
    variable_bound_by,
)
from neovain.references.languages.python.scopes import Variable, global_variable
from neovain.references.occurrences import Occurrence
from neovain.store.paths import is_under
from neovain.syntax.document import Document


class ModulePath(NamedTuple):
    """Words such as `pkg.sub.mod`, as far as they name modules."""

    words: list[Occurrence]
    first: Module
    last: Module


class FileReferences:
    def __init__(self, old: Repair, renaming: Renaming, document: Document) -> None:
        self.document, self._renaming, self._old = document, renaming, old
        self._own = module_of(document.path)
        self._sources: dict[Import, Module] = {}
        """The module that each import takes a name from, where that has to be spelled anew."""
        self._modules: dict[Import, Module] = {}
        """The same for the imports of modules themselves."""
        self._paths: dict[Variable, list[ModulePath]] = {}
        self._fixed: set[Variable] = set()
        """Those that must keep their names."""
        is_moving = document.path in renaming.paths or document.path in renaming.stubs
        for item in imports(document):
            self._look_at(item, is_moving=is_moving)
        for module in renaming.modules if is_init(document) else ():
            variable = global_variable(document, os.path.basename(module.path))
            is_own = Module(os.path.dirname(module.path)) == self._own
            if (
                is_own
                and not variable.bindings
                and not old.origins.starred(document, variable.name)
            ):
                self._paths[variable] = self._paths_from(variable, module)

    def repoint(self, new: Repair, editor: ImportEditor) -> None:
        habits, moved = editor.habits, self._renaming.new
        specs = {
            item: spec_of(item)._replace(source=habits.source(moved(module), item))
            for item, module in self._sources.items()
        }
        specs |= {
            item: self._module_spec(editor, item, moved(m)) for item, m in self._modules.items()
        }
        for variable, paths in self._paths.items():
            items = bindings_of(variable)
            for path in paths:
                text = self._spelled(editor, path, [(e, specs.get(e, spec_of(e))) for e in items])
                if text != ".".join(each.word for each in path.words):
                    editor.changes.append(replaced(path.words, text))
        specs = {item: spec for item, spec in specs.items() if spec != spec_of(item)}
        editor.replace({item: [spec] for item, spec in specs.items()})
        new.written |= {
            (self.document, spec) for item, spec in specs.items() if not function_around(item.node)
        }

    def _look_at(self, item: Import, *, is_moving: bool) -> None:
        origins, moved = self._old.origins, self._renaming.modules
        source = self._old.source_of(item)
        if not source:
            return
        submodule = origins.modules.submodule(source, item.name) if item.name else None
        module = submodule if item.name else source
        if submodule and any(each != submodule for each in origins.of_import(item)):
            module = None
        is_stale = (bool(item.level) and is_moving) or self._renaming.new(source) != source
        if not module:
            if is_stale:
                self._sources[item] = source
            return
        bound = module
        for _ in range(0 if item.name or item.alias else item.module.count(".")):
            bound = Module(os.path.dirname(bound.path))
        if module in moved or is_stale:
            self._modules[item] = module
        variable = variable_bound_by(item)
        if variable not in self._paths and any(is_under(e.path, bound.path) for e in moved):
            self._paths[variable] = self._paths_from(variable, bound)
        if module in moved and self._must_keep_name(item, variable, module):
            self._fixed.add(variable)

    def _must_keep_name(self, item: Import, variable: Variable, module: Module) -> bool:
        if (
            os.path.basename(module.path) == os.path.basename(self._renaming.new(module).path)
            and item.name
        ):
            return False
        items = bindings_of(variable)
        is_package = all(not each.name and not each.alias for each in items)
        if len(items) < len(variable.bindings) or not (
            is_package or len({*map(spec_of, items)}) == 1
        ):
            return True
        if Module(os.path.dirname(module.path)) == self._own or not variable.is_global:
            return False
        binds_module = bool(item.name) or "." not in item.module
        return binds_module and Reexports(self._old, self.document).is_needed(item.bound)

    def _paths_from(self, variable: Variable, first: Module) -> list[ModulePath]:
        origins, found = self._old.origins, []
        for use in uses_of_variable(variable):
            words, last, count = path_from(use), first, 1
            for word in words[1:]:
                submodule = origins.modules.submodule(last, word.word)
                if not submodule or origins.of_member(last, word.word) != [submodule]:
                    break
                last, count = submodule, count + 1
            found.append(ModulePath(words[:count], first, last))
        return found

    def _module_spec(self, editor: ImportEditor, item: Import, module: Module) -> Spec:
        habits, old = editor.habits, spec_of(item)
        spec = habits.module_spec(module, item)
        if not item.name:
            spec = Spec(habits.absolute(module) or habits.source(module))
        if item.alias:
            is_redundant = item.alias == item.name and variable_bound_by(item) not in self._fixed
            return spec._replace(
                alias=spec.name if is_redundant and is_free(self.document, spec) else item.alias
            )
        if spec.bound == old.bound:
            return spec
        if variable_bound_by(item) not in self._fixed and is_free(self.document, spec):
            return spec
        if item.name or "." not in item.module:
            return spec.binding(old.bound)
        return spec._replace(alias=item.module.replace(".", "_"))

    def _spelled(
        self, editor: ImportEditor, path: ModulePath, items: list[tuple[Import, Spec]]
    ) -> str:
        """By way of one of the imports that bound its first word, or else of a new one."""
        moved, habits = self._renaming.new, editor.habits
        target, absolute = moved(path.last), habits.absolute(moved(path.last))
        for item, spec in items:
            if not (spec.name or spec.alias):
                if absolute and absolute.partition(".")[0] == spec.bound:
                    return absolute
                continue
            bound = moved(self._modules.get(item, path.first))
            if is_under(target.path, bound.path):
                return spec.bound + target.path[len(bound.path) :].replace(os.sep, ".")
        if not items and os.path.dirname(target.path) == moved(self._own).path:
            return os.path.basename(target.path)
        spec = (
            Spec(absolute)
            if absolute and items and not items[0][0].name
            else habits.module_spec(target)
        )
        while not is_free(self.document, spec) and spec.bound != path.words[0].word:
            spec = spec._replace(alias=f"{spec.bound}_module")
        if items:
            editor.add_beside(spec, items[0][0])
        else:
            editor.add(spec, before=path.words[0].row)
        return spec.alias or spec.name or spec.source
