"""Drafts of files that a call did not name. They are read without a lock, as they are needed."""

import os
from collections.abc import Callable, Collection, Container
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.store.paths import Workspace, is_under, with_slashes
from neovain.store.projects import project_of
from neovain.store.sources import Disk
from neovain.syntax.languages import language_of
from neovain.text.drafts import Draft

if TYPE_CHECKING:
    from neovain.references.servers.pool import CallServers


class ProjectDrafts:
    """One for each call. The transaction locks those that have changed once the steps are done."""

    def __init__(
        self,
        planned: dict[str, Draft],
        workspace: Workspace,
        encoding: str | None,
        unsaved_among: Callable[[Container[str]], dict[str, bytes]],
        cleanup: ExitStack,
    ) -> None:
        self.workspace, self.disk = workspace, Disk()
        self.by_path = planned.copy()
        self.late: dict[Draft, str] = {}
        """The path of each that was not planned."""
        self.unsaved: dict[str, bytes] = {}
        self.emptied: set[str] = set()
        """Folders to remove, if nothing is left in them."""
        self._encoding, self._unsaved_among, self._cleanup = encoding, unsaved_among, cleanup
        self._roots: set[str] = set()

    @cached_property
    def servers(self) -> "CallServers":
        from neovain.references.servers.pool import CallServers

        return CallServers(self._cleanup)

    def held(self, root: str) -> Collection[str]:
        """The paths that have a draft, as every unsaved buffer of a project has. It keeps up."""
        if root not in self._roots:
            self._roots.add(root)
            self.unsaved |= self._unsaved_among(_Sources(root))
            for path in self.unsaved:
                self.at(path)
        return self.by_path.keys()

    def at(self, path: str) -> Draft:
        if path not in self.by_path:
            data = self.unsaved[path] if path in self.unsaved else self.disk.read(path)
            draft = self.by_path[path] = Draft(self.name_of(path), data, self._encoding)
            self.late[draft] = path
        return self.by_path[path]

    def name_of(self, path: str) -> str:
        """From the current folder, with `..` for another folder of its project."""
        base = self.workspace.base
        if is_under(path, base) or not is_under(path, self._own_project):
            return self.workspace.shown(path)
        return with_slashes(os.path.relpath(path, base))

    @cached_property
    def _own_project(self) -> str:
        return project_of(self.workspace.base)


class _Sources:
    """The paths under a folder that have a language."""

    def __init__(self, root: str) -> None:
        self._root = root

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and is_under(path, self._root) and bool(language_of(path, []))
