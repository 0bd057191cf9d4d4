"""Text that Go's tools tie to a name: doc comments, examples, directives, assembly and output."""

import os
import re
from collections.abc import Iterator

from neovain.references.languages.go import members, source
from neovain.references.languages.go.expected import expected_names
from neovain.references.languages.go.packages import Package, Packages
from neovain.references.languages.go.source import node_of
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.uses import Uses
from neovain.syntax.document import Document

_LINK = re.compile(r"(?<![\w\]])\[\*?((?:\w+\.)*)$")


def companions(packages: Packages, uses: Uses) -> list[Occurrence]:
    """Where the name is written, other than as an identifier."""
    found: list[Occurrence] = []
    for each in uses.definitions:
        package, node = packages.package_of(each.document), node_of(each)
        is_member = members.is_declaration(node)
        if not (is_member or each in packages.declarations(package, each.word)):
            continue
        owner = members.owner_name(each) if is_member else ""
        found += _in_own_comment(each)
        if owner or not is_member:
            found += _in_links(packages, package, owner, each.word)
        if (owner or not is_member) and source.is_exported(each.word):
            found += _in_examples(packages, package, owner, each.word)
        if not is_member:
            found += _in_assembly(packages, package, each.word)
            found += expected_names(packages, package, each.word)
    return [*dict.fromkeys(found)]


def _in_own_comment(declared: Occurrence) -> Iterator[Occurrence]:
    """An ordinary word is taken for the name only where the comment starts with it."""
    document, name = declared.document, declared.word
    rows = source.comment_above(document, declared.row)
    if declared.before.count("{") > declared.before.count("}"):  # that comment is another's
        return
    for each in occurrences(document, name, rows):
        starts = each.row == rows[0] and re.fullmatch(r"\s*//\s*(An? |The )?", each.before)
        is_directive = each.before in ("//export ", "//go:linkname ")
        is_coined = re.search(r".[A-Z\d_]", name) and not each.before.endswith(".")
        if starts or is_directive or is_coined:
            yield each


def _in_links(packages: Packages, package: Package, owner: str, name: str) -> Iterator[Occurrence]:
    """`[Name]`, `[pkg.Name]`, `[Owner.Name]` and `[Name.Member]`."""
    for document in packages.spelling(name):
        for each in occurrences(document, name):
            link = _LINK.search(each.before) if "//" in each.before else None
            if link and re.match(r"(\.\w+)?\](?![\w:(])", each.after) and each.role == "text":
                prefixes = _qualifiers(packages, document, package)
                if link[1] in (f"{p}{owner}." if owner else p for p in prefixes):
                    yield each


def _qualifiers(packages: Packages, document: Document, package: Package) -> list[str]:
    if packages.package_of(document) == package:
        return ["", f"{package.name}."]
    imported = packages.imported(document).items()
    return [f"{n}." for n, e in imported if packages.imported_package(document, e.path) == package]


def _in_examples(
    packages: Packages, package: Package, owner: str, name: str
) -> Iterator[Occurrence]:
    """`go test` refuses an example that is named after nothing."""
    prefix = f"Example{owner}_" if owner else "Example"
    tests = [path for path in packages.paths.get(package.folder, []) if path.endswith("_test.go")]
    for document in packages.project.spelling(prefix + name, tests):
        for function in source.top_level_names(document):
            if f"{function}_".startswith(f"{prefix}{name}_"):
                for each in occurrences(document, function):
                    yield Occurrence(document, each.row, each.column + len(prefix), name, "other")


def _in_assembly(packages: Packages, package: Package, name: str) -> Iterator[Occurrence]:
    paths = [p for p in packages.project.paths([".s"]) if os.path.dirname(p) == package.folder]
    for document in packages.project.spelling(name, paths):
        yield from (e for e in occurrences(document, name) if re.search(r"(?<!\w)·$", e.before))
