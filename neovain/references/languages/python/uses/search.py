"""What one search for uses knows of the project. It holds until a document is edited."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.references.languages.python.definitions import Class, Function, class_of
from neovain.references.languages.python.hierarchy import Hierarchy
from neovain.references.languages.python.identifiers import binds, identifiers, spelled
from neovain.references.languages.python.modules import Modules, is_test_path
from neovain.references.languages.python.origins import Origins
from neovain.references.languages.python.scopes import variable_of
from neovain.references.languages.python.texts import Texts
from neovain.references.languages.python.uses.examples import Example, example_rows
from neovain.references.languages.python.uses.fixtures import Fixtures
from neovain.references.languages.python.uses.vocabulary import COMMON, modules_with
from neovain.references.languages.python.values import ExactValues, Values
from neovain.references.occurrences import Occurrence
from neovain.references.resolver import Resolver
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.servers.server import Server

_TEXTS = (".rst", ".md", ".txt", ".doctest")
_RUNNERS = (".toml", ".cfg", ".ini", ".yml", ".yaml", ".sh", "Makefile", "justfile")
_RUNS_STRINGS = r"""(?<![\w.])(exec|eval)\(|["']-c["']|makepyfile"""
_RUNS_DOCTESTS = r"--x?doctest|-m x?doctest|import .*doctest|from doctest|ext\.doctest|sybil"
_RUNS_TEXTS = r"doctest-glob|-m doctest|testfile|DocFile|ext\.doctest|sybil"


class Search:
    def __init__(self, resolver: Resolver, modules: Modules) -> None:
        self.project, self.modules, self._resolver = resolver.project, modules, resolver
        self.code = Texts(self.project, self.project.sources(resolver.language))
        self.holding, self.matches = self.code.holding, self.code.matches
        self.origins = Origins(modules, guess=True)
        self.values = Values(self.origins)
        self.exact = ExactValues(self.values)
        self.hierarchy = Hierarchy(self.values, self.code)
        self.fixtures = Fixtures(self.code.with_word)
        self.values.suppliers = self.fixtures.supplying
        self.values.overriding = self._overriding
        self.examples: dict[str, Example] = {}
        """Those that have been read, by their paths."""
        self.probed: dict[object, set[str]] = {}
        """What ty has said of libraries' classes."""
        self.keeps_name = False
        """The thing is not to be renamed, so the names that are made from its own stay too."""
        self._code_with: dict[str, list[Document]] = {}
        self._examples: dict[tuple[Document, range], Example] = {}

    @cached_property
    def server(self) -> "Server":
        return self._resolver.server

    def other_files(self, text: str, endings: tuple[str, ...]) -> list[Document]:
        paths = (path for path in self._other_paths if path.endswith(endings))
        return self.project.spelling(text, (path for path in paths if not holds_secrets(path)))

    def code_with(self, word: str) -> list[Document]:
        """The Python files and the doctests that hold a word."""
        if word not in self._code_with:
            self._code_with[word] = [*self.code.with_word(word), *self.examples_with(word)]
        return self._code_with[word]

    def examples_with(self, word: str) -> list[Example]:
        hosts = [each for each in self.code.with_word(word) if each.holds(">>>")]
        hosts = hosts if hosts and self._runs(_RUNS_DOCTESTS) else []
        if self._runs(_RUNS_TEXTS):
            hosts += self.other_files(word, _TEXTS)
        keys = [(host, rows) for host in hosts for rows in example_rows(host, word)]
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
        documents = self.code.with_word(f"def {name}")
        parents = ((each, node.parent) for each in documents for node in identifiers(each, name))
        return [
            Function(d, node) for d, node in parents if node and node.type == "function_definition"
        ]

    def is_common(self, name: str) -> bool:
        """Whether builtins have such an attribute, or objects of a module that is imported here."""
        return name in COMMON or any(map(self._imports, modules_with(name)))

    def is_defined(self, name: str) -> bool:
        """Whether some line looks as if it defined such an attribute."""
        return self.matches(name, rf"(def|class) {name}\b|\b{name} *(:.*)?=[^=]|^\s+{name}:")

    def runs_strings(self, document: Document) -> bool:
        """Whether the strings of a file may be run as code."""
        if re.search(_RUNS_STRINGS, self.code.by_path.get(document.path, "")):
            return True
        others = (each for each in self.holding("exec(") if not self.is_test(each))
        return not self.is_test(document) and any(
            re.search(r"(?<![\w.])exec\(", self.code.by_path[e.path]) for e in others
        )

    def document_at(self, path: str) -> Document | None:
        """None for an installed package, even one within the project's folder."""
        return self.project.document(path) if path in self.code.by_path else self.examples.get(path)

    def is_test(self, document: Document) -> bool:
        return is_test_path(self.project.root, document.path) or isinstance(document, Example)

    def _overriding(self, of: Class, name: str) -> list[Class]:
        """Those of its descendants that bind a name in their bodies."""
        bound = (
            variable_of(d, n)
            for d in self.holding(f"  {name} = ")
            for n in identifiers(d, name)
            if binds(n)
        )
        owners = dict.fromkeys(class_of(each) for each in bound if each.is_member)
        return [each for each in owners if each != of and of in self.values.ancestors(each)]

    @cached_property
    def _other_paths(self) -> list[str]:
        return [path for path in self.project.paths() if path not in self.code.by_path]

    def _imports(self, module: str) -> bool:
        return self.matches(f" {module}", rf"^\s*(from|import) .*\b{module}\b")

    def _runs(self, pattern: str) -> bool:
        return bool(self._doctest_lines and re.search(pattern, self._doctest_lines))

    @cached_property
    def _doctest_lines(self) -> str:
        settings = self.other_files("doctest", _RUNNERS)
        lines = [each.lines[row] for each in settings for row in each.rows_with("doctest")]
        return "\n".join(
            [*lines, *self.code.lines_with("doctest"), *self.code.lines_with("from sybil")]
        )
