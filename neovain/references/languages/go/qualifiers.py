"""Write a name so that it means the same in another file, or once its package is another."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import count
from typing import NamedTuple

from neovain.references.languages.go import source
from neovain.references.languages.go.packages import Package, Packages, assumed_name, qualifier_of
from neovain.references.languages.go.scopes import local_declaration
from neovain.references.languages.go.source import Import
from neovain.references.occurrences import Changes, names
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


class Reference(NamedTuple):
    """A use of some package's top-level name."""

    document: Document
    node: Node
    package: Package | None
    """Where the name is to be declared. None for a package from outside the project."""
    path: str
    """That package's import path."""
    preferred: str
    """What to call the package."""

    @property
    def name(self) -> str:
        return text_of(self.node)


class Qualifiers:
    """The changes and the new imports for references that are to stand in one file."""

    def __init__(
        self,
        packages: Packages,
        file: Document,
        package: Package,
        arriving: Container[str],
        references: list[Reference],
    ) -> None:
        """`arriving` are the names that the file's package is to gain."""
        self._packages, self._file, self._package = packages, file, package
        self._arriving, self._imported = arriving, packages.imported(file).copy()
        self.changes: Changes = defaultdict(list)
        self.imports: list[Import] = []
        by_path = defaultdict(list)
        for each in references:
            if each.package == package or Import(each.path, ".") in source.imports(file).values():
                self._qualify(each, "")
            else:
                by_path[each.path].append(each)
        for path, its in by_path.items():
            name = self._import(path, its)
            for each in its:
                self._qualify(each, name)

    def _import(self, path: str, references: list[Reference]) -> str:
        def is_hidden(name: str) -> bool:
            return any(local_declaration(e.document, e.node, name) for e in references)

        present = [name for name, each in self._imported.items() if each.path == path]
        if name := next((each for each in present if not is_hidden(each)), ""):
            return name
        first = references[0]
        name = next(n for n in _names(first) if not (is_hidden(n) or self._is_taken(n)))
        old = self._packages.imported(first.document).get(name)
        own = first.package.name if first.package else assumed_name(path)
        new = old if old and old.path == path else Import(path, "" if name == own else name)
        self._imported[name] = new
        self.imports.append(new)
        return name

    def _is_taken(self, name: str) -> bool:
        if name in self._imported or name in self._arriving:
            return True
        declared = self._packages.declarations(self._package, name)
        return bool(declared) or uses_predeclared(self._packages, self._file, name)

    def _qualify(self, reference: Reference, name: str) -> None:
        document, qualifier = reference.document, qualifier_of(reference.node)
        if text_of(qualifier) != name:
            start, end = source.extent(document, qualifier or reference.node)
            dot = qualifier and qualifier.next_sibling
            end = document.point(dot.end_point) if dot else start
            self.changes[document].append((start, end, f"{name}." if name else ""))


def uses_predeclared(packages: Packages, document: Document, name: str) -> bool:
    """Whether a file has the name where nothing of the project's declares it."""
    return any(
        is_predeclared(packages, document, source.node_of(e)) for e in names([document], name)
    )


def is_predeclared(packages: Packages, document: Document, node: Node) -> bool:
    is_plain = node.type in ("identifier", "type_identifier") and not qualifier_of(node)
    return is_plain and not (source.may_be_field_key(node) or packages.meaning(document, node))


def _names(reference: Reference) -> Iterator[str]:
    name, parents = reference.preferred, reference.path.split("/")[:-1]
    yield name
    if parents and re.fullmatch("[a-z]+", parents[-1]):
        yield parents[-1] + name
    yield f"{name}pkg"
    yield from (f"{name}{number}" for number in count(2))
