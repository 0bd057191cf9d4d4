"""A project as it was before an edit, or as it is to be after it. Neither can be edited."""

from collections.abc import Callable

from neovain.references.drafts import ProjectDrafts
from neovain.syntax.document import Document
from neovain.text import Text
from neovain.text.drafts import Draft


class Snapshot:
    """The two of one edit share the documents of the files that it left alone."""

    def __init__(
        self,
        drafts: ProjectDrafts,
        text_of: Callable[[Draft], Text | None],
        documents: dict[tuple[str, int], Document],
    ) -> None:
        """`documents` are by path and by the identity of their lines."""
        self.drafts, self.workspace, self.disk = drafts, drafts.workspace, drafts.disk
        self._text_of, self._documents = text_of, documents

    def document_at(self, path: str) -> Document | None:
        draft = self.drafts.at(path)
        if (text := self._text_of(draft)) is None:
            return None
        key = path, id(text.lines)
        if key not in self._documents:
            self._documents[key] = Document(draft.name, text.lines, path)
        return self._documents[key]

    def differs(self, path: str) -> bool:
        draft = self.drafts.at(path)
        return self._text_of(draft) != draft.old or path in self.drafts.unsaved

    def create(self, path: str) -> Document:
        raise NotImplementedError

    def rename_path(self, old: str, new: str) -> None:
        raise NotImplementedError
