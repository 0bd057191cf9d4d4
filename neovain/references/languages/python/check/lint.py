"""What ruff finds in one file alone: undefined names, duplicates and unused imports."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from neovain.messages.errors import EditFailed
from neovain.references.findings import Code, Finding, ProjectEdit, words_on
from neovain.references.languages.python.ruff import running
from neovain.references.project import Project
from neovain.store.scratch import scratch_folder
from neovain.syntax.document import Document
from neovain.syntax.tree import encode
from neovain.text.lines import indent_of

if TYPE_CHECKING:
    from neovain.references.languages.python import PythonResolver

_FROM_STAR = "may come from a star import"
_RULES: dict[str, tuple[Code, str]] = {
    "F821": ("undefined_name", "is not defined"),
    "F822": ("undefined_name", "is in __all__, but not defined"),
    "F405": ("undefined_name", _FROM_STAR),
    "TC004": ("undefined_name", "is needed at run time, but imported under TYPE_CHECKING"),
    "F811": ("duplicate", "is defined twice"),
    "F401": ("unused_import", "is now imported but unused"),
}
_ARGUMENTS = ["check", "--exit-zero", "--output-format", "json-lines", "--select", ",".join(_RULES)]


@contextmanager
def linting(documents: list[Document], project: Project) -> Iterator[Callable[[], list[Finding]]]:
    """Start ruff on copies of some documents. The result waits for it."""
    if not documents:
        yield list
        return
    with scratch_folder() as folder:
        for number, document in enumerate(documents):
            with open(_copy_of(document, number, folder), "wb") as file:
                file.write(encode(document.lines).replace(b"\r", b" "))
        with running([*_ARGUMENTS, "--target-version", _version(project)], folder) as wait:
            yield lambda: _findings(_output(wait), documents)


def new_lint(
    found: list[Finding], edit: ProjectEdit, before: "PythonResolver", after: "PythonResolver"
) -> list[Finding]:
    """An import counts as unused only if it was there, and used, before."""
    new_rows = {each.new: {*each.new_rows()} for each in edit.files}
    found = [e for e in found if e.code != "unused_import" or e.row not in new_rows[e.document]]
    if not (found := _settling_stars(found, edit, after)):
        return []
    with linting(edit.earlier([]), edit.before) as lint:
        return edit.new_among(found, _settling_stars(lint(), edit, before))


def _settling_stars(
    found: list[Finding], edit: ProjectEdit, resolver: "PythonResolver"
) -> list[Finding]:
    """Follow the star imports, for those names that the edit has touched."""
    sure = [each for each in found if not each.message.endswith(_FROM_STAR)]
    if len(sure) == len(found):
        return found
    from neovain.references.languages.python.check.modules import may_be_starred

    touched = set[str]()
    for each in edit.files:
        touched |= words_on(each.old, each.old_rows()) | words_on(each.new, each.new_rows())
    return sure + [
        each._replace(message=f"{each.name} is not defined")
        for each in found
        if each.message.endswith(_FROM_STAR) and each.name in touched
        if not may_be_starred(each.document, each.name, resolver.origins)
    ]


def _copy_of(document: Document, number: int, folder: str) -> str:
    """The rules differ for a stub, and for a package's own file."""
    name = os.path.basename(document.path)
    if not name.startswith("__init__."):
        return os.path.join(folder, f"{number}.pyi" if name.endswith(".pyi") else f"{number}.py")
    os.mkdir(os.path.join(folder, f"{number}.d"))
    return os.path.join(folder, f"{number}.d", name)


def _version(project: Project) -> str:
    """From 3.14 on, an annotation may name what is defined further down."""
    settings = project.files.disk.read(os.path.join(project.root, "pyproject.toml")) or b""
    is_lazy = re.search(rb"""requires-python\s*=\s*["'][>~=]=\s*3\.(?:1[4-9]|[2-9]\d)""", settings)
    return "py314" if is_lazy else "py313"


def _output(wait: Callable[[], tuple[int, bytes, bytes]]) -> bytes:
    code, output, errors = wait()
    if code:
        said = errors.decode(errors="replace").strip().partition("\n")[0]
        raise EditFailed("server", f"ruff failed: {said or code}")
    return output


def _findings(output: bytes, documents: list[Document]) -> list[Finding]:
    found = []
    for each in map(json.loads, output.splitlines()):
        number = re.search(r"(\d+)\.(?:pyi?|d.__init__\.py\w?)$", each["filename"])
        if number and each["code"] in _RULES and _counts(each, documents[int(number[1])]):
            code, problem = _RULES[each["code"]]
            name = _name(each)
            document, row = documents[int(number[1])], each["location"]["row"] - 1
            found.append(Finding(code, document, row, name, f"{name} {problem}"))
    return found


def _counts(finding: dict[str, Any], document: Document) -> bool:
    if finding["code"] == "F401":  # a package's imports are what it offers
        return not os.path.basename(document.path).startswith("__init__.")
    earlier = re.search(r"from line (\d+)", finding["message"])
    if finding["code"] != "F811" or not earlier:
        return True
    # Not an import that is repeated, or that an inner scope hides, as with pytest's fixtures.
    lines = [document.lines[row - 1] for row in (int(earlier[1]), finding["location"]["row"])]
    defining = rf"\s*(?:async\s+def|def|class)\s+{re.escape(_name(finding))}\b"
    is_definition = any(re.match(defining, line) for line in lines)
    return is_definition and indent_of(lines[0]) == indent_of(lines[1])


def _name(finding: dict[str, Any]) -> str:
    return str(finding["message"].split("`")[1])
