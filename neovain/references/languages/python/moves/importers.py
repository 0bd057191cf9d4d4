"""Point a file's accesses at the module to which a name has moved."""

import os

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.identifiers import identifiers, is_plain
from neovain.references.languages.python.imports import Import, import_at, imports
from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.moves.accesses import Access
from neovain.references.languages.python.moves.dotted_strings import replaced
from neovain.references.languages.python.moves.layout.editor import ImportEditor
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.listing import is_listed
from neovain.references.languages.python.moves.reads import uses_of, uses_of_variable
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import is_for_types
from neovain.references.languages.python.moves.unused import (
    Reexports,
    bindings_of,
    drop_unused,
    is_read,
    variable_bound_by,
)
from neovain.references.languages.python.scopes import look_up, scope_of
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.document import Document


class Importer:
    """One file. It must not change between the finding of its accesses and `apply`."""

    def __init__(self, repair: Repair, document: Document, target: Module) -> None:
        self._repair, self._document, self._target = repair, document, target
        self.editor: ImportEditor = repair.editor(document)
        self._habits = self.editor.habits
        self._replaced: dict[Import, list[Spec]] = {}
        self._released: set[str] = set()
        self._local: set[Spec] = set()
        """Imports inside functions that may have lost their last use."""

    def repoint(self, access: Access) -> None:
        name = access.name
        if access.kind == "string":
            absolute = self._habits.absolute(self._target) or self._repair.modules.name_of(
                self._target
            )
            self.editor.changes.append(replaced(access.owner, absolute))
        elif access.kind == "import":
            item = import_at(self._document, name.node) if name.node else None
            assert item
            spec = spec_of(item)._replace(source=self._habits.source(self._target, item))
            self._replaced[item] = [self._written(spec)]
        else:
            self._repoint_owner(access)

    def localize(self, access: Access) -> None:
        """In the module that now has the name, spell it plainly where nothing hides it."""
        is_done = (
            self._drop_import(access.name) if access.kind == "import" else self.shorten(access)
        )
        if not is_done:
            self.repoint(access)

    def shorten(self, access: Access) -> bool:
        """Tell whether `module.name` could become `name`."""
        name = access.name
        if access.kind != "attribute" or access.is_write or not self._is_global(name, name.word):
            return False
        self.editor.changes.append(replaced([*access.owner, name], name.word))
        self._release(access)
        return True

    def add_beside(self, star: Import, name: str) -> None:
        """Import what a star import no longer brings."""
        spec = Spec(self._habits.source(self._target, star), name)
        if not uses_of(self._document, name) and not is_listed(self._document, name):
            spec = spec._replace(alias=name)  # this marks a re-export
        self.editor.add_beside(self._written(spec), star)

    def apply(self) -> None:
        self.editor.replace(self._replaced)
        self.editor.apply()
        if self._local:
            editor = self._repair.editor(self._document)
            for item in imports(self._document):
                is_local = (
                    spec_of(item) in self._local and scope_of(item.node) != self._document.root
                )
                if is_local and not is_read(item):
                    editor.remove(item)
            editor.apply()
        drop_unused(self._repair, self._document, self._released)

    def _drop_import(self, name: Occurrence) -> bool:
        document = self._document
        item = import_at(document, name.node) if name.node else None
        assert item
        if item.bound != name.word:
            uses = uses_of_variable(variable_bound_by(item))
            is_hidden = not all(self._is_global(each, name.word) for each in uses)
            if is_hidden or Reexports(self._repair, document).is_offered(item):
                return False
            self.editor.changes += [each.replaced(name.word) for each in uses]
        self.editor.remove(item)
        return True

    def _is_global(self, place: Occurrence, name: str) -> bool:
        return bool(place.node and look_up(self._document, place.node, name).is_global)

    def _release(self, access: Access) -> None:
        words = [each.word for each in access.owner]
        self._released |= {".".join(words[: count + 1]) for count in range(len(words))}
        if not access.variable.is_global:
            self._local |= {*map(spec_of, bindings_of(access.variable))}

    def _repoint_owner(self, access: Access) -> None:
        items = bindings_of(access.variable)
        like = next(
            (each for each in items if not is_for_types(each.node)), items[0] if items else None
        )
        spec: Spec | None
        if self._is_hidden():
            spec = self._name_import(access, like)
            change = replaced([*access.owner, access.name], spec.bound)
        else:
            spec, text = self._module_import(access, like)
            change = replaced(access.owner, text)
        self.editor.changes.append(change)
        self._release(access)
        if spec and like and len({each.statement.parent for each in items}) == 1:
            self.editor.add_beside(self._written(spec), like)
        elif spec and like and not access.variable.is_global:
            for item in items:
                self.editor.add_beside(self._written(spec), item)
        elif spec:
            self.editor.add(self._written(spec), before=access.name.row)

    def _module_import(self, access: Access, like: Import | None) -> tuple[Spec | None, str]:
        """The import that it takes, if any, and how the file then spells the module."""
        if name := self._name_for_target(access.owner[0]):
            return None, name
        absolute = self._habits.absolute(self._target)
        if (
            absolute
            and like
            and not like.name
            and not like.alias
            and is_free(self._document, Spec(absolute))
        ):
            return Spec(absolute), absolute
        spec = freely_bound(self._document, self._habits.module_spec(self._target, like))
        return spec, spec.bound

    def _name_import(self, access: Access, like: Import | None) -> Spec:
        if access.is_write or access.kind == "argument":
            name = os.path.basename(self._target.path)
            message = (
                f"{place(access.name)} needs the module {name}, but its package has another {name}"
            )
            raise EditFailed("collision", message, "choose another name for the module")
        spec = Spec(self._habits.source(self._target, like), access.name.word)
        return freely_bound(self._document, spec, "_")

    def _name_for_target(self, use: Occurrence) -> str | None:
        """One that the file has imported by then."""
        document, word = self._document, os.path.basename(self._target.path)
        for item in imports(document):
            is_named = word == (item.name or item.module.rpartition(".")[2])
            if is_named and use.node and item.node.start_point[0] < use.row:
                variable = look_up(document, use.node, item.bound)
                is_seen = variable == variable_bound_by(item) and not is_for_types(item.node)
                if is_seen and self._repair.origins.of(variable) == [self._target]:
                    return item.bound
        return None

    def _is_hidden(self) -> bool:
        """Whether the package has something else by the name of the module."""
        folder, name = os.path.split(self._target.path)
        found = self._repair.origins.of_member(Module(folder), name)
        return self._repair.modules.is_package(folder) and found != [self._target]

    def _written(self, spec: Spec) -> Spec:
        self._repair.written.add((self._document, spec))
        return spec


def freely_bound(document: Document, spec: Spec, suffix: str = "_module") -> Spec:
    """With an alias, if the file has another use for the name."""
    while not is_free(document, spec):
        spec = spec._replace(alias=spec.bound + suffix)
    return spec


def is_free(document: Document, spec: Spec) -> bool:
    """Whether a file has no use for the name that an import binds, or only the same use."""
    for node in filter(is_plain, identifiers(document, spec.bound)):
        variable = look_up(document, node, spec.bound)
        others = [*map(spec_of, bindings_of(variable))]
        if not others or len(others) < len(variable.bindings):
            return False
        are_plain = not any(each.name or each.alias for each in (spec, *others))
        if not are_plain and {*others} != {spec}:
            return False
    return True
