"""What does not compile, less what gopls reports only because it runs without cgo or downloads."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip
from neovain.references.languages.go.builds import Builds
from neovain.references.languages.go.gopls import GOPLS
from neovain.references.languages.go.modules import is_standard
from neovain.references.servers.connection import Message, ServerFailed
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

_MOST_LISTED = 5


def true_diagnostics(resolver: "GoResolver", documents: list[Document]) -> list[list[Message]]:
    for path in resolver.project.differing():
        if os.path.basename(path) in GOPLS.config:
            raise ServerFailed(f"gopls reads {resolver.project.name_of(path)} as it is on disk")
    return _errors(resolver, resolver.builds, documents)


class CompileErrors:
    """Those of some files before a refactoring, which may add none of any kind."""

    def __init__(self, resolver: "GoResolver", documents: Iterable[Document]) -> None:
        self._resolver, self._documents = resolver, [*dict.fromkeys(documents)]
        self._old = self._found()

    def refuse_new(self, cause: str, *hints: str) -> None:
        found = self._found()
        codes = Counter(code for _, code, _ in found) - Counter(code for _, code, _ in self._old)
        if codes:
            placed = {each[:2] for each in self._old}
            new = sorted((e for e in found if e[1] in codes), key=lambda e: e[:2] in placed)
            rows = [f"  {place}: {message}" for place, _, message in new[: codes.total()]]
            message = f"{cause}, this would not compile"
            raise EditFailed("still_used", message, *rows[:_MOST_LISTED], *hints)

    def _found(self) -> list[tuple[str, str, str]]:
        """The place, the code and the message of each."""
        documents = [each for each in self._documents if each.lines]
        errors = _errors(self._resolver, self._resolver.plain_builds, documents)
        return [
            (f"{document.name}:{each['range']['start']['line'] + 1}", code, _first_line(each))
            for document, its in zip(documents, errors, strict=True)
            for each in its
            if (code := str(each.get("code"))) != "UnusedImport"
        ]


def _errors(
    resolver: "GoResolver", builds: Builds, documents: list[Document]
) -> list[list[Message]]:
    answers = builds.diagnostics(documents)
    return [
        [_shortened(each) for each in its if _is_true(resolver, document, each)]
        for document, its in zip(documents, answers, strict=True)
    ]


def _is_true(resolver: "GoResolver", document: Document, diagnostic: Message) -> bool:
    packages, message = resolver.packages, diagnostic["message"]
    if diagnostic.get("severity") != 1 or "(see details)" in message:
        return False
    if found := re.match(r"undefined: (\w+)$", message):  # gopls guesses a missing package's name
        return found[1] not in packages.imported(document)
    if found := re.match(r"could not import (\S+)", message):
        path = found[1]
        folder = packages.modules.folder_of(path, os.path.dirname(document.path))
        return bool(folder or is_standard(path))
    return True


def _shortened(diagnostic: Message) -> Message:
    message = re.sub(r"^cannot use .*: (?=\S+ does not implement)", "", diagnostic["message"])
    return diagnostic | {
        "message": re.sub(r"^(could not import \S+) \((?!.*cycle).*", r"\1", message)
    }


def _first_line(diagnostic: Message) -> str:
    return clip(diagnostic["message"].partition("\n")[0], 120)
