"""What the check for dangling names finds, and the edit that it looks at."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from neovain.references.project import Project
from neovain.references.refactored import Refactored
from neovain.syntax.document import Document
from neovain.text.lines import Region

Code = Literal[
    "undefined_name",
    "broken_import",
    "missing_member",
    "bad_call",
    "duplicate",
    "unused_import",
    "unused_variable",
    "still_used",
]


class Finding(NamedTuple):
    """One fault in one state of a project."""

    code: Code
    document: Document
    row: int
    name: str
    """The text at fault."""
    message: str


class FileEdit(NamedTuple):
    """One file before and after. None stands for a file that was created, or removed."""

    old: Document | None
    new: Document | None
    regions: list[Region]

    def old_rows(self) -> Iterator[int]:
        """Those that were changed or removed."""
        return (row for start, stop, _, _ in self.regions for row in range(start, stop))

    def new_rows(self) -> Iterator[int]:
        return (row for _, _, start, stop in self.regions for row in range(start, stop))

    def was_at(self, row: int) -> range:
        """Where a new row was: its old row, or all the old rows of the change that made it."""
        index = bisect_right(self.regions, row, key=lambda region: region[2]) - 1
        start, stop, _, new_stop = self.regions[index] if index >= 0 else (0, 0, 0, 0)
        old = row + stop - new_stop
        return range(start, stop) if row < new_stop else range(old, old + 1)


class ProjectEdit(NamedTuple):
    """The changed files of one family of languages, and their project before and after."""

    before: Project
    after: Project
    files: list[FileEdit]
    refactored: Refactored

    def earlier(self, documents: list[Document]) -> list[Document]:
        """What some files were before, and all others that the edit changed or removed.

        A fault that moved from one file to another is not new.
        """
        edited = {each.new for each in self.files}
        same = (self.before.document(each.path) for each in documents if each not in edited)
        return [*filter(None, [*(each.old for each in self.files), *same])]

    def new_among(self, found: list[Finding], old: list[Finding]) -> list[Finding]:
        """Leave out the faults that were there already, even under another name or in other words.

        An old one excuses one at its own place, and all of its name in the changed files.
        """
        edits = {each.new: each for each in self.files}
        changed = {each.old for each in self.files}
        placed = Counter((each.document.path, each.row, each.code) for each in old)
        spelled = {(each.code, each.name) for each in old if each.document in changed}
        left = []
        for each in found:
            edit = edits.get(each.document)
            path = edit.old.path if edit and edit.old else each.document.path
            rows = edit.was_at(each.row) if edit else [each.row]
            places = [place for row in rows if placed[place := (path, row, each.code)]]
            if places:
                placed[places[0]] -= 1
            elif not (edit and (each.code, each.name) in spelled):
                left.append(each)
        return left


def words_on(document: Document | None, rows: Iterator[int]) -> set[str]:
    text = "\n".join(document.lines[row] for row in rows) if document else ""
    return set(re.findall(r"[^\W\d][\w$]*", text))
