"""The steps that work where a move is refused."""

import os

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.loading import Loading
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.moved import Moved
from neovain.references.languages.javascript.specifiers import split_suffix
from neovain.syntax.document import Document


def refusal(cause: str, before: Modules, moved: Moved, destination: Document) -> EditFailed:
    """Offer to take along what ties the blocks to their file. `before` is the project as it was."""
    source, loading, hints = moved.document, Loading(before), []
    assigning, closed = moved.widened(with_needs=False), moved.widened(with_needs=True)

    def offer(wider: Moved, name: str, effect: str) -> None:
        own = os.path.basename(source.path)
        is_unique = sum(os.path.basename(path) == own for path in before.sources) == 1
        targets = (f"{own if is_unique else source.name}:{each}" for each in wider.names)
        hints.append(f"`:Move {' '.join(map(_quoted, targets))} to {_quoted(name)}` {effect}")

    is_imported = source.path in loading.reached(destination.path)
    if assigning.names != moved.names:
        offer(assigning, destination.name, "keeps it with what assigns it")
    if closed.names != assigning.names and not is_imported:
        offer(closed, destination.name, "takes along all that it needs")
    has_code = bool((old := before.project.document(destination.path)) and old.lines)
    name = next(iter(moved.names), "") + split_suffix(source.name)[1]
    is_free = not before.project.exists(os.path.join(os.path.dirname(source.path), name))
    if moved.names and is_free and has_code:
        offer(
            closed,
            source.name.removesuffix(os.path.basename(source.name)) + name,
            "gives it a file of its own",
        )
    return EditFailed("cycle", cause, *hints or ["pick another file, or move more with it"])


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word else word
