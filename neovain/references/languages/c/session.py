"""A running clangd, which pushes its diagnostics and reads included files by itself."""

import json
import os
from collections.abc import Iterable, Sequence

from neovain.references.languages.c.flags import Flags
from neovain.references.project import Project
from neovain.references.servers.connection import Message
from neovain.references.servers.positions import as_text
from neovain.references.servers.server import Server
from neovain.references.servers.spec import ServerSpec
from neovain.syntax.document import Document

_DIAGNOSTIC_FLAGS = [
    "-ferror-limit=0",
    "-fno-spell-checking",  # or it takes an unknown name for one that looks like it
    "-Wno-everything",
    "-Wimplicit-function-declaration",
    "-Wsuggest-override",  # it tells what a method overrides
]


class ClangdServer(Server):
    """Drafts reach it as an overlay of the file system.

    Its own way, --use-dirty-headers, answers from the old text of a header until it has caught up.
    """

    def __init__(self, spec: ServerSpec, program: str, project: Project) -> None:
        super().__init__(spec, program, project, mirrored=False)
        self._flags = Flags(project)
        self._drafts: dict[str, list[str] | None] = {}
        self._overlay: list[str] = []
        """The flags that name it."""
        self._pushed: dict[object, list[Message]] = {}
        """By version. No two files have the same."""
        self.connection.listeners["textDocument/publishDiagnostics"] = self._take_diagnostics

    def open(self, documents: Iterable[Document]) -> None:
        self._wait_until_ready()
        drafts = {path: e.lines if e else None for path, e in self.project.differing().items()}
        if drafts != self._drafts:
            self.close_files()
            self._drafts, self._flags = drafts, Flags(self.project)
            self._overlay = ["-ivfsoverlay", self._write_overlay()] if drafts else []
        for document in documents:
            if document.path not in self.versions:
                self._set_command(document)
                self._show(document.path, document.lines)

    def diagnostics(self, documents: Sequence[Document]) -> list[list[Message]]:
        self.open(documents)
        versions = [self.versions[each.path] for each in documents]
        self.connection.wait(lambda: all(each in self._pushed for each in versions))
        return [self._pushed[each] for each in versions]

    def _take_diagnostics(self, params: Message) -> None:
        self._pushed[params.get("version")] = params["diagnostics"]

    def _set_command(self, document: Document) -> None:
        flags = [*self._flags.of(document.path, document.lines), *_DIAGNOSTIC_FLAGS, *self._overlay]
        command = ["clang", *flags, document.path]
        entry = {"workingDirectory": self.scratch, "compilationCommand": command}
        settings = {"compilationDatabaseChanges": {document.path: entry}}
        self.connection.notify("workspace/didChangeConfiguration", {"settings": settings})

    def _write_overlay(self) -> str:
        """A removed file is mapped to a copy that is never written."""
        folder = os.path.join(self.scratch, f"drafts-{next(self._numbers)}")
        os.mkdir(folder)
        roots = []
        for number, (path, lines) in enumerate(self._drafts.items()):
            copy = os.path.join(folder, str(number))
            roots.append({"type": "file", "name": path, "external-contents": copy})
            if lines is not None:
                _write(copy, as_text(lines))
        overlay = {"version": 0, "use-external-names": False, "roots": roots}
        _write(path := os.path.join(folder, "overlay"), json.dumps(overlay, ensure_ascii=False))
        return path


def _write(path: str, text: str) -> None:
    with open(path, "wb") as file:
        file.write(text.encode(errors="surrogateescape"))
