"""The text of all of a project's Python, for many quick searches that open no document."""

import re
from collections.abc import Iterator

from neovain.references.project import Project
from neovain.syntax.document import Document
from neovain.system.deadline import checkpoint


class Texts:
    """They hold until a document is edited."""

    def __init__(self, project: Project, paths: list[str]) -> None:
        self._project = project
        self.by_path = {path: self._text_of(path) for path in paths}
        self._paths: dict[str, list[str]] = {}
        self._matches: dict[tuple[str, str], bool] = {}

    def paths_with(self, text: str) -> list[str]:
        if text not in self._paths:
            checkpoint()
            self._paths[text] = [path for path, whole in self.by_path.items() if text in whole]
        return self._paths[text]

    def holding(self, text: str) -> list[Document]:
        return [*filter(None, map(self._project.document, self.paths_with(text)))]

    def with_word(self, word: str) -> list[Document]:
        """Not those that have it only within a longer one."""
        pattern = re.compile(rf"{re.escape(word)}(?!\w)(?<!\w.{{{len(word)}}})")
        paths = (path for path in self.paths_with(word) if pattern.search(self.by_path[path]))
        return [*filter(None, map(self._project.document, paths))]

    def lines_with(self, text: str) -> Iterator[str]:
        for whole in map(self.by_path.__getitem__, self.paths_with(text)):
            end = 0
            while (at := whole.find(text, end)) >= 0:
                end = whole.index("\n", at)
                yield whole[whole.rindex("\n", 0, at) + 1 : end]

    def matches(self, text: str, pattern: str) -> bool:
        """Whether a line that holds a text has a match."""
        if (text, pattern) not in self._matches:
            lines = self.lines_with(text)
            self._matches[text, pattern] = any(re.search(pattern, line) for line in lines)
        return self._matches[text, pattern]

    def _text_of(self, path: str) -> str:
        """With a line break before and after. Only a plain file is decoded here."""
        checkpoint()
        data = None if self._project.is_held(path) else self._project.files.disk.read(path)
        if data is not None and data.isascii() and b"\r" not in data:
            return f"\n{data.decode()}\n"
        document = self._project.document(path)
        return "\n".join(["", *(document.lines if document else ()), ""])
