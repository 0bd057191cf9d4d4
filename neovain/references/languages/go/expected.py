"""What tests expect to be printed. `%T` and reflection print the names of packages and types."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from neovain.messages.errors import NeovainError
from neovain.references.languages.go import source
from neovain.references.languages.go.packages import Package, Packages
from neovain.references.mentions import words_in
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.project import Project
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document

_MESSAGE = re.compile(r'\.(Errorf?|Fatalf?|Logf?|Skipf?|Run)\(["`][^"`]*$')
_OUTPUT = re.compile(r"(?i)\s*// (unordered )?output:")


def expected(project: Project, word: str) -> Iterator[Occurrence]:
    """A word in the strings of tests, the output of examples, and the files in testdata."""
    for document in project.spelling(word, project.paths(["_test.go"])):
        yield from filter(_is_expected, occurrences(document, word))
    for path in (each for each in project.paths() if _is_data(project, each)):
        with suppress(NeovainError):  # it is no text
            for document in project.spelling(word, [path]):
                yield from () if document.holds("\0") else words_in(document, word)


def expected_names(packages: Packages, package: Package, name: str) -> list[Occurrence]:
    """The `name` of each `package.name`."""
    if _is_spelled_out(packages.files(package), f"{package.name}.{name}"):
        return []
    qualifier = re.compile(rf"\b{package.name}\.$")
    return [each for each in expected(packages.project, name) if qualifier.search(each.before)]


def expected_qualifiers(packages: Packages, package: Package) -> Iterator[Occurrence]:
    """The `package` of each `package.name`."""
    files = packages.files(package)
    for each in expected(packages.project, package.name):
        member = re.match(r"\.(\w+)", each.after)
        is_own = member and any(file.rows_with(member[1], as_word=True) for file in files)
        if member and is_own and not _is_spelled_out(files, package.name + member[0]):
            yield each


def expected_alone(packages: Packages, package: Package) -> Occurrence | None:
    """A string in a package's own tests that is just its name. It may mean anything."""
    for each in expected(packages.project, package.name):
        is_whole = each.before.endswith('"') and each.after.startswith('"')
        if is_whole and os.path.dirname(each.document.path) == package.folder:
            return each
    return None


def _is_spelled_out(files: list[Document], text: str) -> bool:
    """Then the code prints it from a string of its own, which stays."""
    own = (each for each in files if not each.path.endswith("_test.go"))
    return any(_is_string(each) for file in own for each in occurrences(file, text))


def _is_data(project: Project, path: str) -> bool:
    is_inside = "testdata" in path[len(project.root) :].split(os.sep)
    return is_inside and not (path.endswith(".go") or holds_secrets(path))


def _is_string(found: Occurrence) -> bool:
    return bool(found.node and "string" in found.node.type)


def _is_expected(found: Occurrence) -> bool:
    if _is_string(found):
        is_import = any(n.type == "import_spec" for n in source.ancestors(source.node_of(found)))
        return not (is_import or _MESSAGE.search(found.before))
    rows = [*source.comment_above(found.document, found.row), found.row]
    return found.role == "text" and any(_OUTPUT.match(found.document.lines[row]) for row in rows)
