"""The open files of a call, as the project that a refactoring sees."""

from collections.abc import Callable

from neovain.edits.replay.open_file import OpenFile
from neovain.edits.replay.open_files import OpenFiles
from neovain.references.drafts import ProjectDrafts
from neovain.references.project import Project, root_of
from neovain.syntax.document import Document


class OpenProjectFiles:
    """A file is opened when a verb first asks for it, but is not selected."""

    def __init__(
        self, files: OpenFiles, drafts: ProjectDrafts, fetch: Callable[[list[OpenFile]], None]
    ) -> None:
        """`fetch` brings in what Vim steps have done to some files."""
        self.drafts, self._files, self._fetch = drafts, files, fetch
        self.workspace, self.disk = drafts.workspace, drafts.disk

    def project_at(self, path: str) -> Project:
        return Project(root_of(path, self.workspace), self)

    def document_at(self, path: str) -> Document | None:
        draft = self.drafts.at(path)
        return None if draft.new is None else self._opened(path).document

    def differs(self, path: str) -> bool:
        draft = self.drafts.at(path)
        if draft.new is not draft.old or path in self.drafts.unsaved:
            return True
        file = self._opened(path) if draft in self._files.by_draft else None
        return bool(file and file.document.lines is not file.original.lines)

    def create(self, path: str) -> Document:
        draft = self.drafts.at(path)
        draft.new = draft.new or draft.blank
        return self._opened(path).document

    def rename_path(self, old: str, new: str) -> None:
        self._files.rename_to(self._opened(old), self.drafts.at(new), new)

    def _opened(self, path: str) -> OpenFile:
        file = self._files.opened(self.drafts.at(path), path)
        if file.buffer_is_ahead:
            self._fetch([file])
        return file
