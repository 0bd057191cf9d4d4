"""Lay out the lines that verbs have changed as the project's formatter would.

A language names its formatter, which is a module here with a function `reflow`. Text that the
caller typed stays as it is, and so does a file that was not formatted.
"""

from importlib import import_module
from typing import NamedTuple

from neovain.store.paths import Workspace
from neovain.syntax.document import Document
from neovain.text.lines import Region


class Changed(NamedTuple):
    """A document, and what verbs have worked out for it."""

    document: Document
    original: list[str]
    without: list[str]
    """Its lines as they would be without those changes."""
    edits: list[Region]
    """From `without` to its lines."""


def reflow(files: list[Changed], workspace: Workspace) -> None:
    by_formatter: dict[str, list[Changed]] = {}
    for file in files:
        if file.edits and file.document.language:
            by_formatter.setdefault(file.document.language.formatter, []).append(file)
    for name, own in by_formatter.items():
        import_module(f"{__name__}.{name}").reflow(own, workspace)
