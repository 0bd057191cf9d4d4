"""Look at a project before some files are renamed, and repair it afterwards."""

import os
from collections import defaultdict

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.imports import exports
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.moves import listing
from neovain.references.languages.python.moves.candidates import Candidates
from neovain.references.languages.python.moves.cycles import (
    FaultKey,
    described,
    key_of,
    resolve_cycles,
)
from neovain.references.languages.python.moves.dotted_strings import (
    replaced,
)
from neovain.references.languages.python.moves.examples import follow_module
from neovain.references.languages.python.moves.expected import follow_in_output
from neovain.references.languages.python.moves.files.loaders import broken_loaders
from neovain.references.languages.python.moves.files.locations import (
    broken_locations,
    broken_path_strings,
)
from neovain.references.languages.python.moves.files.mentions import (
    Mention,
    module_mentions,
    path_changes,
)
from neovain.references.languages.python.moves.files.paths import Renaming
from neovain.references.languages.python.moves.files.references import FileReferences
from neovain.references.languages.python.moves.load_order import LoadOrder
from neovain.references.languages.python.moves.packages import check_name, make_packages
from neovain.references.languages.python.moves.repair import Repair, with_text
from neovain.references.languages.python.scopes import global_variable
from neovain.references.resolver import Resolver
from neovain.store.paths import is_under
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit


class FileRename:
    def __init__(self, resolver: Resolver, paths: dict[str, str]) -> None:
        self._resolver, self._project = resolver, resolver.project
        self._old = old = Repair(resolver)
        self._renaming = renaming = Renaming(old.modules, paths)
        self._heads = [each for each in renaming.modules if renaming.is_head(each)]
        for module in self._heads:
            check_name(old, renaming.new(module), module)
        self._old_names = {each: old.modules.name_of(each) for each in self._heads}
        moving = filter(None, map(self._project.document, [*renaming.paths, *renaming.stubs]))
        self._old_paths = {each: each.path for each in moving}
        self._mentions: dict[Document, list[Mention]] = defaultdict(list)
        self._changes: dict[Document, list[TextEdit]] = defaultdict(list)
        documents = dict.fromkeys(self._old_paths)
        for module in self._heads:
            candidates = Candidates(old, module)
            word = candidates.word
            found = [*filter(candidates.may_name, candidates.holding(word))]
            package = old.modules.documents(Module(os.path.dirname(module.path)))
            inside = [p for p in old.sources if is_under(p, module.path)]
            documents |= dict.fromkeys(
                [*found, *package, *self._project.spelling("from .", inside)]
            )
            resolver.broken_paths += broken_loaders(old, module, renaming.new(module))
            settings = self._project.spelling(word, old.settings)
            for document in (*found, *settings):
                self._mentions[document] += module_mentions(old, renaming, document, module)
        self._find_paths()
        self._references = {each: FileReferences(old, renaming, each) for each in documents}
        for document in self._old_paths:
            resolver.broken_paths += broken_locations(self._project, renaming, document)

    def finish(self) -> None:
        renaming, project = self._renaming, self._project
        for old, path in renaming.stubs.items():
            project.files.rename_path(old, path)
            self._old.note(f"its stub is now {project.name_of(path)}")
        kept = [*renaming.paths, *(os.path.join(each, "_") for each in renaming.folders.values())]
        make_packages(project, [*renaming.paths.values(), *renaming.stubs.values()], kept)
        new = Repair(self._resolver)
        for document in dict.fromkeys([*self._references, *self._mentions, *self._changes]):
            editor = new.editor(document)
            editor.changes += self._changes[document]
            for words, module, is_relative in self._mentions[document]:
                target, habits = renaming.new(module), editor.habits
                name = (is_relative and habits.relative(target)) or habits.absolute(target)
                editor.changes.append(replaced(words, name or new.modules.name_of(target)))
            if document in self._references:
                self._references[document].repoint(new, editor)
            editor.apply()
        self._relist(new)
        starts = {*map(renaming.new, self._heads)}
        if fault := resolve_cycles(new, starts, lambda: self._old_faults(new)):
            hint = "choose a package whose __init__.py does not lead back to it"
            raise EditFailed(
                "import_cycle", "an import cycle would break", *described(new, fault), hint
            )

        for module, name in self._old_names.items():
            if not new.modules.exists(module):
                new_name = new.modules.name_of(renaming.new(module))
                follow_in_output(new, name, new_name)
                follow_module(new, name, new_name)

    def _find_paths(self) -> None:
        """Settings name files too."""
        renaming, project = self._renaming, self._project
        moves = {e.path: renaming.new(e).path for e in self._heads if e.path in renaming.folders}
        moves |= {
            old: new
            for old, new in renaming.paths.items()
            if not any(is_under(old, f) for f in moves)
        }
        settings = [
            *self._old.settings,
            *project.paths([f"{os.sep}setup.py", f"{os.sep}MANIFEST.in"]),
        ]
        for old, new in moves.items():
            if old in renaming.paths:
                self._resolver.broken_paths += broken_path_strings(self._old, old, new)
            for document in project.spelling(os.path.basename(old), settings):
                self._changes[document] += path_changes(document, old, new)

    def _relist(self, new: Repair) -> None:
        """A package's `__all__` may name its modules."""
        for module in self._heads:
            (folder, name), target = os.path.split(module.path), self._renaming.new(module)
            for init in new.modules.documents(self._renaming.new(Module(folder))):
                listed = exports(init)
                if listed and name in listed.names and not global_variable(init, name).bindings:
                    new_name = os.path.basename(target.path)
                    if new.origins.of_member(module_of(init.path), new_name) == [target]:
                        listing.add_to_list(init, new_name)
                    listing.unlist(init, name)

    def _old_faults(self, new: Repair) -> set[FaultKey]:
        old = {
            path: with_text(each, lines, path)
            for each, lines in new.before.items()
            if (path := self._old_paths.get(each, each.path))
        }
        order = LoadOrder(
            self._old.modules, lambda path: old.get(path) or self._project.document(path)
        )
        starts = {
            *self._heads,
            *(Module(os.path.dirname(self._renaming.new(e).path)) for e in self._heads),
        }
        faults = order.faults({*map(module_of, old)}, starts, [])
        moved = self._renaming.new
        return {(moved(entry), moved(asker), name) for entry, asker, name in map(key_of, faults)}
