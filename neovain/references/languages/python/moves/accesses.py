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
from neovain.references.languages.python.moves.candidates import Candidates
from neovain.references.languages.python.moves.dotted_strings import (
    dotted_strings,
    words_before,
)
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
from neovain.syntax.document import Document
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
    def __init__(self, repair: Repair, module: Module) -> None:
        self.repair, self.module = repair, module
        self.candidates = Candidates(repair, module)

    def to(self, name: str) -> list[Access]:
        found = [
            each for file in self.candidates.holding(name) for each in self.in_file(file, name)
        ]
        for document in self.repair.project.spelling(name, self._settings):
            found += self._in_strings(document, name)
        return found

    def in_file(self, document: Document, name: str) -> Iterator[Access]:
        if not (document.holds(name) and self.candidates.may_access(document, name)):
            return
        for each in spelled(document, name):
            if each.node and (access := self._access(each, each.node)):
                yield access
        yield from self._in_strings(document, name)

    def star_imports(self) -> list[Import]:
        items = (
            each for file in self.candidates.holding("import *") for each in star_imports(file)
        )
        return [each for each in items if self.repair.origins.source_of(each) == self.module]

    def _access(self, each: Occurrence, node: Node) -> Access | None:
        document, origins = each.document, self.repair.origins
        if each.role == "name":
            kind = kind_of(node)
            item = import_at(document, node) if kind == "imported" else None
            if item and origins.source_of(item) == self.module:
                return Access("import", each, [])
            path = dotted(node) if kind == "attribute" else []
            if path[:-1] and self.is_meant(document, path[-2]):
                is_write = bool(node.parent and binder_of(node.parent))
                owner = [occurrence_at(document, part) for part in path[:-1]]
                return Access("attribute", each, owner, is_write)
        elif string := whole_string(each):
            holder = reflected_on(string)
            if holder and self.is_meant(document, holder):
                owner = [occurrence_at(document, part) for part in dotted(holder)]
                return Access("argument", each, owner, _is_written(string))
        elif (owner := words_before(each)) and is_type(each):
            first = origins.of(look_up(document, node, owner[0].word))
            if self.module in origins.along(first, [part.word for part in owner[1:]]):
                return Access("attribute", each, owner)
        return None

    def is_meant(self, document: Document, node: Node | None) -> bool:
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

    @cached_property
    def _settings(self) -> list[str]:
        return self.repair.project.may_spell(self.candidates.word, self.repair.settings)


def is_init(document: Document) -> bool:
    return os.path.basename(document.path).startswith("__init__.")


def _is_written(string: Node) -> bool:
    return bool(re.fullmatch(_WRITERS, text_of(callee_of(call_with(string)))))
