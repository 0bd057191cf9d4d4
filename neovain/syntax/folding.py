"""Choose the members of a document that can be folded; see folds.py."""

from collections.abc import Iterator

from neovain.syntax.blocks import Block, Body, file_body
from neovain.syntax.document import Document, Point
from neovain.syntax.folds import Folds

LEAST_LINES = 400
LEAST_STEPS = 10
"""Folding costs about as much as a few steps, so it is for scripts with this many to go."""
LARGE_ROWS = 10
"""A longer member has members of its own folded."""

_GROWTH = 2
# What a step costs, in microseconds, for each row that is shown; and with no folds, for each row
# of the file and for each member of its longest body.
_SHOWN_COST, _ROW_COST, _MEMBER_COST = 20, 1.4, 25
_SEPARATORS = (",", ";")


def refold(document: Document) -> None:
    """Fold a document that verbs keep coming back to, or again if much of it has been opened."""
    usage = document.usage
    usage.readings += 1
    if usage.readings < 2 or len(document.lines) < LEAST_LINES:
        return
    shown = sum(stop - start for start, stop in document.shown)
    if document.folds and not _pays(document, shown):
        document.stop_folding()
        return
    if document.folds and shown < _GROWTH * usage.rows_at_folding:
        return
    if document.language and document.root.has_error:
        return
    bodies = list(_large_bodies(file_body(document)))
    usage.most_members = max(usage.most_members, *(len(body.members) for body in bodies))
    folds = document.folds or Folds(len(document.lines))
    document.set_folds(folds.closed([member for body in bodies for member in _members(body)]))
    usage.rows_at_folding = sum(stop - start for start, stop in document.shown)


def _pays(document: Document, shown: int) -> bool:
    """What is shown is parsed afresh each time, while a whole file is parsed incrementally."""
    unfolded = _ROW_COST * len(document.lines) + _MEMBER_COST * document.usage.most_members
    document.usage.gain = 0.9 * document.usage.gain + unfolded - _SHOWN_COST * shown
    return document.usage.gain >= 0


def _large_bodies(body: Body) -> Iterator[Body]:
    yield body
    for index, member in enumerate(body.members if body.document.language else ()):
        if member.end_point[0] - member.start_point[0] > LARGE_ROWS:
            for inner in Block(body, index).bodies:
                yield from _large_bodies(inner)


def _members(body: Body) -> Iterator[tuple[int, int, int, int]]:
    """As `Folds.closed` takes them: all but the first and the last."""
    if body.node.type in body.language.numbered:  # named by their positions, which would change
        return
    starts = [_start(body, index) for index in range(len(body.members))]
    for index in range(1, len(starts) - 1):
        above, own, below = starts[index - 1 : index + 2]
        # Python's grammar lets a wrong indent pass, and then reads it by what stands above.
        if (
            above
            and own
            and below
            and above[1] == own[1] == below[1]
            and _is_plain_gap(body, index)
        ):
            row, column = body.members[index].end_point
            yield body.depth, own[0], row if column else row - 1, below[0]


def _start(body: Body, index: int) -> Point | None:
    """None unless the member starts its line."""
    row, column = body.first_child(index).start_point
    return None if body.document.lines[row][:column].strip() else (row, column)


def _is_plain_gap(body: Body, index: int) -> bool:
    """Nothing like `#else` or `private:` stands between a member and the next."""
    between = body.children[body.places[index] + 1 : body.places[index + 1]]
    return all(n.type in _SEPARATORS or n.type in body.language.prefixes for n in between)
