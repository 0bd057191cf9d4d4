"""Choose the members of a document that can be folded; see folds.py."""

from collections.abc import Iterator

from neovain.syntax.blocks import Block, Body, file_body
from neovain.syntax.document import Document
from neovain.syntax.folds import Folds
from neovain.syntax.parts import may_have_parts
from neovain.syntax.points import Point

LARGE_ROWS = 10
"""A longer member has members of its own folded."""

_LEAST_STEPS = 10
_GROWTH = 2
_FEW_ROWS = 1000
# In microseconds. With no folds, a step pays for each member of the longest body. With folds, it
# pays for each row of a usual member there, as it parses some of those afresh. Folding pays by row.
_MEMBER_COST, _SHOWN_COST, _FOLDING_COST = 10, 250, 15
_MOST_SHOWN_ROWS = 25  # of one member, whose own are folded
_SEPARATORS = (",", ";")


def refold(document: Document, steps_left: int) -> None:
    """Fold a document that verbs keep coming back to, or again if much of it has been opened."""
    if may_have_parts(document.name):
        return
    history = document.folding
    history.readings += 1
    if not document.folds:
        if history.readings < 2:
            return
        if not _pays(document, steps_left):
            history.put_off()
            return
    elif (shown := _shown_rows(document)) < _GROWTH * history.rows_at_folding:
        return
    elif shown > max(len(document.lines) / 2, _FEW_ROWS):
        document.stop_folding()  # these steps need most of it
        return
    if document.language and document.root.has_error:
        return
    members = [each for body in _large_bodies(file_body(document)) for each in _members(body)]
    document.set_folds((document.folds or Folds(len(document.lines))).closed(members))
    history.rows_at_folding = _shown_rows(document)


def _shown_rows(document: Document) -> int:
    return sum(stop - start for start, stop in document.shown)


def _pays(document: Document, steps_left: int) -> bool:
    if steps_left < _LEAST_STEPS:
        return False
    body, members, rows = file_body(document), 0, 0
    while body.members:  # down through the longest members, as a class may fill a file
        sizes = [node.end_point[0] - node.start_point[0] + 1 for node in body.members]
        members, rows = max((members, rows), (len(sizes), sum(sizes)))
        if not (inner := Block(body, sizes.index(max(sizes))).bodies) or max(sizes) <= LARGE_ROWS:
            break
        body = max(inner, key=lambda each: len(each.members))
    saving = _MEMBER_COST * members - _SHOWN_COST * min(rows / max(members, 1), _MOST_SHOWN_ROWS)
    return steps_left * saving > _FOLDING_COST * len(document.lines)


def _large_bodies(body: Body) -> Iterator[Body]:
    yield body
    for index, member in enumerate(body.members):
        if body.document.language and member.end_point[0] - member.start_point[0] > LARGE_ROWS:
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
