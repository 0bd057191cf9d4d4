"""The step that works where a move is refused."""

import os

from neovain.messages.errors import EditFailed
from neovain.messages.wording import quote_name
from neovain.references.languages.javascript.moved import Moved
from neovain.references.languages.javascript.specifiers import split_suffix
from neovain.references.languages.javascript.statements import imported
from neovain.syntax.blocks import top_level
from neovain.syntax.document import Document


def refusal(
    cause: str, source: Document, rows: set[int], destination: Document, keeps_original: bool
) -> EditFailed:
    """Offer to move the blocks on some rows with all that ties them to their file."""
    blocks = [each for each in top_level(source).blocks() if each.start[0] in rows]
    if not blocks or keeps_original:
        return EditFailed("cycle", cause, "take along what it needs, or pick another file")
    moved = Moved(blocks)
    closed = _closed(moved)
    targets = " ".join(f"{quote_name(source.name)}:{name}" for name in closed.names)
    hints = []
    if closed.names != moved.names:
        hints.append(
            f"`:Move {targets} to {quote_name(destination.name)}` takes along what it needs"
        )
    folder, suffix = os.path.dirname(source.name), split_suffix(source.name)[1]
    name = os.path.join(folder, next(iter(moved.names), "moved") + suffix)
    is_free = not os.path.exists(os.path.join(os.path.dirname(source.path), os.path.basename(name)))
    if targets and is_free and os.path.exists(destination.path):
        hints.append(f"`:Move {targets} to {quote_name(name)}` gives it a file of its own")
    return EditFailed("cycle", cause, *hints or ["pick another file"])


def _closed(moved: Moved) -> Moved:
    while True:
        own = [name for name in moved.needs if name not in imported(moved.document)]
        own += [name for _, names in moved.assigned_across() for name in names]
        wider = moved.along_with(moved.blocks_declaring(own)).with_attached()
        if wider is moved:
            return moved
        moved = wider
