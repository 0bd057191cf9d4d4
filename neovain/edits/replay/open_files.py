"""The files that steps work on: which are selected, and which of them is current."""

import os
from typing import TYPE_CHECKING

from neovain.edits.plan import Plan
from neovain.edits.replay.open_file import OpenFile
from neovain.edits.steps.step import FileStep
from neovain.messages.errors import EditFailed
from neovain.syntax.document import Document
from neovain.text.drafts import Draft

if TYPE_CHECKING:
    from neovain.store.folders import FolderItem


class OpenFiles:
    """A draft is opened when it is first selected. The selected files act as one text."""

    def __init__(self, plan: Plan, drafts: dict[str, Draft], files: list[str]) -> None:
        """`files` are the FILEs, which are selected at first."""
        self._paths = {drafts[name]: path for name, path in reversed(plan.paths.items())}
        self._groups = {name: [drafts[n] for n in names] for name, names in plan.groups.items()}
        self._files, self._skipped, self._workspace = files, plan.skipped, plan.workspace
        self._by_document: dict[Document, OpenFile] = {}
        self._selected_names = files
        self.by_draft: dict[Draft, OpenFile] = {}
        self.selected = self._gather(files, create=True)
        self._first = self.selected.copy()
        self._current: OpenFile | None = self.selected[0]

    @property
    def current(self) -> OpenFile:
        if not self._current:
            raise EditFailed("no_such_file", "no file is left to edit", "open one with :edit PATH")
        return self._current

    @current.setter
    def current(self, file: OpenFile) -> None:
        self._current = file
        if file not in self.selected:
            self.selected.append(file)

    def selected_folders(self) -> list[str]:
        """Those that passed over something."""
        return [
            name for name, found in self._skipped.items() if found and name in self._selected_names
        ]

    def skipped_by(self, folder: str) -> "list[FolderItem]":
        """Less what was named as well."""
        named = {os.path.realpath(self.path_of(name)) for name in self._groups}
        return [found for found in self._skipped[folder] if found.path not in named]

    def open(self, name: str) -> OpenFile:
        """Add a file to those selected, creating it if it is missing."""
        (file,) = self._gather([name], create=True)
        if file not in self.selected:
            self.selected.append(file)
        if file not in self._first:
            self._first.append(file)
        return file

    def remaining(self, names: list[str]) -> list[OpenFile]:
        """What earlier steps have left of some files, renamed or not. None becomes selected."""
        renamed = {draft.origin: draft for draft in self.by_draft if draft.origin}
        drafts = [renamed.get(draft, draft) for name in names for draft in self._groups[name]]
        return [self._opened(draft) for draft in dict.fromkeys(drafts) if draft.new is not None]

    def holding(self, document: Document) -> OpenFile:
        return self._by_document[document]

    def path_of(self, name: str) -> str:
        return os.path.normpath(self._workspace.absolute(name))

    def select(self, step: FileStep) -> None:
        if step.name == "args":
            self._selected_names = step.paths or self._files
            self.selected = self._gather(step.paths) if step.paths else self._first.copy()
            if self._current not in self.selected:
                self._current = next(iter(self.selected), None)
        elif len(step.paths) == 1:
            self.current = self.open(step.paths[0])
            self.selected, self._selected_names = [self.current], step.paths
        else:
            raise EditFailed("bad_step", "wrong arguments", "usage: :edit PATH")

    def remove(self, names: list[str]) -> list[OpenFile]:
        files = self._gather(names) if names else [self.current]
        for file in files:
            self._remove(file)
        return files

    def rename_to(self, file: OpenFile, target: Draft, path: str) -> None:
        file.draft.rename_to(target)
        self.by_draft[target] = self.by_draft.pop(file.draft)
        file.draft = target
        file.document.rename(target.name, path)

    def opened(self, draft: Draft, path: str) -> OpenFile:
        if draft not in self.by_draft:
            file = self.by_draft[draft] = OpenFile(draft, path)
            self._by_document[file.document] = file
        return self.by_draft[draft]

    def finish(self) -> None:
        for draft, file in self.by_draft.items():
            draft.new = file.text.as_saved()

    def _gather(self, names: list[str], create: bool = False) -> list[OpenFile]:
        drafts: dict[Draft, None] = {}
        for name in names:
            group = self._groups[name]
            if len(group) == 1 and group[0].new is None and (create or group[0].before is None):
                if not create:
                    raise EditFailed("no_such_file", f"no such file: {name}")
                group[0].new = group[0].blank
            drafts |= dict.fromkeys(draft for draft in group if draft.new is not None)
        # Files made or renamed since a folder was listed count as part of it.
        folders = tuple(os.path.join(self.path_of(n), "") for n in names if n in self._skipped)
        if folders:
            new = [draft for draft in self.by_draft if draft.before is None]
            drafts |= {draft: None for draft in new if self.path_of(draft.name).startswith(folders)}
        return [*map(self._opened, drafts)]

    def _opened(self, draft: Draft) -> OpenFile:
        return self.by_draft.get(draft) or self.opened(draft, self._paths[draft])

    def _remove(self, file: OpenFile) -> None:
        file.draft.remove()
        del self.by_draft[file.draft]
        self.selected = [other for other in self.selected if other is not file]
        self._first = [other for other in self._first if other is not file]
        if file is self._current:
            self._current = next(iter(self.selected), None)
