"""What one search for uses knows of the project. It holds until a document is edited."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.references.languages.python.definitions import Function
from neovain.references.languages.python.hierarchy import Hierarchy
from neovain.references.languages.python.identifiers import identifiers, spelled
from neovain.references.languages.python.modules import Modules
from neovain.references.languages.python.origins import Origins
from neovain.references.languages.python.uses.examples import Example, example_rows
from neovain.references.languages.python.uses.fixtures import Fixtures
from neovain.references.languages.python.values import ExactValues, Values
from neovain.references.occurrences import Occurrence
from neovain.references.resolver import Resolver
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.servers.server import Server

_TEXTS = (".rst", ".md", ".txt", ".doctest")
_RUNNERS = (".toml", ".cfg", ".ini", ".yml", ".yaml", ".sh", "Makefile", "justfile")
_RUNS_DOCTESTS = r"--x?doctest|-m x?doctest|import .*doctest|from doctest|ext\.doctest"


class Search:
    def __init__(self, resolver: Resolver, modules: Modules) -> None:
        self.project, self.modules, self._resolver = resolver.project, modules, resolver
        self.sources = dict.fromkeys(self.project.sources(resolver.language))
        self.origins = Origins(modules, guess=True)
        self.values = Values(self.origins)
        self.exact = ExactValues(self.values)
        self.hierarchy = Hierarchy(self.values)
        self.fixtures = Fixtures(self.holding)
        self.values.suppliers = self.fixtures.supplying
        self.examples: dict[str, Example] = {}
        """Those that have been read, by their paths."""
        self._holding: dict[str, list[Document]] = {}
        self._examples: dict[tuple[Document, range], Example] = {}

    @cached_property
    def server(self) -> "Server":
        return self._resolver.server

    def holding(self, text: str) -> list[Document]:
        """The Python files that hold a text."""
        if text not in self._holding:
            self._holding[text] = self.project.spelling(text, self.sources)
        return self._holding[text]

    def other_files(self, text: str, endings: Iterable[str]) -> list[Document]:
        paths = [path for path in self.project.paths(endings) if not holds_secrets(path)]
        return self.project.spelling(text, paths)

    def code_with(self, word: str) -> list[Document]:
        """The Python files and the doctests that hold a word."""
        return [*self.holding(word), *self.examples_with(word)]

    def examples_with(self, word: str) -> list[Example]:
        hosts = [*self.holding(word), *self.other_files(word, _TEXTS)]
        keys = [(host, rows) for host in hosts for rows in example_rows(host, word)]
        if not (keys and self._runs_doctests):
            return []
        for key in keys:
            if key not in self._examples:
                example = self._examples[key] = Example(*key, self.origins)
                self.examples[example.path] = example
        return [self._examples[key] for key in keys]

    def names(self, word: str) -> list[Occurrence]:
        return [o for each in self.code_with(word) for o in identifiers(each, word).values()]

    def texts(self, word: str) -> list[Occurrence]:
        """In strings and comments."""
        found = (o for each in self.code_with(word) for o in spelled(each, word))
        return [each for each in found if each.role == "text"]

    def functions_named(self, name: str) -> list[Function]:
        documents = self.holding(f"def {name}")
        parents = ((each, node.parent) for each in documents for node in identifiers(each, name))
        return [
            Function(d, node) for d, node in parents if node and node.type == "function_definition"
        ]

    def matches(self, text: str, pattern: str) -> bool:
        """Whether a line of Python that holds a text has a match."""
        return any(_matches(each, text, pattern) for each in self.holding(text))

    def document_at(self, path: str) -> Document | None:
        """None for an installed package, even one within the project's folder."""
        return self.project.document(path) if path in self.sources else self.examples.get(path)

    def is_test(self, document: Document) -> bool:
        parts = os.path.relpath(document.path, self.project.root).split(os.sep)
        is_named = any(
            re.match(r"(?:test(?:s|_.*|suite)?|conftest|.*_tests?)(?:\.py)?$", p) for p in parts
        )
        return is_named or isinstance(document, Example)

    @cached_property
    def _runs_doctests(self) -> bool:
        documents = [*self.holding("doctest"), *self.other_files("doctest", _RUNNERS)]
        return any(_matches(each, "doctest", _RUNS_DOCTESTS) for each in documents) or bool(
            self.holding("from sybil")
        )


def _matches(document: Document, text: str, pattern: str) -> bool:
    return any(re.search(pattern, document.lines[row]) for row in document.rows_with(text))
