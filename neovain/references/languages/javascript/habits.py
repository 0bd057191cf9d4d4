"""How a file writes its imports, or else the files nearest to it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import TYPED, field, parts, script_of
from neovain.references.languages.javascript.specifiers import (
    COMPILED,
    is_relative,
    relative,
    split_suffix,
    through,
)
from neovain.references.languages.javascript.statements import Form, Statement, form_of, statements
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of

_Vote = TypeVar("_Vote")

_MOST_FILES = 12
_ENDED = ("import_statement", "lexical_declaration", "expression_statement", "export_statement")


class Habits:
    """The first file that shows a habit decides it."""

    def __init__(self, modules: Modules, document: Document, *models: Document) -> None:
        self._modules, self._document, self._models = modules, document, models

    @cached_property
    def form(self) -> Form | None:
        """None among scripts, which share their names without imports."""
        path = self._document.path
        own = next(filter(None, map(form_of, (self._document, *self._models))), None)
        is_module = self._modules.configs.package_of(path)[1].get("type") == "module"
        default: Form | None = "import" if is_module or path.endswith(TYPED) else None
        return own or default or self._first(lambda each: filter(None, [form_of(each)]), None)

    @cached_property
    def exports_one_by_one(self) -> bool:
        """As in `exports.a = a`, rather than `module.exports = { a }`."""
        lines = (line for each in (self._document, *self._models) for line in each.lines)
        return any(line.startswith("exports.") for line in lines)

    @cached_property
    def quote(self) -> str:
        return self._by_imports(lambda each: [text_of(each.source)[0]], '"')

    @cached_property
    def semicolon(self) -> str:
        def votes(document: Document) -> Iterator[bool]:
            for each in parts(script_of(document).root):
                if (node := field(each, "declaration") or each).type in _ENDED:
                    yield node.children[-1].type == ";"

        return ";" if self._first(votes, True) else ""

    @cached_property
    def padding(self) -> str:
        def votes(statement: Statement) -> list[bool]:
            text = text_of(statement.braces)
            return [text[1] == " "] if len(text) > 2 and "\n" not in text else []

        return " " if self._by_imports(votes, True) else ""

    @cached_property
    def has_one_name_each(self) -> bool:
        """Whether the file repeats a module, rather than list its names."""
        listing = [s for s in statements(self._document) if s.braces and s.source and not s.is_type]
        is_repeated = len({(each.form, each.specifier) for each in listing}) < len(listing)
        return is_repeated and all(len(each.names) == 1 for each in listing)

    @cached_property
    def marks_types(self) -> bool:
        options = self._modules.configs.options(self._document.path)
        marked = (n.is_type for each in self._files() for s in statements(each) for n in s.names)
        return bool(options.get("verbatimModuleSyntax")) or any(marked)

    def specifier_for(self, target: str) -> str:
        importer, (stem, suffix) = self._document.path, split_suffix(target)
        path = self._modules.without_suffix(target)
        if style := self._suffix_style:
            path = target if style == "own" else stem + COMPILED.get(suffix, suffix)
        is_beside = os.path.dirname(importer) == os.path.dirname(target)
        aliased = next(through(self._modules.configs.aliases(importer), path), None)
        if aliased and self._uses_aliases(is_beside):
            return aliased
        return relative(importer, path)

    @cached_property
    def _suffix_style(self) -> str:
        """Empty for no suffix."""

        def votes(document: Document) -> Iterator[str]:
            for each in statements(document):
                if is_relative(each.specifier) and self._modules.module(document, each.specifier):
                    suffix = os.path.splitext(each.specifier)[1]
                    is_compiled = suffix in (".js", ".jsx", ".mjs", ".cjs")
                    yield "own" if suffix in TYPED else "compiled" if is_compiled else ""

        configs, path = self._modules.configs, self._document.path
        options = configs.options(path)
        if path.endswith(TYPED):
            is_needed = str(options.get("module")).lower().startswith("node")
        else:
            is_needed = self.form == "import"
        return self._first(votes, "compiled" if is_needed else "")

    def _uses_aliases(self, is_beside: bool) -> bool:
        """Many projects keep relative paths for the same folder."""

        def votes(document: Document) -> Iterator[bool]:
            for each in statements(document):
                module = self._modules.module(document, each.specifier)
                folder = os.path.dirname(document.path)
                if module and is_beside == (os.path.dirname(module.path) == folder):
                    yield not is_relative(each.specifier)

        return self._first(votes, False)

    def _by_imports(self, votes: Callable[[Statement], list[_Vote]], default: _Vote) -> _Vote:
        def of_file(document: Document) -> Iterator[_Vote]:
            return (vote for each in statements(document) if each.source for vote in votes(each))

        return self._first(of_file, default)

    def _first(self, votes: Callable[[Document], Iterable[_Vote]], default: _Vote) -> _Vote:
        for document in self._files():
            if counts := Counter(votes(document)):
                return counts.most_common(1)[0][0]
        return default

    def _files(self) -> Iterator[Document]:
        yield from (self._document, *self._models)
        yield from self._nearest

    @cached_property
    def _nearest(self) -> list[Document]:
        modules, own = self._modules, self._document.path
        paths = sorted(modules.sources, key=lambda path: -len(os.path.commonpath([own, path])))
        found = filter(None, map(modules.project.document, paths[:_MOST_FILES]))
        return [each for each in found if not modules.is_built(each)]
