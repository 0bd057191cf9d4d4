"""The project's files as modules: what a specifier leads to, and where an import comes from."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from neovain.references.languages.javascript.configs import Configs, strings_in
from neovain.references.languages.javascript.known import NODE_MODULES
from neovain.references.languages.javascript.nodes import COMPONENTS
from neovain.references.languages.javascript.specifiers import (
    COMPILED,
    SUFFIXES,
    Specifier,
    is_relative,
    matched,
    package_name,
    relative,
    specifiers,
    split_suffix,
    through,
)
from neovain.references.languages.javascript.statements import WHOLE, exports, imported, statements
from neovain.references.project import Project
from neovain.store.kinds import is_minified
from neovain.store.paths import is_under
from neovain.syntax.document import Document
from neovain.syntax.languages import language_named

_ENTRY_KEYS = ("source", "main", "module", "types", "exports", "browser", "bin")
_MOST_SEARCHES = 20
_BUILT_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs", "types")


class Origin(NamedTuple):
    """A top-level name of a module. For one outside the project, `path` is its specifier."""

    path: str
    name: str


class Modules:
    """It remembers which files there are, so make a new one once that has changed."""

    def __init__(self, project: Project) -> None:
        self.project, self.configs = project, Configs(project)
        self._entries: dict[str, set[str | None]] = {}
        self._built: dict[Document, bool] = {}
        self._resolved: dict[tuple[str, str], str | None] = {}

    @cached_property
    def sources(self) -> list[str]:
        """With components."""
        return self.project.sources(language_named("javascript")) + self.project.paths(COMPONENTS)

    def spelling(self, text: str) -> list[Document]:
        return [d for d in self.project.spelling(text, self.sources) if not self.is_built(d)]

    def spelling_any(self, words: set[str]) -> list[Document]:
        """It may give more. For many words, one pass is quicker than a search for each."""
        if len(words) <= _MOST_SEARCHES:
            return [*dict.fromkeys(each for word in sorted(words) for each in self.spelling(word))]
        wanted = {part for word in words for part in re.findall(r"[\w$]+", word)[:1] or [""]}
        documents = [
            e for e in map(self.project.document, self.sources) if e and not self.is_built(e)
        ]
        if "" in wanted:
            return documents
        return [
            e for e in documents if not wanted.isdisjoint(re.findall(r"[\w$]+", "\n".join(e.lines)))
        ]

    def is_built(self, document: Document) -> bool:
        """Whether a compiler or a bundler wrote it, and will write it again."""
        if document not in self._built:
            self._built[document] = self._is_built(document)
        return self._built[document]

    def _is_built(self, document: Document) -> bool:
        path, lines = document.path, document.lines
        options = self.configs.options(path)
        for folder in filter(None, map(options.get, ("outDir", "declarationDir"))):
            is_apart = not is_under(options.get("rootDir", self.project.root), folder)
            is_output = split_suffix(path)[1] not in (".ts", ".tsx", ".mts", ".cts")
            if is_apart and is_output and is_under(path, folder):
                return True
        if any(line.startswith("//# sourceMappingURL=") for line in lines[-2:]):
            return True
        return is_minified(path, "\n".join(lines[:200])[:8000].encode(errors="replace"))

    def resolve(self, importer: str, specifier: str) -> str | None:
        """The file of the project that a specifier names."""
        key = os.path.dirname(importer), specifier
        if key not in self._resolved:
            found = (self.file_at(path) for path in self.places(importer, specifier))
            self._resolved[key] = next(filter(None, found), None)
        return self._resolved[key]

    def module(self, importer: Document, specifier: str) -> Document | None:
        """The same, if that is code."""
        path = self.resolve(importer.path, specifier) if specifier else None
        return self.project.document(path) if path and path.endswith(SUFFIXES) else None

    def places(self, importer: str, specifier: str) -> Iterator[str]:
        """The paths that it may stand for, before any suffix is tried."""
        specifier = specifier.partition("?")[0]
        if is_relative(specifier):
            path = os.path.normpath(os.path.join(os.path.dirname(importer), specifier))
            yield os.path.join(path, "") if specifier.endswith(("/", ".")) else path
            return
        for alias in self.configs.aliases(importer):
            if (star := matched(alias.specifier, specifier)) is not None:
                yield os.path.normpath(alias.path.replace("*", star))
        name = package_name(specifier)
        if name not in NODE_MODULES and (folder := self.configs.packages.get(name)):
            subpath = "." + specifier.removeprefix(name)
            table = self.configs.read(os.path.join(folder, "package.json")).get("exports")
            for pattern, targets in table.items() if isinstance(table, dict) else ():
                if (star := matched(pattern, subpath)) is not None:
                    for target in strings_in(targets):
                        yield from _with_source(folder, target.replace("*", star))
            yield os.path.normpath(os.path.join(folder, subpath))

    def file_at(self, path: str) -> str | None:
        return self._file(path) or next(self.entries(path), None) or self._index(path)

    def entries(self, folder: str) -> Iterator[str]:
        """The files that a folder's package.json offers to others, or their sources."""
        package = self.configs.read(os.path.join(folder, "package.json"))
        for target in strings_in([package.get(key) for key in _ENTRY_KEYS]):
            found = (self._file(path) or self._index(path) for path in _with_source(folder, target))
            yield from filter(None, found)

    def is_entry(self, path: str) -> bool:
        folder, package = self.configs.package_of(path)
        if folder not in self._entries:
            self._entries[folder] = (
                {*self.entries(folder), self._index(folder)} if package else set()
            )
        return path in self._entries[folder]

    def is_foreign(self, importer: str, specifier: str) -> bool:
        """Whether it surely names a package of someone else's."""
        name = package_name(specifier)
        if name in NODE_MODULES or re.match(r"(?:node|bun|npm|jsr|https?):", name):
            return True
        if is_relative(specifier) or name in self.configs.packages:
            return False
        return self.configs.depends_on(importer, name) or self.is_installed(importer, name)

    def is_installed(self, importer: str, specifier: str) -> bool:
        name, folders = package_name(specifier), self.configs.folders_above(importer)
        return any(os.path.isdir(os.path.join(each, "node_modules", name)) for each in folders)

    def importers(self, paths: Iterable[str]) -> Iterator[tuple[Document, Specifier, str]]:
        """Each specifier that leads to one of some files, with that file."""
        wanted = set(paths)
        words = {word for path in wanted for word in self._words_for(path)}
        folders = (
            *{os.path.join(os.path.dirname(e), "") for e in wanted if self._stands_for_folder(e)},
        )
        near = [path for path in self.sources if path.startswith(folders)]
        documents = self.spelling_any(words)
        for document in dict.fromkeys(
            [*documents, *filter(None, map(self.project.document, near))]
        ):
            for each in specifiers(document):
                if (path := self.resolve(document.path, each.text)) and path in wanted:
                    yield document, each, path

    def respelled(self, old: str, old_target: str, importer: str, target: str) -> str:
        """A specifier for `target`, written as `old` was for `old_target`."""
        old, mark, query = old.partition("?")
        (old_stem, old_suffix), (stem, suffix) = split_suffix(old_target), split_suffix(target)
        last, name = old.rpartition("/")[2], os.path.basename(old_stem)
        if last == name + old_suffix or suffix not in (*SUFFIXES, *COMPILED, old_suffix):
            path = target
        elif last != name and last.startswith(f"{name}."):
            path = stem + COMPILED.get(suffix, suffix)
        else:
            path = self.without_suffix(target, keeps_index=last == "index")
        if not is_relative(old):
            aliases = self.configs.aliases(importer)
            aliases.sort(key=lambda each: matched(each.specifier, old) is None)
            for each in (*through(aliases, path), *through(aliases, target)):
                return each + mark + query
            package = package_name(old)
            folder = self.configs.packages.get(package)
            if folder and is_under(path, folder) and not is_under(importer, folder):
                return package + relative(os.path.join(folder, "x"), path)[1:] + mark + query
        return relative(importer, path) + mark + query

    def without_suffix(self, path: str, *, keeps_index: bool = False) -> str:
        stem, suffix = split_suffix(path)
        if suffix.endswith((".mjs", ".cjs", ".mts", ".cts")):  # nothing tries these by itself
            return stem + COMPILED.get(suffix, suffix)
        folder, name = os.path.split(stem)
        return folder if name == "index" and not (keeps_index or self._file(folder)) else stem

    def origin(self, document: Document, variable: str) -> Origin:
        """Where a top-level variable of a file is declared."""
        return self._of_variable(document, variable, set())

    def origin_of_import(self, importer: Document, specifier: str, name: str) -> Origin:
        return self._of_import(importer, specifier, name, set())

    def origin_of_export(self, path: str, name: str) -> Origin:
        module = self.project.document(path)
        return (
            self._of_export(module, name, set())
            if module and module.language
            else Origin(path, name)
        )

    def exporter(self, module: Document, name: str) -> Document | None:
        """The module that spells an export out, as `module` may pass it on with `export *`."""
        pending, seen = [module], {module}
        while pending:
            module = pending.pop()
            passing = [each for each in statements(module) if each.form == "export"]
            if name in exports(module) or any(n.alias == name for s in passing for n in s.names):
                return module
            stars = [each for each in passing if each.names and not each.names[0].alias]
            for each in reversed(stars) if name != "default" else ():
                if (other := self.module(module, each.specifier)) and other not in seen:
                    seen.add(other)
                    pending.append(other)
        return None

    def _of_variable(self, document: Document, variable: str, seen: set[Origin]) -> Origin:
        if variable not in imported(document):
            return Origin(document.path, variable)
        statement, name = imported(document)[variable]
        return self._of_import(document, statement.specifier, name.original, seen)

    def _of_import(self, importer: Document, text: str, name: str, seen: set[Origin]) -> Origin:
        if not (module := self.module(importer, text)):
            return Origin(self.resolve(importer.path, text) or text.removeprefix("node:"), name)
        return self._of_export(module, name, seen)

    def _of_export(self, module: Document, name: str, seen: set[Origin]) -> Origin:
        module = self.exporter(module, name) or module
        if (origin := Origin(module.path, name)) in seen:
            return origin
        seen.add(origin)
        if (export := exports(module).get(name)) and export.local:
            return self._of_variable(module, export.local, seen)
        for statement in statements(module) if name != WHOLE else ():
            for each in statement.names if statement.form == "export" else ():
                if each.alias == name:
                    return self._of_import(module, statement.specifier, each.original, seen)
        return origin

    def _file(self, path: str) -> str | None:
        stem, suffix = os.path.splitext(path)
        typed = [stem + own for own, compiled in COMPILED.items() if compiled == suffix]
        found = [*typed[1:], path, *typed[:1], *(path + each for each in (*SUFFIXES, ".json"))]
        return next(filter(self.project.exists, found), None)

    def _index(self, folder: str) -> str | None:
        return self._file(os.path.join(folder, "index"))

    def _stands_for_folder(self, path: str) -> bool:
        return split_suffix(os.path.basename(path))[0] == "index" or self.is_entry(path)

    def _words_for(self, path: str) -> Iterator[str]:
        """A file that imports it spells one of these, unless it lies beside or under it."""
        yield os.path.basename(split_suffix(path)[0])
        yield from (a.specifier for a in self.configs.aliases(path) if self.file_at(a.path) == path)
        if self._stands_for_folder(path):
            folder, package = self.configs.package_of(path)
            yield from map(os.path.basename, (os.path.dirname(path), folder))
            yield from strings_in(package.get("name"))
            yield from ("..'", '.."', "../'", '../"')


def _with_source(folder: str, target: str) -> Iterator[str]:
    """A package's entry, after the file in src/ that it is likely built from."""
    steps = os.path.normpath(target).split(os.sep)
    inner = [*steps]
    while len(inner) > 1 and inner[0] in _BUILT_FOLDERS:
        del inner[0]
    if inner != steps:
        yield os.path.join(folder, "src", split_suffix(os.path.join(*inner))[0])
    yield os.path.normpath(os.path.join(folder, target))
