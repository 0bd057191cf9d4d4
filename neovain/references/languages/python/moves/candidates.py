"""Tell from their text which files may refer to a module. That spares the others a parse."""

import os
import re
from functools import cached_property

from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.moves.repair import Repair
from neovain.syntax.document import Document, per_text

_NAMES = r"\s*(?:\((?:#.*|[^)])*|(?:\\\n|.)*)"
"""What follows `import`."""


class Candidates:
    def __init__(self, repair: Repair, module: Module) -> None:
        self._repair, self._module = repair, module
        self.word = os.path.basename(module.path)

    def holding(self, *texts: str) -> list[Document]:
        """Those that name the module and hold one of some texts."""
        project = self._repair.project
        paths = dict.fromkeys([*self._paths, *(each.path for each in self._repair.before)])
        return [*dict.fromkeys(each for text in texts for each in project.spelling(text, paths))]

    def words(self, document: Document) -> list[str]:
        """The names that the module may go by in a file."""
        return [*dict.fromkeys([self.word, *_aliases(document, self.word), *self._shared_aliases])]

    def may_access(self, document: Document, name: str) -> bool:
        text, words = whole_text(document), tuple(self.words(document))
        for match in re.finditer(rf"{re.escape(name)}\b", text):
            before = text[max(match.start() - 200, 0) : match.start()].rstrip()
            if before.endswith(("'", '"')):
                before = before[:-1].removesuffix("=").removesuffix("attribute").rstrip()
            if before.endswith((".", ":", ",")) and before[:-1].rstrip().endswith(words):
                return True
        source = rf"(?:[\w.]*\b{re.escape(self.word)}|\.+)"
        lists = re.findall(rf"from\s+{source}\s*\\?\s*import\b({_NAMES})", text)
        return any(name in re.findall(r"\w+", each) for each in lists)

    def may_name(self, document: Document) -> bool:
        """Whether it names the module itself, and not by an alias."""
        text, word = whole_text(document), re.escape(self.word)
        package = os.path.basename(os.path.dirname(self._module.path))
        owners = [package, *re.findall(rf"{re.escape(package)} as (\w+)", text)]
        for match in re.finditer(rf"{word}\b", text):
            before = text[max(match.start() - 200, 0) : match.start()]
            is_quoted = before.rstrip(".").endswith(("'", '"', "= ", "-m "))
            if before.rstrip().endswith(".") and before.rstrip()[:-1].rstrip().endswith(
                tuple(owners)
            ):
                return True
            if is_quoted and not self._repair.modules.is_package(
                os.path.dirname(self._module.path)
            ):
                return True
            if before.endswith(("'.", '".', "..")):
                return True
        statements = re.findall(rf"from +[\w.]+(?=\s*\\?\s*import\b)|import\b{_NAMES}", text)
        return any(self.word in each and re.search(rf"\b{word}\b", each) for each in statements)

    @cached_property
    def _paths(self) -> list[str]:
        """A package's own files need not name it, nor those that get it by another's alias."""
        repair, inside = self._repair, os.path.join(self._module.path, "")
        found = [path for path in repair.sources if path.startswith(inside)]
        found += repair.spelling_paths(self.word)
        return found + [
            path for each in self._shared_aliases for path in repair.spelling_paths(each)
        ]

    @cached_property
    def _shared_aliases(self) -> list[str]:
        """Those that a package gives it."""
        paths = [path for path in self._repair.spelling_paths(self.word) if "__init__." in path]
        inits = self._repair.project.spelling(f"{self.word} as ", paths)
        return [alias for each in inits for alias in _aliases(each, self.word)]


@per_text
def _aliases(document: Document, word: str) -> list[str]:
    lines = (document.lines[row] for row in document.rows_with(f"{word} as "))
    pattern = rf"\b{re.escape(word)} as (\w+) *(?:[,)#;\\]|$)"
    return [alias for line in lines for alias in re.findall(pattern, line)]


@per_text
def whole_text(document: Document) -> str:
    return "\n".join(document.lines)
