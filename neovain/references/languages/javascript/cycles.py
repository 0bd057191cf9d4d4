"""Whether a change of imports has made a project fail while it loads."""

import os
from collections.abc import Iterable

from neovain.references.languages.javascript.loading import EarlyUse, Loading
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.statements import statements
from neovain.references.project import Project
from neovain.references.snapshot import Snapshot
from neovain.syntax.document import Document


class _Frozen(Snapshot):
    """A project as it was while some of its documents had other lines."""

    def __init__(self, project: Project, lines: dict[Document, list[str]]) -> None:
        super().__init__(project.files.drafts, lambda draft: None, {})
        self._project = project
        self._old = {each.path: Document(each.name, lines[each], each.path) for each in lines}

    def document_at(self, path: str) -> Document | None:
        return self._old.get(path) or self._project.document(path)


def as_it_was(project: Project, old_lines: dict[Document, list[str]]) -> Modules:
    return Modules(Project(project.root, _Frozen(project, old_lines)))


def new_early_use(
    modules: Modules, old_modules: Modules, source: Document, destination: Document
) -> EarlyUse | None:
    """The first module of a cycle to be loaded decides the order of all. Each is tried as that."""
    after, before = Loading(modules), Loading(old_modules)
    earlier = [*filter(None, map(old_modules.project.document, [source.path, destination.path]))]
    for document in (source, destination):
        old = (use for each in earlier for use in before.misplaced(each))
        if found := _new(after.misplaced(document), old):
            return found
    near = {source.path, destination.path}
    for entry in sorted(near | after.reached(source.path) | after.reached(destination.path)):
        if entry not in after.reached(entry) or not (uses := after.early_uses(entry)):
            continue

        is_new = entry == destination.path and not earlier[-1].lines
        found = _new(uses, before.early_uses(source.path if is_new else entry))
        if found and _may_come_first(entry, before, after, is_new):
            return found
    return None


def _new(uses: list[EarlyUse], old: Iterable[EarlyUse]) -> EarlyUse | None:
    """By name, as the one that has moved has another path."""
    known = {each.origin.name for each in old} if uses else set()
    return next((each for each in uses if each.origin.name not in known), None)


def _may_come_first(path: str, before: Loading, after: Loading, is_new: bool) -> bool:
    """It is imported from outside its cycle, or is a file that one starts."""
    inside = after.reached(path)
    importers = {document.path for document, _, _ in after.modules.importers([path])}
    outside = importers - inside
    if any(_loads(after, each, path) for each in outside) or after.modules.is_entry(path):
        return True
    is_index = os.path.basename(path).startswith("index.")
    return is_index or not (is_new or any(before.modules.importers([path])))


def _loads(loading: Loading, importer: str, path: str) -> bool:
    """Not if it only takes types. An import that is no statement counts."""
    document = loading.modules.project.document(importer)
    assert document
    is_static = any(
        loading.modules.resolve(importer, s.specifier) == path
        for s in statements(document)
        if s.source
    )
    return not is_static or any(each == path for each, _ in loading.loads(importer))
