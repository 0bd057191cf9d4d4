"""Keep files as gofmt wants them, if they were so."""

from collections.abc import Iterable

from neovain.references.occurrences import Changes
from neovain.references.servers.positions import as_text
from neovain.references.servers.server import Server
from neovain.syntax.document import Document


def formatted(server: Server, documents: Iterable[Document]) -> list[Document]:
    """Those that gofmt would leave as they are."""
    return [document for document, changes in _changes(server, documents).items() if not changes]


def format_again(server: Server, documents: Iterable[Document]) -> None:
    for document, changes in _changes(server, documents).items():
        if changes:
            document.change(changes)


def _can_format(document: Document) -> bool:
    """Not one with invalid bytes, which gopls sees as other characters."""
    is_exact = as_text(document.lines) == "\n".join([*document.lines, ""])
    return is_exact and bool(document.lines) and document.path.endswith(".go")


def _changes(server: Server, documents: Iterable[Document]) -> Changes:
    """A file that does not parse is left out."""
    documents = [*filter(_can_format, dict.fromkeys(documents))]
    server.open(documents)
    uris = [server.uri(each.path) for each in documents]
    options = {"tabSize": 8, "insertSpaces": False}
    params = [{"textDocument": {"uri": uri}, "options": options} for uri in uris]
    answers = server.ask("textDocument/formatting", params)
    return {
        document: server.changes({"changes": {uri: answer["result"] or []}}).get(document, [])
        for document, uri, answer in zip(documents, uris, answers, strict=True)
        if "result" in answer
    }
