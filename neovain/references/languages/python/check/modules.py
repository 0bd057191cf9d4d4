"""Imports and attributes of modules that lead nowhere, in any file of the project."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from neovain.references.findings import Finding, ProjectEdit
from neovain.references.languages.python.check.changes import Change
from neovain.references.languages.python.identifiers import (
    binder_of,
    identifiers,
    kind_of,
    object_of,
)
from neovain.references.languages.python.imports import (
    Import,
    exports,
    imports,
    star_imports,
)
from neovain.references.languages.python.modules import SUFFIXES, Module, module_of
from neovain.references.languages.python.origins import Origins
from neovain.references.languages.python.scopes import variable_of
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.languages.python import PythonResolver

_IMPORTABLE = (*SUFFIXES, ".so", ".pyd")
# A module with one of these can have names that its text does not bind.
_DYNAMIC = (
    r"(?m)^\s*def __getattr__\((?!self|cls)|^__(?:getattr|path)__\b|^(?:exec|locals|vars)\("
    r"|globals\(\)(?:\[.*\] *=|\.update|\.setdefault|\s*$|[,)])|sys\.modules\[__name__\]"
    r"|\bglobal_enum\b|\._convert_\("
)


def broken_imports(
    changes: list[Change], edit: ProjectEdit, before: "PythonResolver", after: "PythonResolver"
) -> list[Finding]:
    found: list[Finding] = []
    for name in sorted({name for each in changes for name in each.lost_names}):
        for document in after.spelling(name):
            found += _lost(document, name, before.origins, after.origins)
    written = [
        finding
        for each in changes
        if each.edit.new and each.new_imports
        for item in imports(each.edit.new)
        if not each.new_imports.isdisjoint((item.statement.start_point[0], _row(item)))
        for finding in _unresolved(item, after.origins)
    ]
    if written:
        items = (item for each in edit.earlier([]) for item in imports(each))
        old = [finding for item in items for finding in _unresolved(item, before.origins)]
        found += edit.new_among(written, old)
    return [*dict.fromkeys(found)]


def may_be_starred(document: Document, name: str, origins: Origins) -> bool:
    return _is_open(document, origins, set()) or bool(origins.starred(document, name))


def _lost(document: Document, name: str, before: Origins, after: Origins) -> Iterator[Finding]:
    """The uses of a name that led somewhere before the edit. Both states are asked of one text."""
    for item in imports(document):
        if name in (item.name, *item.module.split(".")) and (source := before.source_of(item)):
            if not after.source_of(item):
                yield _no_module(item)
            elif name == item.name and before.members(source, name):
                yield from _unresolved(item, after)
    for node, each in identifiers(document, name).items():
        kind = kind_of(node)
        if kind == "attribute" and node.parent and not binder_of(node.parent):
            owners = after.of_expression(document, object_of(node))
            modules = [owner for owner in owners if isinstance(owner, Module)]
            is_lost = modules == owners and all(_lacks(m, name, after) for m in modules)
            if is_lost and any(before.members(module, name) for module in modules):
                message = f"{after.modules.name_of(modules[0])} has no {name}"
                yield Finding("missing_member", document, each.row, name, message)
        elif kind == "reference" and star_imports(document):
            is_free = not variable_of(document, node).bindings
            if is_free and before.starred(document, name) and not after.starred(document, name):
                yield Finding("undefined_name", document, each.row, name, f"{name} is not defined")
    listed = exports(document) if os.path.basename(document.path) == "__init__.py" else None
    package = module_of(document.path)  # ruff takes a name in its __all__ for a submodule
    if listed and name in listed.names and _lacks(package, name, after):
        row = listed.strings[0].start_point[0]
        row = next((each for each in document.rows_with(name, as_word=True) if each >= row), row)
        if before.members(package, name):
            message = f"{name} is in __all__, but not defined"
            yield Finding("undefined_name", document, row, name, message)


def _unresolved(item: Import, origins: Origins) -> list[Finding]:
    """Only where the module would have to be the project's own."""
    modules, importer = origins.modules, item.document.path
    if source := origins.source_of(item):
        if item.name in ("", "*") or not _lacks(source, item.name, origins):
            return []
        message = f"{_spelled(item)} has no {item.name} to import"
        return [Finding("broken_import", item.document, _row(item), item.name, message)]
    outer, _, last = item.module.rpartition(".")
    package = modules.find(importer, outer, item.level) if outer or item.level else None
    is_own = package and (item.level or modules.is_package(package.path))
    return [_no_module(item)] if package and is_own and _lacks(package, last, origins) else []


def _no_module(item: Import) -> Finding:
    name, row = _spelled(item), item.statement.start_point[0]
    return Finding("broken_import", item.document, row, name, f"there is no module {name}")


def _lacks(module: Module, name: str, origins: Origins) -> bool:
    if name.startswith("__") or origins.members(module, name):
        return False
    documents, project = origins.modules.documents(module), origins.modules.project
    if any(_is_open(each, origins, set()) for each in documents):
        return False
    # A module may also be compiled, or generated and so ignored by git.
    paths = [each for each in _listed(module.path) if _stem(each) == name]
    paths += [file for folder in paths for file in _listed(folder) if file.endswith(_IMPORTABLE)]
    return not any(map(project.exists, paths))


def _listed(folder: str) -> list[str]:
    return [entry.path for entry in os.scandir(folder)] if os.path.isdir(folder) else []


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _is_open(document: Document, origins: Origins, seen: set[Document]) -> bool:
    """Whether a module may have names that cannot be read from the project."""
    seen.add(document)
    if re.search(_DYNAMIC, "\n".join(document.lines)):
        return True
    for item in star_imports(document):
        source = origins.source_of(item)
        others = origins.modules.documents(source) if source else []
        if not others or any(_is_open(each, origins, seen) for each in set(others) - seen):
            return True
    return False


def _row(item: Import) -> int:
    return item.node.start_point[0]


def _spelled(item: Import) -> str:
    return "." * item.level + item.module
