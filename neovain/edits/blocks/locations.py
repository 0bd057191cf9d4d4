"""Lines in any of a verb's documents, as messages show them."""

from collections.abc import Iterable

from neovain.edits.verb import VerbContext
from neovain.messages.wording import a_few, clip, counted
from neovain.syntax.document import Document

Location = tuple[Document, int]
"""A document and a row."""


def listed(context: VerbContext, locations: Iterable[Location], limit: int = 5) -> list[str]:
    """Show the first few lines, each once, then a count."""
    locations = list(dict.fromkeys(locations))
    shown = [
        f"  {context.place(document, row + 1)}:{clip(document.lines[row], 100)}"
        for document, row in locations[:limit]
    ]
    rest = len(locations) - limit
    return [*shown, f"  and {counted(rest, 'more line')}"] if rest > 0 else shown


def listed_under(context: VerbContext, heading: str, locations: list[Location]) -> list[str]:
    """A short list with a heading; nothing if it is empty."""
    return [heading, *listed(context, locations, 3)] if locations else []


def nearest_locations(documents: list[Document], wanted: str) -> list[Location]:
    """Up to three lines that hold something like `wanted`, the best first."""
    from neovain.edits.steps.nearest import nearest_rows

    found = nearest_rows([document.lines for document in documents], wanted)
    return [(documents[file], row) for file, row in found]


def total(number: int, noun: str, files: int) -> str:
    return counted(number, noun) + (f" in {files} files" if files > 1 else "")


def total_in(context: VerbContext, number: int, noun: str, documents: Iterable[Document]) -> str:
    """As `total`, and with the files' names unless the caller gave just that file."""
    names = [each.name for each in documents]
    is_known = names == [each.name for each in context.documents[:2]] and len(names) == 1
    return total(number, noun, len(names)) + ("" if is_known else f" ({a_few(names)})")
