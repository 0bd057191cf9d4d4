"""A project's packages, and what a name means wherever that does not depend on types."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from neovain.references.languages.go import source
from neovain.references.languages.go.constraints import constraint_of
from neovain.references.languages.go.modules import Modules, is_standard, is_vendored
from neovain.references.languages.go.scopes import local_declaration
from neovain.references.languages.go.source import Import, is_field
from neovain.references.occurrences import Occurrence, names
from neovain.references.project import Project
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


class Package(NamedTuple):
    """An external test package shares its folder with the one that it tests."""

    folder: str
    name: str
    script: str = ""
    """The path of its only file, for a program that no build takes in."""


Meaning = Node | Import | Package | None
"""A local declaration, an import, or the package at whose top level the name is declared."""


class Packages:
    """Make another once files have been renamed, or have gained or lost imports or names."""

    def __init__(self, project: Project) -> None:
        self.project, self.modules = project, Modules(project)
        self._files: dict[str, dict[Package, list[Document]]] = {}
        self._declared: dict[tuple[Package, str], list[Occurrence]] = {}
        self._imported: dict[Document, dict[str, Import]] = {}
        self._packages: dict[Document, Package] = {}

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        """The Go files of each folder."""
        paths = defaultdict(list)
        for path in self.project.paths([".go"]):
            if not is_vendored(path, self.project.root):
                paths[os.path.dirname(path)].append(path)
        return dict(paths)

    def spelling(self, text: str) -> list[Document]:
        return self.project.spelling(text, (p for its in self.paths.values() for p in its))

    def package_of(self, document: Document) -> Package:
        if document not in self._packages:
            clause = source.package_clause(document)
            name = clause.word if clause else ""
            is_script = name == "main" and constraint_of(document) == "ignore"
            script = document.path if is_script else ""
            self._packages[document] = Package(os.path.dirname(document.path), name, script)
        return self._packages[document]

    def files(self, package: Package) -> list[Document]:
        return self.in_folder(package.folder).get(package, [])

    def in_folder(self, folder: str) -> dict[Package, list[Document]]:
        if folder not in self._files:
            files = self._files[folder] = {}
            for document in filter(None, map(self.project.document, self.paths.get(folder, []))):
                if source.package_clause(document):
                    files.setdefault(self.package_of(document), []).append(document)
        return self._files[folder]

    def package_in(self, folder: str) -> Package | None:
        """The one that an import of the folder gives."""
        sizes = Counter[Package]()
        for package, files in self.in_folder(folder).items():
            if not (package.script or package.name.endswith("_test")):
                sizes[package] = sum(constraint_of(each) != "ignore" for each in files)
        return sizes.most_common(1)[0][0] if sizes else None

    def imported_package(self, document: Document, path: str) -> Package | None:
        """None for one from outside the project."""
        importer = os.path.dirname(document.path)
        folder = self.modules.folder_of(path, importer)
        if not (folder or is_standard(path) or self.modules.path_of(importer)):
            tails = {f: f[len(self.project.root) :].replace(os.sep, "/") for f in self.paths}
            fitting = [f for f, tail in tails.items() if tail and path.endswith(tail)]
            folder = max(fitting, key=len, default=None)
        return self.package_in(folder) if folder else None

    def declarations(self, package: Package, name: str) -> list[Occurrence]:
        """At its top level. Each platform may have its own."""
        if (package, name) not in self._declared:
            files = [each for each in self.files(package) if each.holds(name)]
            found = [(f, n) for f in files for n in source.top_level_names(f).get(name, [])]
            self._declared[package, name] = [source.occurrence_of(*each) for each in found]
        return self._declared[package, name]

    def name_of(self, document: Document, each: Import) -> str:
        """For a package from outside the project, it is the name that its path suggests."""
        package = None if each.alias else self.imported_package(document, each.path)
        return each.alias or (package.name if package else assumed_name(each.path))

    def imported(self, document: Document, coming: Iterable[Import] = ()) -> dict[str, Import]:
        """A file's imports, by the names that they go by. Those that are `coming` count too."""
        if document not in self._imported:
            every = [*source.imports(document).values(), *coming]
            named = [each for each in every if each.alias not in (".", "_")]
            found = self._imported[document] = {self.name_of(document, e): e for e in named}
            self._correct_names(document, found)
        return self._imported[document]

    def meaning(self, document: Document, node: Node) -> Meaning:
        """None for a member, a builtin and a name from outside the project.

        A key in a literal is taken for a variable, though it may be a field.
        """
        if qualifier := qualifier_of(node):
            found = self.meaning(document, qualifier)
            if isinstance(found, Import):
                return self.imported_package(document, found.path)
            return None
        if node.type == "field_identifier" or is_package_name(node):
            return None
        return self.lookup(document, node, text_of(node))

    def lookup(self, document: Document, node: Node, name: str) -> Meaning:
        """What a name would mean where a node stands."""
        local = local_declaration(document, node, name)
        if local or node.type == "label_name":
            return local
        if name in self.imported(document):
            return self.imported(document)[name]
        packages = [self.package_of(document)]
        if source.is_exported(name):
            dotted = [e.path for e in source.imports(document).values() if e.alias == "."]
            packages += filter(None, (self.imported_package(document, e) for e in dotted))
        return next((each for each in packages if self.declarations(each, name)), None)

    def is_member(self, document: Document, node: Node) -> bool:
        """Whether it is a field or a method, other than as a key in a literal."""
        if qualifier := qualifier_of(node):
            return not isinstance(self.meaning(document, qualifier), Import)
        return node.type == "field_identifier"

    def _correct_names(self, document: Document, imported: dict[str, Import]) -> None:
        """An import that seems unused goes by the qualifier that nothing else explains."""
        guessed = [n for n, e in imported.items() if not (e.alias or is_standard(e.path))]
        unused = [
            name
            for name in guessed
            if not self.imported_package(document, imported[name].path)
            and not any(each.node and is_qualifier(each.node) for each in names([document], name))
        ]
        if not unused:
            return
        qualifiers = filter(is_qualifier, source.identifiers(document.root))
        unknown = {text_of(n) for n in qualifiers if not self.lookup(document, n, text_of(n))}
        for name in unused:
            alike = [each for each in unknown if each in imported[name].path.replace("-", "")]
            if len(fitting := alike or [*unknown]) == 1:
                unknown.remove(fitting[0])
                imported[fitting[0]] = imported.pop(name)


def qualifier_of(node: Node) -> Node | None:
    """The `a` of `a.b`, given the `b`. It may be a package or a variable."""
    if is_field(node, "selector_expression", "field") or is_field(node, "qualified_type", "name"):
        first = node.parent.children[0] if node.parent else node
        return first if first.type.endswith("identifier") else None
    return None


def is_qualifier(node: Node) -> bool:
    is_operand = is_field(node, "selector_expression", "operand")
    return is_operand or is_field(node, "qualified_type", "package")


def is_package_name(node: Node) -> bool:
    return bool(node.parent and node.parent.type == "package_clause")


def assumed_name(path: str) -> str:
    """`yaml` for `example.org/go-yaml.v3`, and `chi` for `example.org/chi/v5`."""
    last = re.sub(r"/v\d+$", "", path).rpartition("/")[2].removeprefix("go-")
    return re.split(r"\W", last)[0]
