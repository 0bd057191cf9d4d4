"""Lines in any of a scope's documents, as messages show them."""

from collections.abc import Iterable

from neovain.edits.steps.nearest import nearest_rows
from neovain.edits.verbs.context import Scope
from neovain.messages.wording import clip, counted
from neovain.syntax.document import Document

Spot = tuple[Document, int]
"""A document and a row."""


def listed(scope: Scope, spots: Iterable[Spot], limit: int = 5) -> list[str]:
    """Show the first few lines, each once, then a count."""
    spots = list(dict.fromkeys(spots))
    shown = [
        f"  {scope.place(document, row + 1)}:{clip(document.lines[row], 100)}"
        for document, row in spots[:limit]
    ]
    rest = len(spots) - limit
    return [*shown, f"  and {counted(rest, 'more line')}"] if rest > 0 else shown


def nearest_spots(documents: list[Document], wanted: str) -> list[Spot]:
    """Up to three lines that hold something like `wanted`, the best first."""
    found = nearest_rows([document.lines for document in documents], wanted)
    return [(documents[file], row) for file, row in found]


def total(number: int, noun: str, files: int) -> str:
    return counted(number, noun) + (f" in {files} files" if files > 1 else "")
