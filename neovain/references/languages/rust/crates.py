"""A project's crates, read from its Cargo.toml files. Cargo itself would run the project's code."""

import os
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from neovain.references.project import Project

_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_LATEST_EDITION = "2021"
"""For files that no Cargo.toml describes."""

Table = dict[str, Any]


class Crate(NamedTuple):
    root: str
    """The file at the top of its modules."""
    edition: str
    features: list[str]
    dependencies: dict[str, str]
    """The root of each one in the project, by the name that the code uses."""


class _Package:
    def __init__(self, folder: str, manifest: Table, workspace: Table) -> None:
        self.folder, self.manifest, self._workspace = folder, manifest, workspace
        self.name = str(_table(manifest, "package").get("name"))
        library = _table(manifest, "lib")
        self.library = self.path(library.get("path", "src/lib.rs"))
        self.library_name = str(library.get("name", self.name)).replace("-", "_")

    def path(self, name: object) -> str:
        return os.path.normpath(os.path.join(self.folder, str(name)))

    @property
    def edition(self) -> str:
        edition = _table(self.manifest, "package").get("edition", "2015")
        if isinstance(edition, dict):
            edition = _table(self._workspace, "package").get("edition")
        return edition if edition in ("2015", "2018", "2021", "2024") else _LATEST_EDITION

    def dependencies(self) -> Iterator[tuple[str, Table]]:
        platforms = _table(self.manifest, "target")
        for owner in [self.manifest, *(_table(platforms, name) for name in platforms)]:
            for table in (_table(owner, name) for name in _DEPENDENCY_TABLES):
                for name in table:
                    own = _table(table, name)
                    shared = _table(_table(self._workspace, "dependencies"), name)
                    yield name, shared | own if own.get("workspace") else own

    def roots(self, sources: list[str]) -> list[str]:
        """Those that the manifest names, and those that Cargo finds by their place."""
        lists = (self.manifest.get(kind) for kind in _TARGET_FOLDERS)
        targets = [each for its in lists if isinstance(its, list) for each in its]
        named = [each["path"] for each in targets if isinstance(each, dict) and "path" in each]
        folders = "|".join(_TARGET_FOLDERS.values())
        usual = re.compile(rf"(src/main|build|({folders})/[^/]+(/main)?)\.rs")
        prefix = os.path.join(self.folder, "")
        own = [each for each in sources if each.startswith(prefix)]
        found = [each for each in own if usual.fullmatch(each[len(prefix) :].replace(os.sep, "/"))]
        return [*dict.fromkeys([self.library, *map(self.path, named), *found])]


def crates_of(project: Project) -> list[Crate]:
    """Every feature is on, so that as much code as can be is active."""
    sources, packages = project.paths([".rs"]), _packages(project)
    by_name = {each.name: each for each in packages if project.exists(each.library)}
    crates = []
    for package in packages:
        features, libraries = [*_table(package.manifest, "features")], {}
        for name, entry in package.dependencies():
            features += [name] if entry.get("optional") else []
            if "path" in entry and (other := by_name.get(str(entry.get("package", name)))):
                alias = name.replace("-", "_") if "package" in entry else other.library_name
                libraries[alias] = other.library
        if project.exists(package.library):
            libraries[package.library_name] = package.library
        for root in filter(project.exists, package.roots(sources)):
            others = {name: each for name, each in libraries.items() if each != root}
            crates.append(Crate(root, package.edition, features, others))
    return crates or [
        Crate(each, _LATEST_EDITION, [], {}) for each in _loose_roots(project, sources)
    ]


def _packages(project: Project) -> list[_Package]:
    manifests = {
        os.path.dirname(path): _manifest(project, path)
        for path in project.paths([f"{os.sep}Cargo.toml"])
    }
    packages = []
    for folder, manifest in manifests.items():
        above = [each for each in manifests if f"{folder}{os.sep}".startswith(each + os.sep)]
        tables = (_table(manifests[each], "workspace") for each in sorted(above, reverse=True))
        if "package" in manifest:
            packages.append(_Package(folder, manifest, next(filter(None, tables), {})))
    return packages


def _manifest(project: Project, path: str) -> Table:
    document = project.document(path)
    try:
        return tomllib.loads("\n".join(document.lines)) if document else {}
    except (ValueError, RecursionError):
        return {}


def _loose_roots(project: Project, sources: list[str]) -> list[str]:
    """The files that no `mod` line names."""
    text = "\n".join(line for each in project.spelling("mod ", sources) for line in each.lines)
    modules = {"mod", *re.findall(r"\bmod (\w+);", text)}
    return [each for each in sources if os.path.basename(each)[: -len(".rs")] not in modules]


def _table(owner: Table, key: str) -> Table:
    value = owner.get(key)
    return value if isinstance(value, dict) else {}
