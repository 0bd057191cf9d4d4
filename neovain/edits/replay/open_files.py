"""The sheets of a transaction: which are in play, and which of them is current."""

import os
from typing import TYPE_CHECKING

from neovain.edits.replay.open_file import OpenFile
from neovain.edits.steps.arguments import misuse
from neovain.edits.steps.step import FileStep
from neovain.errors import EditFailed
from neovain.text.drafts import Draft

if TYPE_CHECKING:
    from neovain.store.folders import Found


class OpenFiles:
    def __init__(
        self,
        groups: dict[str, list[Draft]],
        files: list[str],
        skipped: "dict[str, list[Found]] | None" = None,
    ) -> None:
        """`groups` has the files for each FILE and PATH, and `files` the FILEs.

        `skipped` has an item for each of those that is a folder.
        """
        self._groups, self._files = groups, files
        self._skipped = skipped or {}
        self._selected_names = files
        self.sheets: dict[Draft, OpenFile] = {}
        self._drafts: dict[OpenFile, Draft] = {}
        self.selected = self._gather(files, create=True)
        self._first = self.selected.copy()
        self._current: OpenFile | None = self.selected[0]

    @property
    def current(self) -> OpenFile:
        if not self._current:
            raise EditFailed("no_such_file", "no file is left to edit", "open one with :edit PATH")
        return self._current

    @current.setter
    def current(self, sheet: OpenFile) -> None:
        self._current = sheet

    def selected_folders(self) -> list[str]:
        """Those that passed over something."""
        return [
            name for name, found in self._skipped.items() if found and name in self._selected_names
        ]

    def skipped_by(self, folder: str) -> "list[Found]":
        """Less what was named as well."""
        named = set(map(os.path.realpath, self._groups))
        return [found for found in self._skipped[folder] if found.path not in named]

    def open(self, name: str) -> OpenFile:
        """Bring a file into play, creating it if it is missing."""
        (sheet,) = self._gather([name], create=True)
        if sheet not in self.selected:
            self.selected.append(sheet)
        if sheet not in self._first:
            self._first.append(sheet)
        return sheet

    def run(self, step: FileStep) -> None:
        paths = step.paths()
        if step.verb == "edit" and len(paths) == 1:
            self.current = self.open(paths[0])
            self.selected, self._selected_names = [self.current], paths
        elif step.verb == "args":
            self._selected_names = paths or self._files
            self.selected = self._gather(paths) if paths else self._first.copy()
            if self._current not in self.selected:
                self._current = next(iter(self.selected), None)
        elif step.verb == "DeleteFile":
            for sheet in self._gather(paths) if paths else [self.current]:
                self._remove(sheet)
        elif step.verb == "RenameFile" and len(paths) in (1, 2):
            self._rename(self._gather(paths[:1])[0] if paths[1:] else self.current, paths[-1])
        else:
            raise misuse(step.verb)

    def finish(self) -> None:
        for draft, sheet in self.sheets.items():
            draft.new = sheet.text.as_saved()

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
        folders = tuple(os.path.join(os.path.abspath(n), "") for n in names if n in self._skipped)
        for draft in self.sheets if folders else ():
            if draft.before is None and os.path.abspath(draft.name).startswith(folders):
                drafts[draft] = None
        for draft in drafts:
            if draft not in self.sheets:
                self.sheets[draft] = OpenFile(draft.name, draft.new or draft.blank)
                self._drafts[self.sheets[draft]] = draft
        return [self.sheets[draft] for draft in drafts]

    def _remove(self, sheet: OpenFile) -> None:
        draft = self._drafts[sheet]
        draft.remove()
        del self.sheets[draft]
        self.selected = [other for other in self.selected if other is not sheet]
        self._first = [other for other in self._first if other is not sheet]
        if sheet is self._current:
            self._current = next(iter(self.selected), None)

    def _rename(self, sheet: OpenFile, name: str) -> None:
        draft, (target,) = self._drafts[sheet], self._groups[name]
        draft.rename_to(target)
        self.sheets[target] = self.sheets.pop(draft)
        self._drafts[sheet] = target
        sheet.document.name = name
