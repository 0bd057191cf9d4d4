"""A project's files, as the steps so far have left them."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Protocol

from neovain.messages.wording import as_bytes
from neovain.references.drafts import ProjectDrafts
from neovain.store.paths import Workspace, is_under
from neovain.store.projects import checkout_of
from neovain.store.sources import Disk
from neovain.syntax.document import Document
from neovain.syntax.language import Language
from neovain.syntax.languages import language_named
from neovain.system.deadline import checkpoint


class ProjectFiles(Protocol):
    """What a transaction holds of a project. Every path is real and absolute."""

    workspace: Workspace
    disk: Disk
    drafts: ProjectDrafts

    def document_at(self, path: str) -> Document | None:
        """Any file, whether or not the call named it. It is the same object each time."""

    def differs(self, path: str) -> bool:
        """Whether a draft's text is not that on disk."""

    def create(self, path: str) -> Document:
        """Make an empty file where there is none."""

    def rename_path(self, old: str, new: str) -> None:
        """Its document stays the same object."""


class Project:
    """Any of its documents may be edited, and the transaction then takes that file in."""

    def __init__(self, root: str, files: ProjectFiles) -> None:
        self.root, self.files = root, files
        self._held, self._prefix = files.drafts.held(root), os.path.join(root, "")

    def document(self, path: str) -> Document | None:
        """None if there is no such file, or if it lies outside the project."""
        document = self.files.document_at(path) if path.startswith(self._prefix) else None
        if document and document.folds:
            document.stop_folding()
        return document

    def paths(self, suffixes: Iterable[str] = ("",)) -> list[str]:
        """The files that git lists and those that the call has made, less installed packages."""
        endings = tuple(suffixes)
        held = [path for path in self._own_drafts() if path.endswith(endings)]
        listed = [path for path in self._listed if path.endswith(endings)]
        return sorted({*listed} - {*held} | {*filter(self.files.document_at, held)})

    def exists(self, path: str) -> bool:
        """Whether there is a file, even one that git ignores."""
        if path in self._held:
            return self.files.document_at(path) is not None
        return os.path.isfile(path)

    def is_held(self, path: str) -> bool:
        """Whether a file has a draft, whose text need not be that on disk."""
        return path in self._held

    def spelling(self, text: str, paths: Iterable[str]) -> list[Document]:
        """Those of some files that hold a text. The others are not decoded."""
        found = []
        for path in self.may_spell(text, paths):
            checkpoint()
            document = self.document(path)
            found += [document] if document and document.holds(text) else []
        return found

    def may_spell(self, text: str, paths: Iterable[str]) -> list[str]:
        """Leave out files that lack a text, as far as that shows without decoding any."""
        wanted, found = as_bytes(text), []
        for path in paths:
            checkpoint()
            if path in self._held or self.files.disk.may_hold(path, wanted):
                found.append(path)
        return found

    def sources(self, language: Language) -> list[str]:
        """The files of a language and of its family, with scripts that have no suffix."""
        family = [language_named(name) for name in language.family]
        paths = self.paths(f".{suffix}" for each in family for suffix in each.suffixes)
        if any(each.interpreters for each in family):
            bare = [path for path in self.paths() if "." not in os.path.basename(path)]
            scripts = filter(None, map(self.document, filter(self.files.disk.is_script, bare)))
            paths += [script.path for script in scripts if script.language in family]
        return paths

    def differing(self) -> dict[str, Document | None]:
        """The files that are not as on disk. None stands for one that was removed."""
        return {
            path: self.document(path) for path in filter(self.files.differs, self._own_drafts())
        }

    def name_of(self, path: str) -> str:
        """How a message names a file."""
        return self.files.drafts.name_of(path)

    @cached_property
    def _listed(self) -> list[str]:
        return self.files.disk.listing(self.root)

    def _own_drafts(self) -> list[str]:
        return [path for path in self._held if path.startswith(self._prefix)]


def root_of(path: str, workspace: Workspace) -> str:
    """The git work tree that holds a file, else the current folder if that does, else its own."""
    folder = os.path.dirname(path)
    return checkout_of(folder) or (workspace.base if is_under(path, workspace.base) else folder)
