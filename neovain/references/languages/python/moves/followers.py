"""Make the rest of the project follow names that have left a module."""

from collections import defaultdict

from neovain.references.languages.python.imports import Import, exports, star_imports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import Access, Accesses, is_init
from neovain.references.languages.python.moves.importers import Importer
from neovain.references.languages.python.moves.reads import uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.unused import is_exported
from neovain.references.languages.python.scopes import global_variable
from neovain.syntax.document import Document


class Followers:
    """Gathers what is to change. No file may be edited until `apply`."""

    def __init__(self, repair: Repair, destination: Document) -> None:
        self._repair, self._destination = repair, destination
        self.accesses: dict[Document, list[Access]] = defaultdict(list)
        self._stars: dict[Document, list[tuple[Import, str]]] = defaultdict(list)

    def take(self, accesses: list[Access]) -> None:
        for access in accesses:
            self.accesses[access.document].append(access)

    def take_stars(self, accesses: Accesses, name: str, seen: set[Document]) -> None:
        """A module that got the name by a star import either imports it, or loses it in turn."""
        for star in accesses.star_imports():
            document = star.document
            if document in seen or global_variable(document, name).bindings:
                continue
            seen.add(document)
            if document is self._destination or self._gets_it_anyway(document, name):
                continue
            listed = exports(document)
            is_passed_on = is_init(document) and is_exported(document, name)
            if uses_of(document, name) or is_passed_on or (listed and name in listed.names):
                self._stars[document].append((star, name))
                continue
            further = Accesses(self._repair, module_of(document.path))
            self.take(further.to(name))
            if is_exported(document, name):
                self.take_stars(further, name, seen)

    def apply(self) -> None:
        target = module_of(self._destination.path)
        for document in dict.fromkeys([*self.accesses, *self._stars]):
            importer = Importer(self._repair, document, target)
            for access in self.accesses.get(document, []):
                if module_of(document.path) == target:
                    importer.localize(access)
                else:
                    importer.repoint(access)
            for star, name in self._stars.get(document, []):
                importer.add_beside(star, name)
            importer.apply()

    def _gets_it_anyway(self, document: Document, name: str) -> bool:
        sources = map(self._repair.origins.source_of, star_imports(document))
        return module_of(self._destination.path) in sources and is_exported(self._destination, name)
