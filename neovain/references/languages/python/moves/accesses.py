"""Where other files reach a name through one module."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from neovain.references.languages.python.identifiers import (
    binder_of,
    dotted,
    kind_of,
    occurrence_at,
    spelled,
)
from neovain.references.languages.python.imports import Import, import_at, star_imports
from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.moves.dotted_strings import (
    dotted_strings,
    settings_files,
    words_before,
)
from neovain.references.languages.python.moves.reads import reads_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.scopes import Variable, look_up, variable_of
from neovain.references.languages.python.strings import (
    call_with,
    callee_of,
    is_type,
    reflected_on,
    whole_string,
)
from neovain.references.occurrences import Occurrence
from neovain.store.paths import is_under
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

_WRITERS = r"(?:.*\.)?(?:patch|object|patch_object|spy|setattr|delattr|swap_attr)"


class Access(NamedTuple):
    """`from m import f`, `m.f`, `getattr(m, "f")` or `"m.f"`."""

    kind: Literal["import", "attribute", "argument", "string"]
    name: Occurrence
    owner: list[Occurrence]
    """The words that stand for the module."""
    is_write: bool = False
    """It is assigned or patched."""

    @property
    def document(self) -> Document:
        return self.name.document

    @property
    def variable(self) -> Variable:
        """What the first word of its owner stands for."""
        first = self.owner[0]
        assert first.node
        return look_up(self.document, first.node, first.word)


class Accesses:
    """It looks only in the files that spelled the module's name when it was first asked."""

    def __init__(self, repair: Repair, module: Module) -> None:
        self.repair, self.module = repair, module
        self._word = os.path.basename(module.path)

    def to(self, name: str) -> list[Access]:
        found = [each for document in self.documents for each in self.in_file(document, name)]
        for document in self._settings:
            found += self._in_strings(document, name)
        return found

    def in_file(self, document: Document, name: str) -> Iterator[Access]:
        if not (document.holds(name) and self._may_access(document, name)):
            return
        for each in spelled(document, name):
            if each.node and (access := self._access(each, each.node)):
                yield access
        yield from self._in_strings(document, name)

    def star_imports(self) -> list[Import]:
        items = (each for document in self.documents for each in star_imports(document))
        return [each for each in items if self.repair.origins.source_of(each) == self.module]

    @cached_property
    def computed(self) -> list[Occurrence]:
        """Where its names are looked up at run time, as by `getattr(m, name)` or `vars(m)`."""
        pattern = rf"\b(?:(getattr|hasattr)|vars|dir|getmembers)\(\s*[\w.]*\b({self._words})\b"
        pattern += rf"""(?(1),\s*(?!\s|["']\w+["']\s*[,)])|\s*[,)])|\b({self._words})\.__dict__"""
        found = []
        for own in self.repair.modules.documents(self.module):
            is_read = r"(?!\(\)(?:\[.*\] *=[^=]|\.update|\[[\"']))"
            found += [each for each in reads_of(own, "globals") if re.match(is_read, each.after)]
            found += [
                each for each in reads_of(own, "__name__") if each.before.endswith("modules[")
            ]
        for document in self.documents:
            text = whole_text(document)
            for match in re.finditer(pattern, text) if self._may_compute(text) else ():
                word = match[2] or match[3]
                row = text.count("\n", 0, match.start(2 if match[2] else 3))
                here = [each for each in spelled(document, word) if each.row == row]
                found += [e for e in here if e.role == "name" and self._is_meant(document, e.node)]
        return found

    def _may_compute(self, text: str) -> bool:
        return any(word in text for word in ("attr(", "vars(", "dir(", "getmembers", "__dict__"))

    def _access(self, each: Occurrence, node: Node) -> Access | None:
        document, origins = each.document, self.repair.origins
        if each.role == "name":
            kind = kind_of(node)
            item = import_at(document, node) if kind == "imported" else None
            if item and origins.source_of(item) == self.module:
                return Access("import", each, [])
            path = dotted(node) if kind == "attribute" else []
            if path[:-1] and self._is_meant(document, path[-2]):
                is_write = bool(node.parent and binder_of(node.parent))
                owner = [occurrence_at(document, part) for part in path[:-1]]
                return Access("attribute", each, owner, is_write)
        elif string := whole_string(each):
            holder = reflected_on(string)
            if holder and self._is_meant(document, holder):
                owner = [occurrence_at(document, part) for part in dotted(holder)]
                return Access("argument", each, owner, _is_written(string))
        elif (owner := words_before(each)) and is_type(each):
            first = origins.of(look_up(document, node, owner[0].word))
            if self.module in origins.along(first, [part.word for part in owner[1:]]):
                return Access("attribute", each, owner)
        return None

    def _is_meant(self, document: Document, node: Node | None) -> bool:
        path, origins = dotted(node), self.repair.origins
        if not path:
            return False
        variable = variable_of(document, path[0])
        found = origins.along(origins.of(variable), [*map(text_of, path[1:])])
        return self.module in found

    def _in_strings(self, document: Document, name: str) -> Iterator[Access]:
        origins = self.repair.origins
        for each, owner in dotted_strings(document, name):
            words = [part.word for part in owner]
            top = origins.modules.find(document.path, words[0]) if words else None
            if not top or (
                each.node and is_type(each) and look_up(document, each.node, words[0]).bindings
            ):
                continue
            is_named = origins.modules.find(document.path, ".".join(words)) == self.module
            if is_named or (words[1:] and self.module in origins.along([top], words[1:])):
                string = each.node and each.node.parent
                is_write = bool(string and _is_written(string)) and not each.after.startswith(".")
                yield Access("string", each, owner, is_write)

    def _may_access(self, document: Document, name: str) -> bool:
        """A look at the text spares most files a parse."""
        text = whole_text(document)
        for match in re.finditer(rf"{re.escape(name)}\b", text):
            before = text[max(match.start() - 200, 0) : match.start()]
            if re.search(rf"""\b(?:{self._words})(?:\s*[.:]|,\s*(?:\w+=)?["'])\s*\Z""", before):
                return True
        source = rf"(?:[\w.]*\b{re.escape(self._word)}|\.+)"
        lists = re.findall(
            rf"from\s+{source}\s*\\?\s*import\b\s*(\((?:#.*|[^)])*|(?:\\\n|.)*)", text
        )
        return any(name in re.findall(r"\w+", each) for each in lists)

    @cached_property
    def documents(self) -> list[Document]:
        project, sources = self.repair.project, self.repair.sources
        inside = [path for path in sources if is_under(path, self.module.path)]
        found = [*project.spelling(self._word, sources), *project.spelling("from .", inside)]
        for alias in self._aliases(found, only_in_packages=True):
            found += project.spelling(alias, sources)
        return [*dict.fromkeys(found)]

    @cached_property
    def _settings(self) -> list[Document]:
        return self.repair.project.spelling(self._word, settings_files(self.repair.project))

    @cached_property
    def _words(self) -> str:
        """A pattern for the names that the module goes by."""
        return "|".join(map(re.escape, {self._word, *self._aliases(self.documents)}))

    def _aliases(self, documents: list[Document], *, only_in_packages: bool = False) -> set[str]:
        pattern = rf"{re.escape(self._word)} +as +(\w+)"
        return {
            alias
            for document in documents
            if not only_in_packages or is_init(document)
            for alias in re.findall(pattern, whole_text(document))
        } - {self._word}


def is_init(document: Document) -> bool:
    return os.path.basename(document.path).startswith("__init__.")


@per_text
def whole_text(document: Document) -> str:
    return "\n".join(document.lines)


def _is_written(string: Node) -> bool:
    return bool(re.fullmatch(_WRITERS, text_of(callee_of(call_with(string)))))
