"""Packages that go to other folders: their import paths, their names, and go.mod's folders."""

import os
import re
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.languages.go import source
from neovain.references.languages.go.expected import expected, expected_alone, expected_qualifiers
from neovain.references.languages.go.modules import LOCAL_PATH, may_import
from neovain.references.languages.go.packages import Package, is_qualifier
from neovain.references.languages.go.qualifiers import uses_predeclared
from neovain.references.languages.go.source import Import, node_of
from neovain.references.occurrences import Changes, names, occurrences
from neovain.references.uses import place
from neovain.store.paths import with_slashes
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

_TEXTS = (".go", ".md", ".proto", ".sh", ".yaml", ".yml", "Makefile", "Dockerfile")


class _Imported(NamedTuple):
    """An import that a move concerns, at either end."""

    document: Document
    spec: Node
    folder: str
    """Where the package is to be."""
    alias: str


class PackageMoves:
    """It is made before the files have their new paths, and `finish` is called after."""

    def __init__(self, resolver: "GoResolver", folders: dict[str, str], paths: dict[str, str]):
        """`folders` and `paths` give the new for each old one."""
        self._resolver, self._folders, packages = resolver, folders, resolver.packages
        self._changes: Changes = defaultdict(list)
        self._imports: list[_Imported] = []
        self._expecting: dict[Document, None] = {}
        self._kept: dict[str, bool] = {}
        self._module_roots = {f for f in folders if os.path.join(f, "go.mod") in paths}
        self._old_paths = {packages.modules.path_of(each): new for each, new in folders.items()}
        moved = [d for f in folders for its in packages.in_folder(f).values() for d in its]
        words = {os.path.basename(packages.modules.path_of(each) or each) for each in folders}
        importers = [each for word in sorted(words) for each in packages.spelling(word)]
        for document in dict.fromkeys(moved + importers):
            for spec, each in source.imports(document).items():
                package = packages.imported_package(document, each.path)
                if package and (package.folder in folders or document in moved):
                    alias = self._rename_qualifiers(document, each, package)
                    folder = folders.get(package.folder, package.folder)
                    self._imports.append(_Imported(document, spec, folder, alias))
        for document in moved:
            self._rename_clause(document)
        for package in dict.fromkeys(map(packages.package_of, moved)):
            if (new := self._new_name(package)) != package.name:
                for found in expected_qualifiers(packages, package):
                    if not found.before.endswith("/"):  # that is a part of a path
                        self._changes[found.document].append(found.replaced(new))
        self._find_broken_paths(moved, paths)
        if folders:
            self._follow_modules(paths)

    @property
    def documents(self) -> list[Document]:
        return [*self._changes, *(each.document for each in self._imports)]

    def finish(self) -> None:
        resolver, changes = self._resolver, self._changes
        for document in [each for each in changes if not each.path.endswith(".go")]:
            document.change(changes.pop(document))
        for document, spec, folder, alias in self._imports:
            new = Import(self._path_for(document, folder), alias)
            if new != source.imports(document)[spec]:
                changes[document].append((*source.extent(document, spec), str(new)))
        for document, edits in changes.items():
            document.change(edits)
        for old, folder in self._old_paths.items():
            path = resolver.packages.modules.path_of(folder)
            if old and path and old != path:
                self._repoint_expected(old, path)
                self._note_mentions(old)
        for document in self._expecting:
            message = "it expects import paths in some output; those were changed, but run its test"
            resolver.warnings.append(Diagnostic("warning", "still_used", message, document.name))

    def _new_name(self, package: Package) -> str:
        """One that was named after its folder follows it."""
        old, new = package.folder, self._folders.get(package.folder)
        name = package.name.removesuffix("_test")
        if not new or name == "main" or name != source.name_for_folder(old):
            return package.name
        if old in self._module_roots:  # its import path stays
            return package.name
        own = source.name_for_folder(new)
        if own in ("main", name) or self._is_expected(package._replace(name=name)):
            return package.name
        return own + package.name[len(name) :]

    def _is_expected(self, package: Package) -> bool:
        if package.folder not in self._kept:
            found = expected_alone(self._resolver.packages, package)
            self._kept[package.folder] = bool(found)
            if found:
                note = f"package {package.name} keeps its name, which {place(found)} may expect"
                self._resolver.notes.append(note)
        return self._kept[package.folder]

    def _rename_clause(self, document: Document) -> None:
        package, clause = (
            self._resolver.packages.package_of(document),
            source.package_clause(document),
        )
        if clause and (new := self._new_name(package)) != package.name:
            comment = occurrences(document, clause.word, range(clause.row))
            found = [each for each in comment if re.fullmatch(r"(//|/\*)?\s*Package ", each.before)]
            self._changes[document] += [each.replaced(new) for each in [*found, clause]]

    def _rename_qualifiers(self, document: Document, each: Import, package: Package) -> str:
        """Give the alias. Where the new name is taken, the package goes by its old one."""
        packages, old, new = self._resolver.packages, package.name, self._new_name(package)
        if self._kept.get(package.folder):
            return each.alias or old
        if each.alias or new == old:
            return "" if each.alias == new != old else each.alias
        found = [e for e in names([document], old) if is_qualifier(node_of(e))]
        found = [e for e in found if packages.meaning(document, node_of(e)) == each]
        places = [document.root, *map(node_of, found)]
        is_taken = any(packages.lookup(document, node, new) for node in places)
        if is_taken or uses_predeclared(packages, document, new):
            return old
        self._changes[document] += [use.replaced(new) for use in found]
        return ""

    def _path_for(self, document: Document, folder: str) -> str:
        modules, importer = self._resolver.packages.modules, os.path.dirname(document.path)
        path, name = modules.path_of(folder), self._resolver.project.name_of(folder)
        if not path or modules.folder_of(path, importer) != folder:
            message = (
                f"{document.name} could not import {name}: no module of its own would hold that"
            )
            raise EditFailed("bad_target", message, "keep both under one go.mod")
        if not may_import(modules.path_of(importer) or "", path):
            parent = name.rpartition("internal")[0] or "the module"
            message = f"{document.name} could not import {name}, which is internal"
            raise EditFailed("bad_target", message, f"keep its importers under {parent}")
        return path

    def _follow_modules(self, paths: dict[str, str]) -> None:
        """`use` and `replace` name folders, from that of their own file."""
        project = self._resolver.project
        for file in filter(None, map(project.document, project.paths(["go.mod", "go.work"]))):
            old_home, home = (
                os.path.dirname(file.path),
                os.path.dirname(paths.get(file.path, file.path)),
            )
            for row, line in enumerate(file.lines):
                for found in LOCAL_PATH.finditer(line):
                    old = os.path.normpath(os.path.join(old_home, found[1], "go.mod"))
                    if old in paths or home != old_home:
                        new = with_slashes(
                            os.path.relpath(os.path.dirname(paths.get(old, old)), home)
                        )
                        text = new if new.partition("/")[0] in (".", "..") else f"./{new}"
                        self._changes[file].append(
                            ((row, found.start(1)), (row, found.end(1)), text)
                        )

    def _find_broken_paths(self, moved: list[Document], paths: dict[str, str]) -> None:
        """A test runs in its package's folder, and so does `go generate`."""
        project = self._resolver.project
        for document in moved:
            folder = os.path.dirname(document.path)
            for row in document.rows_with("../"):
                for written in re.findall(r'(?<=[\s"`=])\.\./[^\s"`]*', document.lines[row]):
                    old = os.path.normpath(os.path.join(folder, written))
                    new = os.path.normpath(os.path.join(self._folders[folder], written))
                    is_same = new in (paths.get(old, old), self._folders.get(old))
                    if os.path.exists(old) and not is_same:
                        message = f"line {row + 1}: {written} no longer leads where it did"
                        name = project.name_of(paths[document.path])
                        self._resolver.broken_paths.append(
                            Diagnostic("warning", "still_used", message, name, row + 1)
                        )

    def _repoint_expected(self, old: str, new: str) -> None:
        """Reflection prints import paths too."""
        if any(self._resolver.packages.modules.path_of(e) == old for e in self._folders.values()):
            return
        found = [e for word in (old, f"{old}_test") for e in expected(self._resolver.project, word)]
        changes: Changes = defaultdict(list)
        for each in (e for e in found if not e.after.startswith(("/", "-"))):
            changes[each.document].append(each.replaced(new + each.word[len(old) :]))
        for document, edits in changes.items():
            document.change(edits)
            self._expecting[document] = None

    def _note_mentions(self, path: str) -> None:
        project = self._resolver.project
        files = [p for p in project.paths(_TEXTS) if project.files.workspace.holds(p)]
        whole = re.compile(rf"{re.escape(path)}(?![\w/-])")
        places = [
            f"{document.name}:{row + 1}"
            for document in project.spelling(path, (p for p in files if not holds_secrets(p)))
            for row in document.rows_with(path)
            if whole.search(document.lines[row])
        ]
        if places:
            self._resolver.notes.append(f"{path} is still mentioned at {a_few(places)}")
