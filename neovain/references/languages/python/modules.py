"""Which file an import means, and by which dotted name a file is imported."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from neovain.references.project import Project
from neovain.store.paths import is_under
from neovain.syntax.document import Document

SUFFIXES = (".py", ".pyi", ".pyw")

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SETTINGS = (*_MANIFESTS, "pytest.ini", "tox.ini", "mypy.ini")
_SOURCE_FOLDERS = ("src", "lib")
_TESTS = r"(?:test(?:s|_.*|suite)?|conftest|.*_tests?)(?:\.py)?"
_ROOT_OPTIONS = (
    r"(?m)\b(?:pythonpath|package[-_]dir|where|from|python-source|module-root|mypy_path|extra-paths)"
    r"\]?\s*[=\n]\s*(\[[^\]]*\]|\{[^}]*\}|.*(?:\n[ \t]+\S.*)*)"
)


class Module(NamedTuple):
    """A module or a package of the project."""

    path: str
    """That of its file less the suffix, or that of a package's folder."""


def module_of(path: str) -> Module:
    """The module that a file is, whether or not it exists."""
    stem = os.path.splitext(path)[0] if path.endswith(SUFFIXES) else path
    return Module(os.path.dirname(stem) if os.path.basename(stem) == "__init__" else stem)


def is_test_path(root: str, path: str) -> bool:
    parts = os.path.relpath(path, root).split(os.sep)
    return any(re.fullmatch(_TESTS, part) for part in parts)


class Modules:
    """The modules of a project, as its files were when this was first asked."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._found: dict[tuple[str, str, int], Module | None] = {}
        self._roots: dict[str, list[str]] = {}

    def files(self, module: Module) -> list[str]:
        """Its source, then its stub. A namespace package has neither."""
        for stem in (os.path.join(module.path, "__init__"), module.path):
            if found := [stem + suffix for suffix in SUFFIXES if stem + suffix in self._files]:
                return found
        return []

    def documents(self, module: Module) -> list[Document]:
        return [*filter(None, map(self.project.document, self.files(module)))]

    def exists(self, module: Module) -> bool:
        return module.path in self._folders or bool(self.files(module))

    def is_package(self, folder: str) -> bool:
        """Whether it has an `__init__`."""
        return any(os.path.join(folder, f"__init__{suffix}") in self._files for suffix in SUFFIXES)

    def find(self, importer: str, name: str, level: int = 0) -> Module | None:
        """What a file gets by importing a dotted name. None if it is outside the project."""
        key = importer, name, level
        if key not in self._found:
            self._found[key] = self._find(*key)
        return self._found[key]

    def _find(self, importer: str, name: str, level: int) -> Module | None:
        parts = name.split(".") if name else []
        if level:
            base = importer
            for _ in range(level):
                base = os.path.dirname(base)
            module = Module(os.path.join(base, *parts))
            return module if self.exists(module) else None
        if parts[-1] not in self._last_names:
            return None
        found = [Module(os.path.join(root, *parts)) for root in self._searched(importer, parts[0])]
        found = [each for each in found if self.exists(each)]
        if len(parts) == 1:  # redis.py that imports redis means the library
            found = [each for each in found if each.path != os.path.splitext(importer)[0]]
        return next((each for each in found if self.files(each)), found[0] if found else None)

    def guesses(self, importer: str, name: str) -> list[Module]:
        """What an import from outside may mean once `sys.path` is changed, the nearest first."""
        parts = name.split(".")
        if parts[0] in sys.stdlib_module_names:
            return []
        tail, own = os.sep + os.path.join(*parts), module_of(importer)
        found = [m for m in self._by_last_name.get(parts[-1], []) if m.path.endswith(tail)]
        found = [m for m in found if m != own and not self.is_package(m.path.removesuffix(tail))]
        beside = Module(os.path.dirname(importer) + tail)
        if beside not in (own, *found) and self.files(beside) and self._is_run(importer):
            found.append(beside)
        return sorted(found, key=lambda each: -len(os.path.commonpath([importer, each.path])))

    def is_likely(self, guess: Module, name: str) -> bool:
        """A package is meant to be imported, while a lone file may only share a library's name."""
        top = guess.path.removesuffix(os.path.join("", *name.split(".")[1:])).rstrip(os.sep)
        return self.is_package(top) or self._changes_path

    def submodule(self, package: Module, name: str) -> Module | None:
        module = Module(os.path.join(package.path, name))
        if self.exists(module):
            return module
        if self.files(package):
            return None
        # A namespace package may have a part in each root.
        return self.find(os.path.join(package.path, "_"), f"{self.name_of(package)}.{name}")

    def name_of(self, module: Module, importer: str | None = None) -> str:
        """Its absolute dotted name, as `importer` would write it. It need not exist yet."""
        return os.path.relpath(module.path, self.root_of(module, importer)).replace(os.sep, ".")

    def root_of(self, module: Module, importer: str | None = None) -> str:
        """The folder from which a module's dotted name counts."""
        above = [*self._ancestors(module.path)]
        own = next((each for each in above if not self._is_in_package(each)), None)
        own = own or os.path.dirname(self.project.root)
        declared = next((each for each in above if each in self._declared), own)
        # Folders with no `__init__` are namespace packages, unless nothing could import them so.
        is_beside = importer and own == os.path.dirname(importer) and self._is_run(importer)
        is_named = all(map(str.isidentifier, os.path.relpath(own, declared).split(os.sep)))
        if len(declared) > len(own):
            return declared
        if is_beside or not is_named or not self._is_imported(own, declared):
            return own
        return declared

    def roots(self, importer: str) -> list[str]:
        """The folders in which a file's absolute imports are looked for, in order."""
        folder = os.path.dirname(importer)
        if folder not in self._roots:
            found = []
            for above in self._ancestors(importer):
                if above in self._declared or not self._is_in_package(above):
                    sources = [os.path.join(above, name) for name in _SOURCE_FOLDERS]
                    found += [above, *(each for each in sources if self._is_source_folder(each))]
            if self.is_package(self.project.root):
                found.append(os.path.dirname(self.project.root))
            self._roots[folder] = [*dict.fromkeys([*found, *self._declared])]
        roots = self._roots[folder]
        if folder in roots or self.is_package(folder) or not self._is_run(importer):
            return roots
        return [folder, *roots]

    def _searched(self, importer: str, top: str) -> list[str]:
        roots = self.roots(importer)
        if top not in sys.stdlib_module_names:
            return roots
        # A namespace package's own types.py does not hide the standard one.
        folder = os.path.dirname(importer)
        hiding = [root for root in roots if self.files(Module(os.path.join(root, top)))]
        return [
            root
            for root in hiding
            if (root in self._declared and is_under(importer, root.removesuffix(os.sep + "src")))
            or (root == folder and self._is_run(importer))
        ]

    def _is_run(self, path: str) -> bool:
        """Whether Python or pytest starts from a file, and so puts its folder on `sys.path`."""
        name = os.path.basename(path)
        if name.startswith(("test_", "conftest.")) or name.endswith("_test.py") or "." not in name:
            return True
        document = self.project.document(path)
        return bool(document and document.holds("__main__"))

    def _is_imported(self, folder: str, root: str) -> bool:
        """Whether some file imports a folder with no `__init__` as a package of a root."""
        name = os.path.relpath(folder, root).replace(os.sep, ".")
        if os.path.basename(root) == "src":
            return True
        starts = f"from {name}.", f"from {name} ", f"import {name}."
        return any(self.project.spelling(start, sorted(self._files)) for start in starts)

    def _ancestors(self, path: str) -> Iterator[str]:
        while path != self.project.root and is_under(path, self.project.root):
            path = os.path.dirname(path)
            yield path

    def _is_in_package(self, folder: str) -> bool:
        """Whether it is a package, or a folder of one that merely lacks its `__init__`."""
        for each in (folder, *self._ancestors(folder)):
            if self.is_package(each):
                return True
            if each in self._declared:
                break
        return False

    def _is_source_folder(self, folder: str) -> bool:
        return folder in self._folders and not self.is_package(folder)

    @cached_property
    def _files(self) -> set[str]:
        return set(self.project.paths(SUFFIXES))

    @cached_property
    def _changes_path(self) -> bool:
        return bool(self.project.spelling("sys.path", sorted(self._files)))

    @cached_property
    def _folders(self) -> set[str]:
        """Those that hold Python, at any depth."""
        found: set[str] = set()
        for path in self._files:
            folder = path.rpartition(os.sep)[0]
            while folder not in found and len(folder) >= len(self.project.root):
                found.add(folder)
                folder = folder.rpartition(os.sep)[0]
        return found

    @cached_property
    def _last_names(self) -> set[str]:
        """Those of all modules, so that most imports from outside are told at once."""
        names = (path.rpartition(os.sep)[2] for path in (*self._files, *self._folders))
        return {name.partition(".")[0] for name in names}

    @cached_property
    def _by_last_name(self) -> dict[str, list[Module]]:
        found = defaultdict(list)
        for module in sorted({*map(module_of, self._files), *map(Module, self._folders)}):
            found[os.path.basename(module.path)].append(module)
        return found

    @cached_property
    def _declared(self) -> dict[str, None]:
        """The roots that every file can import from: the project's, and each distribution's."""
        homes, named = [self.project.root], []
        for path in self.project.paths(os.sep + name for name in _SETTINGS):
            folder = os.path.dirname(path)
            if os.path.basename(path) in _MANIFESTS and not self.is_package(folder):
                homes.append(folder)
            document = self.project.document(path)
            for value in re.findall(_ROOT_OPTIONS, "\n".join(document.lines) if document else ""):
                words = re.findall(r"[\w./-]+", value)
                named += [os.path.normpath(os.path.join(folder, word)) for word in words]
        named += [os.path.join(home, "src") for home in homes]
        found = [*filter(self._is_source_folder, named), *homes]
        return dict.fromkeys(each for each in found if not self.is_package(each))
