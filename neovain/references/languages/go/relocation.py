"""What has to change when top-level declarations go to another file, of any package."""

import os
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import a_few
from neovain.references.languages.go import imports, source
from neovain.references.languages.go.expected import expected_names
from neovain.references.languages.go.packages import Package, qualifier_of
from neovain.references.languages.go.qualifiers import Qualifiers, Reference
from neovain.references.languages.go.source import Import
from neovain.references.occurrences import Changes, names
from neovain.references.uses import place
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

Declarations = dict[Document, list[Node]]


class Repairs(NamedTuple):
    """For each file."""

    qualifiers: Changes
    """These add and remove no line."""
    imports: dict[Document, list[Import]]
    released: dict[Document, set[str]]
    """The imports that it may no longer need."""

    @property
    def documents(self) -> list[Document]:
        return [*dict.fromkeys([*self.qualifiers, *self.imports, *self.released])]

    def make(self, resolver: "GoResolver") -> None:
        """Old imports go first, so that a file with one keeps its layout."""
        for document, changes in self.qualifiers.items():
            document.change(changes)
        resolver.forget()
        for document, released in self.released.items():
            resolver.packages.imported(document, self.imports.get(document, []))
            imports.drop_unused(resolver.packages, document, released)
        for document, new in self.imports.items():
            imports.add(document, new)
        resolver.forget()


class Relocation:
    """It edits nothing until it is told to."""

    def __init__(
        self,
        resolver: "GoResolver",
        moved: Declarations,
        target: Package,
        destination: Document | None,
        *,
        is_copy: bool = False,
    ) -> None:
        """With no `destination`, they are whole files."""
        self.resolver, self.packages, self.moved = resolver, resolver.packages, moved
        self.target, self.destination, self.is_copy = target, destination, is_copy
        self._nodes = {document: {*nodes} for document, nodes in moved.items()}
        self.names = dict.fromkeys(
            (self.packages.package_of(document), text_of(name))
            for document, nodes in moved.items()
            for node in nodes
            for name in source.declared_by(node)
            if text_of(name) not in ("_", "init")
        )
        self.inner = self._less_fields([*self._inner()])
        """The references in what moves."""
        self.outer = [] if is_copy else self._less_fields([*self._outer()])
        """The other references to it, if its package changes."""

    @property
    def leaves_package(self) -> bool:
        return any(self.packages.package_of(each) != self.target for each in self.moved)

    def is_moved(self, document: Document, node: Node) -> bool:
        nodes = self._nodes.get(document)
        return bool(nodes and not nodes.isdisjoint([node, *source.ancestors(node)]))

    def user_of(self, reference: Reference) -> Package:
        """The package in which it is to stand."""
        is_moved = self.is_moved(reference.document, reference.node)
        return self.target if is_moved else self.packages.package_of(reference.document)

    def identifiers(self) -> Iterator[tuple[Document, Node]]:
        for document, nodes in self.moved.items():
            yield from ((document, each) for node in nodes for each in source.identifiers(node))

    def repairs(self) -> "Repairs":
        by_file: dict[tuple[Document, Package], list[Reference]] = defaultdict(list)
        for each in self.inner:
            by_file[self.destination or each.document, self.target].append(each)
        for each in self.outer:
            by_file[each.document, self.user_of(each)].append(each)
        changes: Changes = defaultdict(list)
        new: dict[Document, list[Import]] = defaultdict(list)
        for (file, package), references in by_file.items():
            arriving = {name for _, name in self.names} if package == self.target else set()
            qualifiers = Qualifiers(self.packages, file, package, arriving, references)
            new[file] += qualifiers.imports
            for document, edits in qualifiers.changes.items():
                changes[document] += edits
        if self.destination:
            present = source.imports(self.destination).values()
            new[self.destination] += {each for each in self._dot_imports() if each not in present}
        released: dict[Document, set[str]] = defaultdict(set)
        has_left = self.leaves_package and not self.is_copy  # an old import could close a cycle
        for each in self.outer + (self.inner if has_left else []):
            released[each.document].add(text_of(qualifier_of(each.node)) or ".")
        return Repairs(changes, new, released)

    def warn_of_expected(self) -> None:
        for package, name in () if self.is_copy else self.names:
            found = expected_names(self.packages, package, name) if package != self.target else []
            if found:
                places = a_few([*dict.fromkeys(map(place, found))])
                message = f"{name} now prints as {self.target.name}.{name}, unlike at {places}"
                file = found[0].document.name
                self.resolver.warnings.append(Diagnostic("warning", "still_used", message, file))

    def _inner(self) -> Iterator[Reference]:
        for document, node in self.identifiers():
            meaning, qualifier = self.packages.meaning(document, node), qualifier_of(node)
            if isinstance(meaning, Package):
                yield self._reference(document, node, meaning)
            elif qualifier and isinstance(
                its := self.packages.meaning(document, qualifier), Import
            ):
                yield Reference(document, node, None, its.path, text_of(qualifier))

    def _outer(self) -> Iterator[Reference]:
        packages = self.packages
        for package, name in (each for each in self.names if each[0] != self.target):
            files = packages.spelling(name) if source.is_exported(name) else packages.files(package)
            for each in names(files, name):
                document, node = each.document, source.node_of(each)
                if packages.meaning(document, node) == package and not self.is_moved(
                    document, node
                ):
                    yield self._reference(document, node, package)

    def _reference(self, document: Document, node: Node, package: Package) -> Reference:
        qualifier = qualifier_of(node)
        if (package, text_of(node)) in self.names:
            package, qualifier = self.target, None
        old = self.packages.imported(document).get(text_of(qualifier))
        path = old.path if old else self.packages.modules.path_of(package.folder)
        return Reference(document, node, package, path or "", text_of(qualifier) or package.name)

    def _less_fields(self, references: list[Reference]) -> list[Reference]:
        """A key in a literal may be a field that is spelled like a top-level name."""
        keys = [each for each in references if source.may_be_field_key(each.node)]
        if not (keys and self.leaves_package):
            return references
        found = [source.occurrence_of(each.document, each.node) for each in keys]
        fields = set()
        for key, answer in zip(keys, self.resolver.builds.definitions(found), strict=True):
            package = self.packages.meaning(key.document, key.node)
            assert isinstance(package, Package)
            if not any(e.location in answer for e in self.packages.declarations(package, key.name)):
                fields.add(key)
        return [each for each in references if each not in fields]

    def _dot_imports(self) -> Iterator[Import]:
        """Nothing tells which of those from outside the project has given a name."""
        found = self.identifiers()
        for document in {d for d, node in found if imports.unexplained(self.packages, d, node)}:
            for each in source.imports(document).values():
                if each.alias == "." and not self.packages.imported_package(document, each.path):
                    yield each


def package_for(resolver: "GoResolver", path: str, origin: Package) -> Package:
    """That of a new file, which takes in declarations from `origin`."""
    folder = os.path.dirname(path)
    is_external = origin.name.endswith("_test") and path.endswith("_test.go")
    if folder == origin.folder and (is_external or not origin.name.endswith("_test")):
        return origin._replace(script="")
    present = resolver.packages.package_in(folder)
    name = present.name if present else source.name_for_folder(folder)
    return Package(folder, f"{name}_test" if is_external else name)
