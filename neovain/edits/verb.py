"""What a verb may see and change."""

from collections.abc import Callable

from neovain.syntax.document import Document


class VerbContext:
    def __init__(
        self,
        documents: list[Document],
        current: Document,
        matching_rows: Callable[[list[Document], str], list[tuple[Document, int]]],
        open_document: Callable[[str], Document] | None = None,
    ) -> None:
        self.documents = documents
        """They act as one text."""
        self.current = current
        self.matching_rows = matching_rows
        """Runs a Vim regex on some documents."""
        self.doubts: list[str] = []
        """Warnings about what the verb did."""
        self._open_document = open_document
        self._start = current, current.cursor

    def open(self, name: str) -> Document:
        """Bring in a file by its path, creating it if it is missing."""
        assert self._open_document
        document = self._open_document(name)
        if document not in self.documents:
            self.documents.append(document)
        return document

    def holding(self, text: str) -> list[Document]:
        """The documents that have some text on one of their lines."""
        return [document for document in self.documents if document.holds(text)]

    def take_back(self) -> None:
        """Undo what the verb has done so far, so that it can start again."""
        for document in self.documents:
            document.take_back()
        self.current, self.doubts = self._start[0], []
        self.current.cursor = self._start[1]

    def place(self, document: Document, rows: str | int) -> str:
        """Line numbers for a message, with the file's name if there are several files."""
        return f"{document.name}:{rows}" if len(self.documents) > 1 else str(rows)

    def go(self, document: Document, row: int) -> None:
        self.current = document
        document.cursor = max(min(row, len(document.lines) - 1), 0)
