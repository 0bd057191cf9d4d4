"""What the check for dangling names finds, and the edit that it looks at."""

from typing import Literal, NamedTuple

from neovain.references.project import Project
from neovain.syntax.document import Document
from neovain.text.lines import Region

Code = Literal[
    "undefined_name", "broken_import", "missing_member", "bad_call", "duplicate", "unused_import"
]


class Finding(NamedTuple):
    """One fault in one state of a project."""

    code: Code
    document: Document
    row: int
    name: str
    """The name at fault."""
    message: str


class FileEdit(NamedTuple):
    """One file before and after. None stands for a file that was created, or removed."""

    old: Document | None
    new: Document | None
    regions: list[Region]


class ProjectEdit(NamedTuple):
    """The changed files of one family of languages, and their project before and after."""

    before: Project
    after: Project
    files: list[FileEdit]
