"""Choose the members of a document that can be folded; see folds.py."""

from collections.abc import Iterator

from neovain.syntax.blocks import Block, Body, file_body
from neovain.syntax.document import Document, Point
from neovain.syntax.folds import Folds

LEAST_LINES = 400
LEAST_STEPS = 10
"""Folding costs about as much as a few steps, so it is for scripts with this many to go."""
EDGE = 12
"""How many members stay open at each end of a body, where verbs often put things."""
LARGE_ROWS = 100

_GROWTH = 2
_SEPARATORS = (",", ";")


def refold(document: Document) -> None:
    """Fold a document that verbs keep coming back to, or again if much of it has been opened."""
    document.readings += 1
    if document.readings < 2 or len(document.lines) < LEAST_LINES:
        return
    if document.folds and len(document.shown_lines) < _GROWTH * document.rows_at_folding:
        return
    if document.language and document.root.has_error:
        return
    folds = document.folds or Folds(len(document.lines))
    document.set_folds(folds.closed(list(_members(file_body(document)))))
    document.rows_at_folding = len(document.shown_lines)


def _members(body: Body) -> Iterator[tuple[int, int, int, int]]:
    """As `Folds.closed` takes them."""
    members = body.members
    # The items of some lists are named by their position, which would change.
    if body.node.type not in body.language.numbered:
        starts = [_start(body, index) for index in range(EDGE - 1, len(members) - EDGE + 1)]
        for index, (above, own, below) in enumerate(
            zip(starts, starts[1:], starts[2:], strict=False), EDGE
        ):
            # Python's grammar lets a wrong indent pass, and then reads it by what stands above.
            if (
                above
                and own
                and below
                and above[1] == own[1] == below[1]
                and _is_plain_gap(body, index)
            ):
                row, column = members[index].end_point
                yield body.depth, own[0], row if column else row - 1, below[0]
    for index, member in enumerate(members if body.document.language else ()):
        if member.end_point[0] - member.start_point[0] > LARGE_ROWS:
            for inner in Block(body, index).bodies:
                yield from _members(inner)


def _start(body: Body, index: int) -> Point | None:
    """None unless the member starts its line."""
    row, column = body.first_child(index).start_point
    return None if body.document.lines[row][:column].strip() else (row, column)


def _is_plain_gap(body: Body, index: int) -> bool:
    """Nothing like `#else` or `private:` stands between a member and the next."""
    between = body.children[body.places[index] + 1 : body.places[index + 1]]
    return all(n.type in _SEPARATORS or n.type in body.language.prefixes for n in between)
