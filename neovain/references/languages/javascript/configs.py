"""What tsconfig.json and package.json say of a file."""

import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from neovain.references.project import Project
from neovain.store.paths import is_under

Config = dict[str, Any]

_NOT_JSON = r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'
_LAST_COMMA = r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])'
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "rootDir", "declarationDir")


class Alias(NamedTuple):
    """A specifier that stands for a path. Each may hold one star."""

    specifier: str
    path: str


class Configs:
    """A file that is missing or invalid says nothing."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read: dict[str, Config] = {}
        self._options: dict[str, Config] = {}

    def read(self, path: str) -> Config:
        if path not in self._read:
            document = self._project.document(path) if self._project.exists(path) else None
            self._read[path] = _parse("\n".join(document.lines)) if document else {}
        return self._read[path]

    def package_of(self, path: str) -> tuple[str, Config]:
        """The folder and the content of the nearest package.json."""
        for folder in self.folders_above(path):
            if package := self.read(os.path.join(folder, "package.json")):
                return folder, package
        return self._project.root, {}

    def options(self, path: str) -> Config:
        """The compiler options of the nearest config. Their paths are absolute."""
        for folder in self.folders_above(path):
            for name in ("tsconfig.json", "jsconfig.json"):
                if self._project.exists(config := os.path.join(folder, name)):
                    return self._options_in(config)
        return {}

    def aliases(self, path: str) -> list[Alias]:
        """Those that a file may use, the most exact first."""
        options, (folder, package) = self.options(path), self.package_of(path)
        base = options.get("baseUrl") or options.get("pathsBase", "")
        found = [
            Alias(specifier, os.path.normpath(os.path.join(start, target)))
            for start, table in ((base, options.get("paths")), (folder, package.get("imports")))
            for specifier, targets in _table(table).items()
            for target in strings_in(targets)
        ]
        found.sort(key=lambda each: ("*" in each.specifier, -each.specifier.find("*")))
        return [*found, Alias("*", os.path.join(base, "*"))] if "baseUrl" in options else found

    def depends_on(self, path: str, name: str) -> bool:
        packages = (self.read(os.path.join(f, "package.json")) for f in self.folders_above(path))
        listed = (_table(package.get(key)) for package in packages for key in _DEPENDENCIES)
        return any(name in each or f"@types/{name}" in each for each in listed)

    @cached_property
    def packages(self) -> dict[str, str]:
        """The folder of each package that the project holds, by name."""
        paths = self._project.paths([os.sep + "package.json"])
        names = ((self.read(path).get("name"), os.path.dirname(path)) for path in paths)
        return {name: folder for name, folder in names if isinstance(name, str)}

    def _options_in(self, path: str) -> Config:
        if path in self._options:
            return self._options[path]
        options = self._options[path] = {}  # at once, as configs may extend each other
        config, folder = self.read(path), os.path.dirname(path)
        # A config may only list others, as that of a Vite app does.
        listed = strings_in(config.get("references")) if config.get("files") == [] else ()
        for name in [*listed, *strings_in(config.get("extends"))]:
            base = os.path.normpath(os.path.join(folder, name))
            options |= self._options_in(base if base.endswith(".json") else f"{base}.json")
        for key, value in _table(config.get("compilerOptions")).items():
            is_folder = key in _FOLDER_OPTIONS
            options[key] = (
                os.path.normpath(os.path.join(folder, str(value))) if is_folder else value
            )
            if key == "paths":
                options["pathsBase"] = folder
        return options

    def folders_above(self, path: str) -> Iterator[str]:
        while path != self._project.root and is_under(path, self._project.root):
            yield (path := os.path.dirname(path))


def strings_in(value: object) -> Iterator[str]:
    """At any depth, as under the conditions of `exports`."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def _table(value: object) -> Config:
    return value if isinstance(value, dict) else {}


def _parse(text: str) -> Config:
    for pattern in (_NOT_JSON, _LAST_COMMA):
        text = re.sub(pattern, r"\1", text, flags=re.DOTALL)
    try:
        return _table(json.loads(text))
    except (ValueError, RecursionError):
        return {}
