"""Find blocks: all that have a name, or the one at a place."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

from neovain.messages.wording import clip
from neovain.syntax.blocks import Block, Body, file_body
from neovain.syntax.document import Document
from neovain.syntax.parts import part_at, parts_of
from neovain.syntax.points import Point


def definitions(
    document: Document, word: str = "", outer_word: str = "", *, as_word: bool = False
) -> Iterator[Block]:
    """Named blocks, in order.

    For speed, it may leave out blocks that lack `word`, and top-level ones that lack `outer_word`.
    With `as_word`, they also lack it if it is only a part of a longer one.
    """
    found = [_named(each, word, outer_word, as_word) for each in (document, *parts_of(document))]
    return iter(sorted(chain(*found), key=lambda block: block.start)) if found[1:] else found[0]


def _named(document: Document, word: str, outer_word: str, as_word: bool) -> Iterator[Block]:
    rows = document.rows_with(word, as_word=as_word) if word else None
    outer_rows = document.rows_with(outer_word, as_word=as_word) if outer_word else rows
    if [] in (rows, outer_rows) or not document.lines:
        return
    if rows is None:
        document.need()
    elif document.folds:
        _need(document, rows, outer_rows or rows)
    pending = [holding(file_body(document), outer_rows)]
    while pending:
        block = next(pending[-1], None)
        if block is None:
            pending.pop()
            continue
        if block.name:
            yield block
        is_one_line = block.node.start_point[0] == block.node.end_point[0]
        if block.name or block.language.is_data or not is_one_line:
            pending += [holding(body, rows) for body in reversed(block.bodies)]


def _need(document: Document, rows: list[int], outer_rows: list[int]) -> None:
    """Open the rows only in top-level blocks that hold an outer row: `__init__` is everywhere."""
    document.need_rows(outer_rows)
    if rows != outer_rows:
        blocks = holding(file_body(document), outer_rows)
        spans = [(block.node.start_point[0], block.last + 1) for block in blocks]
        slices = [rows[bisect_left(rows, start) : bisect_left(rows, stop)] for start, stop in spans]
        document.need_rows(row for each in slices for row in each)


def holding(body: Body, rows: list[int] | None) -> Iterator[Block]:
    """The blocks of a body that hold any of these rows; all, for None."""
    members, index = body.members, 0
    has_errors = body.node.has_error
    while index < len(members):
        # A recovered block may reach past the member that holds it.
        if rows is not None and not members[index].has_error:
            at = bisect_left(rows, members[index].start_point[0])
            if at == len(rows) and not has_errors:
                return
            if at == len(rows) or rows[at] > members[index].end_point[0]:
                index = index + 1 if has_errors else max(index + 1, body.index_at(rows[at] - 1))
                continue
        block = body.block(index)
        yield block
        index = block.stop


def signature_of(block: Block) -> str:
    """The definition up to its body, on one line; for a value, its first line."""
    document, part = block.document, block.parts()[-1]
    start = document.point(part.definition.start_point)
    has_head = part.is_function or part.role == "type"
    bodies = [body for body in part.bodies if not body.is_list] if has_head else []
    end = bodies[-1].opener_end if bodies else min(part.code_end, (start[0] + 1, 0))
    text = document.text(start, min(max(end, start), (start[0] + 30, 0)))[:2000]
    text = re.sub(r"(?<=[(\[])\s*\n\s*|,?\s*\n\s*(?=[)\]])|\s*[:{;]\s*$", "", text)
    return clip(" ".join(text.split()), 120)


def block_at(document: Document, row: int) -> Block | None:
    """The outermost member that starts on a row, else the innermost that holds it."""
    document = part_at(document, row)
    document.need(row, row + 1)
    found, bodies, is_envelope = None, [file_body(document)], True
    while True:
        holders = [block for body in bodies for block in _around(body, row)]
        whole = [block for block in holders if block.starts_line]
        if not (whole or (holders and is_envelope)):
            return found
        found = (whole or holders)[0]
        is_envelope = found.node.type in found.language.envelopes and found.language.is_data
        if row <= found.definition.start_point[0] and not is_envelope:
            return found
        bodies = found.bodies


def _around(body: Body, row: int) -> Iterator[Block]:
    """The next member counts too: its comments and attributes lie above it."""
    indexes = range(max(body.index_at(row - 1), 0), body.index_at(row) + 2)
    body.need(indexes.start - 1, indexes.stop)
    for block in (Block(body, index) for index in indexes if index < len(body.members)):
        if block.first <= row <= block.last:
            yield block


def block_starting(document: Document, start: Point, kind: str) -> Block | None:
    """Find a block again after an edit elsewhere."""
    document.need(start[0], start[0] + 1)
    bodies = [file_body(document)]
    while bodies:
        body = bodies.pop()
        # By its point and not its row, as one line may hold thousands of members.
        index = bisect_left(body.members, start, key=lambda node: document.point(node.start_point))
        for block in (Block(body, i) for i in (index - 1, index) if 0 <= i < len(body.members)):
            if block.first <= start[0] <= block.last:
                # Among macros, an edit can change who reads the file, and so the kinds.
                if block.start == start and (block.node.type == kind or block.language.has_macros):
                    body.need(block.index - 1, block.index + 1)
                    return block
                bodies += block.bodies
    return None
