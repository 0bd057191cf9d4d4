"""Which declarations at the top level a file sees, and which an import or a qualifier names."""

import os
import re
from functools import cache

from neovain.references.cautious.names import Name, names_in
from neovain.references.project import Project
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

Path = tuple[str, ...]

_SOURCE = r"""(?:\b(?:from|require|import)\s*\(?\s*)["']([^"'\n]+)["']\s*\)?"""
_HEADERS = (".h", ".hh", ".hpp", ".hxx")


class Modules:
    """`candidates` are the declarations of a name at the top level of any file."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._import_path = cache(self._folder_path)

    def package(self, name: Name) -> Path:
        """That of its file, and the namespaces around it."""
        kinds, nodes = name.language.namespaces.split(), name.around.nodes
        outer = [each for each in reversed(nodes[2:]) if each.type in kinds]
        names = (text_of(each.child_by_field_name("name")) for each in outer)
        return (*self.package_of(name.document), *(word for n in names for word in _words(n)))

    def package_of(self, document: Document) -> Path:
        language = document.language
        assert language
        if language.modules == "folders":
            return os.path.dirname(document.path), _package_line(document)
        if language.own_roots:
            return (os.path.basename(_module_path(document)),)
        return _words(_package_line(document))

    def are_one_scope(self, one: Name, other: Name) -> bool:
        if one.document is not other.document and (is_file_own(one) or is_file_own(other)):
            return False
        return self.package(one) == self.package(other)

    def in_sight(self, name: Name, candidates: list[Name]) -> list[Name]:
        """Those that a bare name may mean. The nearest package hides the others."""
        here, language = self.package(name), name.language
        near = [c for c in candidates if c.document is name.document or not is_file_own(c)]
        for length in range(len(here), -1 if language.namespaces else len(here) - 1, -1):
            found = [each for each in near if self.package(each) == here[:length]]
            if found:
                return [each for each in found if each.document is name.document] or found
        return [each for each in near if self._is_opened(each, name.document)]

    def imported(self, name: Name, candidates: list[Name]) -> list[Name]:
        statement = _statement(name)
        if name.language.modules == "files":
            return self._exported(name.document, _source(text_of(statement)), candidates)
        return self._in_package(name, _qualifier(name, statement), candidates)

    def is_from_elsewhere(self, name: Name) -> bool:
        """Whether an import spells out a package that is none of the project's."""
        if name.language.modules == "files":
            return _source(text_of(_statement(name))).startswith("node:")
        path = _qualifier(name, _statement(name))
        return path[:1] in [(root,) for root in name.language.library_roots.split()]

    def qualified(
        self, name: Name, qualifier: Name | None, meaning: list[Name] | None, candidates: list[Name]
    ) -> list[Name]:
        """Those that a member's receiver holds, if that is a module. It means `meaning`."""
        language, alias = name.language, meaning[0] if meaning else None
        if not candidates or not name.receiver:
            return []
        if language.modules == "files":
            text = text_of(_statement(alias)) if alias and qualifier and not qualifier.dot else ""
            is_whole = (
                re.search(rf"\* as {re.escape(alias.word)}\b|=\s*require", text) if alias else None
            )
            return self._exported(name.document, _source(text), candidates) if is_whole else []
        if language.modules == "folders":
            is_package = (
                qualifier and not qualifier.dot and (not alias or "import" in alias.top.type)
            )
            word = text_of(name.receiver)
            return [c for c in candidates if is_package and self._imports(name.document, word, c)]
        if alias and alias.top.type not in language.namespaces.split():
            return []
        is_imported = qualifier and any(
            each.role == "import" for each in names_in(name.document, qualifier.word)
        )
        if is_imported and not alias:
            return []
        return self._in_package(name, _qualifier(name, _path_node(name)), candidates)

    def required(self, document: Document, call: Node) -> Document | None:
        """The file that `require "a.b"` loads, if there is just one that it can be."""
        found = re.fullmatch(_SOURCE, text_of(call)) if "call" in call.type else None
        if not (found and document.language):
            return None
        tail = os.sep + found[1].replace(".", os.sep)
        paths = self._project.paths(f".{suffix}" for suffix in document.language.suffixes)
        near = filter(None, (self._project.document(path) for path in paths if tail in path))
        files = [each for each in near if _module_path(each).endswith(tail)]
        return files[0] if len(files) == 1 else None

    def _exported(self, importer: Document, source: str, candidates: list[Name]) -> list[Name]:
        """Through any number of files that export it again."""
        pending, seen = [(importer, source)], set()
        while pending and candidates:
            importer, source = pending.pop()
            module = self._file(importer, source)
            if not module or module in seen:
                continue
            seen.add(module)
            if found := [c for c in candidates if c.document is module and is_exported(c)]:
                return found
            names = names_in(module, candidates[0].word)
            lines = [text_of(_statement(n)) for n in names if n.role in ("import", "aliased")]
            lines += [module.lines[row] for row in module.rows_with("export * from")]
            pending += [(module, _source(line)) for line in reversed(lines)]
        return []

    def _file(self, importer: Document, source: str) -> Document | None:
        language = importer.language
        if not (language and source.startswith(".")):
            return None
        path = os.path.normpath(os.path.join(os.path.dirname(importer.path), source))
        stems = [path, re.sub(r"\.[cm]?jsx?$", "", path), os.path.join(path, language.index_files)]
        suffixes = ["", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"]
        paths = (stem + suffix for stem in stems for suffix in suffixes)
        found = next(filter(self._project.exists, paths), None)
        return self._project.document(found) if found else None

    def _in_package(self, name: Name, path: Path, candidates: list[Name]) -> list[Name]:
        roots = name.language.own_roots.split()
        if not path:
            return []
        found = [each for each in candidates if self.package(each)[-len(path) :] == path]
        if found or path[0] not in roots:
            return found
        found = [each for each in candidates if self.package(each)[-1] == path[-1]]
        near = [each for each in candidates if each.document is name.document and path[-1] in roots]
        return found or near or (candidates if len(candidates) == 1 else [])

    def _is_opened(self, declaration: Name, document: Document) -> bool:
        """By `import a.b.*` or `using a.b;`. PHP also falls back on what is in no namespace."""
        package = self.package(declaration)
        if not package:
            return True
        spelled = r"(?:\.|::)".join(map(re.escape, package))
        opening = rf"\s*(?:import {spelled}\.\*|(?:global )?using (?:namespace )?{spelled};)"
        return any(
            re.match(opening, document.lines[row]) for row in document.rows_with(package[-1])
        )

    def _imports(self, document: Document, word: str, declaration: Name) -> bool:
        """Whether a word stands for the folder of a declaration."""
        manifest, folder = declaration.language.manifest, os.path.dirname(declaration.document.path)
        quoted = f'"{self._import_path(folder, manifest)}"'
        for row in document.rows_with(quoted):
            before = document.lines[row].partition(quoted)[0].removeprefix("import").strip(" \t(")
            if (before or _package_line(declaration.document)) == word:
                return True
        return False

    def _folder_path(self, folder: str, manifest: str) -> str:
        path = os.path.join(folder, manifest)
        document = self._project.document(path) if self._project.exists(path) else None
        if document:
            found = re.search(r'(?m)^module\s+"?([^\s"]+)', "\n".join(document.lines))
            return found[1] if found else ""
        outer, name = os.path.split(folder)
        return f"{self._import_path(outer, manifest)}/{name}" if name else ""


def is_file_own(name: Name) -> bool:
    """Whether no other file sees a declaration at the top level without importing it."""
    language = name.language
    if language.modules == "folders":
        return "import" in name.top.type
    is_macro = language.has_macros and name.role == "implicit"
    is_alias = bool(re.search("^(import|using_directive|namespace_use)", name.top.type))
    return (
        language.has_file_scope
        or is_alias
        or ((name.is_private or is_macro) and not is_in_header(name))
    )


def is_in_header(name: Name) -> bool:
    return name.document.path.endswith(_HEADERS)


def is_exported(name: Name) -> bool:
    if not name.language.exported:
        return True
    return any(
        each.around.has(each.language.exported) for each in names_in(name.document, name.word)
    )


@per_text
def _package_line(document: Document) -> str:
    pattern = document.language.package if document.language else ""
    found = (re.match(pattern, line) for line in document.lines) if pattern else ()
    return next((each[1] for each in found if each), "")


def _module_path(document: Document) -> str:
    assert document.language
    path = os.path.splitext(document.path)[0]
    folder, stem = os.path.split(path)
    return folder if stem in document.language.index_files.split() else path


def _statement(name: Name) -> Node:
    """The import, or the declaration, that holds a name."""
    nodes = name.around.nodes[1:-1]
    endings = "_statement", "_declaration", "_directive"
    return next((each for each in nodes if each.type.endswith(endings)), nodes[-1])


def _path_node(name: Name) -> Node:
    """The whole qualified name, which C++ nests to the right."""
    nodes = name.around.nodes
    index = 1 + name.around.is_kind(1, name.language.name_wrappers)
    while nodes[index + 1 :] and nodes[index + 1].type == "qualified_identifier":
        index += 1
    return nodes[index]


def _qualifier(name: Name, around: Node) -> Path:
    """The words before a name, less its neighbours in a list: `use a::{b::c, d::name}` has a, d."""
    text = name.source(around.start_byte, name.node.start_byte)
    while (shorter := re.sub(r"\{[^{}]*\}", "", text)) != text:
        text = shorter
    last = [part.rpartition(",")[2] for part in text.split("{")]
    return tuple(word for part in last for word in _words((part.split() or [""])[-1]))


def _source(text: str) -> str:
    found = re.search(_SOURCE, text)
    return found[1] if found else ""


def _words(text: str) -> Path:
    return tuple(re.findall(r"[\w$]+", text))
