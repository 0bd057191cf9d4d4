"""Modules: the import path of a folder, and the folder that an import path stands for."""

import os
import re

from neovain.references.project import Project
from neovain.store.paths import is_under, with_slashes
from neovain.syntax.document import Document

LOCAL_PATH = re.compile(r'(?:^\s*|\buse\s+|=>\s*)"?(\.\.?(?:/[^\s")]*)?)(?=[\s")]|$)')
"""A folder on a line of go.mod or go.work."""


class Modules:
    """Where there is no go.mod, the project's top counts as a module without a path."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._visible: dict[str, dict[str, str]] = {}

    def root_of(self, folder: str) -> str:
        file = self._nearest(folder, "go.mod")
        return os.path.dirname(file.path) if file else self._project.root

    def path_of(self, folder: str) -> str | None:
        """None outside any module."""
        file = self._nearest(folder, "go.mod")
        found = file and re.search(r'(?m)^\s*module[\s("]+([^\s")]+)', "\n".join(file.lines))
        if not (file and found):
            return None
        return found[1] + with_slashes(folder[len(os.path.dirname(file.path)) :])

    def folder_of(self, path: str, importer: str) -> str | None:
        """None unless the project supplies it to the folder `importer`. It need not exist."""
        modules = self._visible_from(self.root_of(importer))
        for module in sorted(modules, key=len, reverse=True):
            if f"{path}/".startswith(f"{module}/"):
                folder = os.path.normpath(modules[module] + path[len(module) :])
                return folder if self.root_of(folder) == modules[module] else None
        return None

    def _visible_from(self, root: str) -> dict[str, str]:
        """A module that is required and not replaced is another copy, even of one that is here."""
        if root not in self._visible:
            files = filter(None, [self._nearest(root, "go.mod"), self._nearest(root, "go.work")])
            folders = [root, *(folder for file in files for folder in _folders_in(file))]
            paths = {folder: self.path_of(folder) for folder in folders}
            self._visible[root] = {path: folder for folder, path in paths.items() if path}
        return self._visible[root]

    def _nearest(self, folder: str, name: str) -> Document | None:
        """It may lie above the project, if that is only the current folder."""
        while not self._project.exists(path := os.path.join(folder, name)):
            if folder == (folder := os.path.dirname(folder)):
                return None
        return self._project.files.document_at(path)


def may_import(importer: str, imported: str) -> bool:
    """By the rule for `internal`. Both are import paths."""
    parent, internal, _ = f"{imported}/".rpartition("/internal/")
    return not internal or f"{importer}/".startswith(f"{parent}/")


def is_standard(path: str) -> bool:
    return "." not in path.partition("/")[0]


def is_vendored(path: str, root: str) -> bool:
    return is_under(path, root) and "vendor" in path[len(root) :].split(os.sep)[:-1]


def _folders_in(file: Document) -> list[str]:
    found = (each[1] for line in file.lines for each in LOCAL_PATH.finditer(line))
    return [os.path.normpath(os.path.join(os.path.dirname(file.path), each)) for each in found]
