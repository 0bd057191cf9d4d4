"""What every part of one repair of imports shares."""

import os
from functools import cached_property

from neovain.references.languages.python.imports import Import
from neovain.references.languages.python.modules import Module, Modules
from neovain.references.languages.python.moves.dotted_strings import settings_files
from neovain.references.languages.python.moves.layout.editor import ImportEditor
from neovain.references.languages.python.moves.layout.habits import Habits
from neovain.references.languages.python.moves.layout.specs import Spec
from neovain.references.languages.python.origins import Origins
from neovain.references.resolver import Resolver
from neovain.syntax.document import Document


class Repair:
    def __init__(self, resolver: Resolver, *examples: Document) -> None:
        """A file with no habits of its own takes those of `examples`."""
        self.resolver, self.project = resolver, resolver.project
        self.modules = Modules(self.project)
        self.origins = Origins(self.modules, guess=True)
        self.before: dict[Document, list[str]] = {each: each.lines for each in examples}
        """The old lines of each file that may have changed."""
        self.written: set[tuple[Document, Spec]] = set()
        """The imports that it has added or repointed."""
        self.pinned: set[tuple[Document, str]] = set()
        """The names that must stay attributes of their modules."""
        self._examples = examples
        self._spelling: dict[str, list[str]] = {}
        self._old: dict[Document, Document] = {}
        self._habits: dict[Document, Habits] = {}

    @cached_property
    def sources(self) -> list[str]:
        return self.project.sources(self.resolver.language)

    @cached_property
    def settings(self) -> list[str]:
        return settings_files(self.project)

    def spelling_paths(self, word: str) -> list[str]:
        """The sources that may have held a word when this was first asked."""
        if word not in self._spelling:
            self._spelling[word] = self.project.may_spell(word, self.sources)
        return self._spelling[word]

    def source_of(self, item: Import) -> Module | None:
        """The module that an import names, even if it is built later, as an extension is."""
        found = self.origins.source_of(item)
        package, _, name = item.module.rpartition(".")
        if found or not item.module or not (package or item.level):
            return found
        above = self.source_of(item._replace(module=package))
        is_package = above and self.modules.is_package(above.path)
        return Module(os.path.join(above.path, name)) if above and is_package else None

    def habits(self, document: Document) -> Habits:
        if document not in self._habits:
            self._habits[document] = Habits(self.modules, document, *self._examples)
        return self._habits[document]

    def editor(self, document: Document) -> ImportEditor:
        self.before.setdefault(document, document.lines)
        return ImportEditor(self.habits(document))

    def old_document(self, path: str) -> Document | None:
        """A file as it was before the repair."""
        document = self.project.document(path)
        if not document or self.before.get(document, document.lines) is document.lines:
            return document
        return self._old.setdefault(document, with_text(document, self.before[document]))

    def note(self, text: str) -> None:
        if text not in self.resolver.notes:
            self.resolver.notes.append(text)


def with_text(document: Document, lines: list[str], path: str = "") -> Document:
    """A copy that still knows where it stands, as its imports count from there."""
    other = document.with_lines(lines)
    other.path = path or document.path
    return other
