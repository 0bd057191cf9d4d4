"""Whether a move would make packages import each other."""

from collections import defaultdict, deque
from typing import NamedTuple

from neovain.references.languages.go import source
from neovain.references.languages.go.packages import Package, is_qualifier, qualifier_of
from neovain.references.languages.go.qualifiers import Reference
from neovain.references.languages.go.relocation import Relocation
from neovain.references.occurrences import names
from neovain.syntax.document import Document


class _Edge(NamedTuple):
    imported: Package
    is_in_test: bool
    """It counts only while that package is tested, so a cycle has at most one such edge."""


def new_cycle(
    relocation: Relocation, crossing: list[Reference]
) -> tuple[list[Package], list[Reference]] | None:
    """Its packages, with the first again at the end, and a reference for each new import."""
    gained: dict[Package, dict[_Edge, Reference]] = defaultdict(dict)
    for each in crossing:
        is_moved = relocation.is_moved(each.document, each.node)
        file = (relocation.destination if is_moved else None) or each.document
        if each.package:
            gained[relocation.user_of(each)].setdefault(_Edge(each.package, _is_test(file)), each)
    edges: dict[Package, list[_Edge]] = {}
    for start, first in [(package, edge) for package, its in gained.items() for edge in its]:
        paths, pending = {first: [start, first.imported]}, deque([first])
        while pending:
            last = pending.popleft()
            if (package := last.imported) == start:
                steps = set(zip(paths[last], paths[last][1:], strict=False))
                found = ((p, e, r) for p, its in gained.items() for e, r in its.items())
                return paths[last], [r for p, e, r in found if (p, e.imported) in steps]
            if package not in edges:
                edges[package] = [*gained.get(package, ()), *_kept_edges(relocation, package)]
            for edge in edges[package]:
                step = _Edge(edge.imported, edge.is_in_test or last.is_in_test)
                if step not in paths and not (edge.is_in_test and last.is_in_test):
                    paths[step] = [*paths[last], edge.imported]
                    pending.append(step)
    return None


def _kept_edges(relocation: Relocation, package: Package) -> list[_Edge]:
    packages, edges = relocation.packages, []
    for file in packages.files(package):
        for each in source.imports(file).values():
            imported = packages.imported_package(file, each.path)
            if imported and _is_still_needed(relocation, file, packages.name_of(file, each)):
                edges.append(_Edge(imported, _is_test(file)))
    return edges


def _is_still_needed(relocation: Relocation, file: Document, name: str) -> bool:
    changed = relocation.outer + ([] if relocation.is_copy else relocation.inner)
    gone = {qualifier_of(each.node) for each in changed if each.document is file}
    if not gone or name in (".", "_"):
        return True
    nodes = [source.node_of(each) for each in names([file], name)]
    uses = [n for n in nodes if isinstance(relocation.packages.meaning(file, n), source.Import)]
    return any(is_qualifier(each) and each not in gone for each in uses)


def _is_test(document: Document) -> bool:
    return document.path.endswith("_test.go")
