"""A running tsc."""

from collections.abc import Sequence

from neovain.references.languages.javascript.nodes import TYPED
from neovain.references.servers.connection import Message
from neovain.references.servers.positions import as_text
from neovain.references.servers.server import Server
from neovain.syntax.document import Document


class TscServer(Server):
    """It checks JavaScript too, whether or not the project has a config that says so."""

    def diagnostics(self, documents: Sequence[Document]) -> list[list[Message]]:
        self.open(documents)
        plain = {each for each in documents if not each.name.endswith(TYPED)}
        for each in plain:
            lines = ["" if line.startswith("#!") else line for line in each.lines[:1]]
            self.show(each.path, as_text(["// @ts-check", *lines, *each.lines[1:]]))
        found = self.pull_diagnostics(documents)
        for document, diagnostics in zip(documents, found, strict=True):
            for diagnostic in diagnostics:
                for position in diagnostic["range"].values() if document in plain else ():
                    position["line"] = max(position["line"] - 1, 0)
                if " is missing in type " in diagnostic["message"]:  # the last line says why
                    diagnostic["message"] = diagnostic["message"].rpartition("\n")[2].strip()
                    diagnostic["code"] = 2741
        return found
