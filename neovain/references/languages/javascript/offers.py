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
    assigning, closed = moved.widened(with_needs=False), moved.widened(with_needs=True)
    is_imported = moved.document.path in Loading(before).reached(destination.path)
    old, hints = before.project.document(destination.path), []
    if assigning.names != moved.names:
        hints.append(f"{_step(before, assigning, destination.name)} keeps it with what assigns it")
    if closed.names != assigning.names and not is_imported:
        hints.append(f"{_step(before, closed, destination.name)} takes along all that it needs")
    if old and old.lines:
        hints += own_file(before, moved, closed)
    return EditFailed("import_cycle", cause, *hints or ["pick another file, or move more with it"])


def own_file(modules: Modules, moved: Moved, wider: Moved) -> list[str]:
    """Offer a new file beside the source, if one can be named after the blocks."""
    source = moved.document
    name = next(iter(moved.names), "") + split_suffix(source.name)[1]
    if not moved.names or modules.project.exists(os.path.join(os.path.dirname(source.path), name)):
        return []
    folder = source.name.removesuffix(os.path.basename(source.name))
    return [f"{_step(modules, wider, folder + name)} gives it a file of its own"]


def _step(modules: Modules, moved: Moved, destination: str) -> str:
    own = os.path.basename(moved.document.path)
    is_unique = sum(os.path.basename(path) == own for path in modules.sources) == 1
    targets = (f"{own if is_unique else moved.document.name}:{each}" for each in moved.names)
    return f"`:Move {' '.join(map(_quoted, targets))} to {_quoted(destination)}`"


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word else word
