"""`:RenameFile` of Go files: within their folder, to another package, or as whole packages."""

import os
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.references.languages.go import constraints, imports, source
from neovain.references.languages.go.availability import refuse_other_builds
from neovain.references.languages.go.check import CompileErrors
from neovain.references.languages.go.constraints import both, can_hold, constraint_of, implies
from neovain.references.languages.go.formatting import format_again, formatted
from neovain.references.languages.go.obstacles import refuse_obstacles
from neovain.references.languages.go.package_moves import PackageMoves
from neovain.references.languages.go.packages import Package
from neovain.references.languages.go.relocation import Relocation, Repairs, package_for
from neovain.syntax.document import Document
from neovain.text.lines import LineEdit

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

_HEAD = ("package_clause", "import_declaration", "comment")


class FileRenames:
    """It is made before the files have their new paths, and `finish` is called after."""

    def __init__(self, resolver: "GoResolver", paths: dict[str, str]) -> None:
        self._resolver, packages = resolver, resolver.packages
        own = [path for its in packages.paths.values() for path in its if path in paths]
        documents = filter(None, map(resolver.project.document, own))
        self._paths = {each: paths[each.path] for each in documents if source.package_clause(each)}
        folders = self._whole_folders(paths)
        self._packages = PackageMoves(resolver, folders, paths)
        self._repairs = Repairs({}, {}, {})
        self._errors: CompileErrors | None = None
        self._tags = {each: self._lost_tags(each) for each in self._paths}

        single = [each for each in self._paths if os.path.dirname(each.path) not in folders]
        leaving = [each for each in single if self._target(each) != packages.package_of(each)]
        for document in self._paths:
            if document not in leaving and not self._keeps_constraint(document):
                self._relocation([document])
        if leaving:
            self._leave(leaving, bool(folders))
        touched = [*self._repairs.documents, *self._packages.documents]
        self._formatted = formatted(resolver.server, touched) if touched else []

    def finish(self) -> None:
        resolver = self._resolver
        resolver.forget()
        self._packages.finish()
        self._repairs.make(resolver)
        for document, tags in self._tags.items():
            if tags:
                _constrain(document, tags)
                resolver.notes.append(f"{document.name} keeps its builds by //go:build {tags}")
        if self._errors:
            self._errors.refuse_new("in another package")
        if self._formatted:
            format_again(resolver.server, self._formatted)

    def _whole_folders(self, paths: dict[str, str]) -> dict[str, str]:
        """Those whose Go files all go to one folder that has no others."""
        folders, everything = {}, self._resolver.packages.paths
        for folder in {os.path.dirname(each.path) for each in self._paths}:
            new, *others = {os.path.dirname(paths.get(each, each)) for each in everything[folder]}
            if not others and new != folder and all(e in paths for e in everything.get(new, [])):
                folders[folder] = new
        return folders

    def _target(self, document: Document) -> Package:
        origin = self._resolver.packages.package_of(document)
        return (
            origin if origin.script else package_for(self._resolver, self._paths[document], origin)
        )

    def _lost_tags(self, document: Document) -> str:
        """The whole constraint, if a part of it stood in the old name and the new one lacks it."""
        old = constraints.without_test(constraint_of(document))
        new = constraint_of(document, self._paths[document])
        is_lost = not implies(new, old) and can_hold(both(new, old))
        return old if is_lost and "ignore" not in (old, new) else ""

    def _constraint(self, document: Document) -> str:
        return both(self._tags[document], constraint_of(document, self._paths[document]))

    def _keeps_constraint(self, document: Document) -> bool:
        old = constraint_of(document)
        return old in (self._constraint(document), "ignore")

    def _relocation(self, documents: list[Document]) -> Relocation:
        """Raises EditFailed."""
        moved = {d: [n for n in d.root.named_children if n.type not in _HEAD] for d in documents}
        relocation = Relocation(self._resolver, moved, self._target(documents[0]), None)
        constraint = self._constraint(documents[0])
        try:
            refuse_obstacles(relocation, constraint)
            if len(documents) == 1:
                name = self._resolver.project.name_of(self._paths[documents[0]])
                refuse_other_builds(relocation, name, constraint)
        except EditFailed as failure:
            old, new = documents[0].name, self._resolver.project.name_of(self._paths[documents[0]])
            failure.hints += [f"`:RenameFile! {old} {new}` does it regardless"] * (len(moved) == 1)
            raise
        return relocation

    def _leave(self, documents: list[Document], has_other_moves: bool) -> None:
        """External tests that go along with their package only get a new clause."""
        packages = self._resolver.packages
        own = [
            e for e in documents if not packages.package_of(e).name.endswith("_test")
        ] or documents
        if has_other_moves or len({*map(packages.package_of, own)}) > 1:
            message = "that would join several packages to others at once"
            raise EditFailed("bad_target", message, "rename one folder or file in each step")
        for document in documents:
            if document.holds(imports.DIRECTIVES["embed"]) and len(documents) == 1:
                raise EditFailed("bad_target", f"{document.name} embeds files from its own folder")
            if "init" in source.top_level_names(document):
                name = self._target(document).name
                self._resolver.notes.append(f"init now runs only where {name} is imported")
        relocation = self._relocation(own)
        relocation.warn_of_expected()
        self._repairs = relocation.repairs()
        for document in documents:
            clause = source.package_clause(document)
            assert clause
            self._repairs.qualifiers[document].append(clause.replaced(self._target(document).name))
        old = packages.files(packages.package_of(own[0]))
        self._errors = CompileErrors(self._resolver, [*old, *self._repairs.documents])


def _constrain(document: Document, tags: str) -> None:
    line, rows = f"//go:build {tags}", constraints.constraint_rows(document)
    edits = [LineEdit(row, row + 1, [line] if row == rows[0] else []) for row in rows]
    document.edit(edits or [LineEdit(0, 0, [line, ""])])
