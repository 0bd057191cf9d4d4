"""Put blocks of one document in another place, as `:Move` and `:Copy` do."""

from itertools import pairwise
from typing import NamedTuple

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import Bookmark, as_member, at_top, body_of, follow, into
from neovain.edits.blocks.sections import relevelled
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.spacing import block_weight, even_gap
from neovain.syntax.blocks import Block, top_level
from neovain.syntax.document import Document
from neovain.text.lines import blanks_below, row_after


class Place(NamedTuple):
    """`before`, `after` or `into` an anchor, or the `top` or the `end` of a document."""

    document: Document
    relation: str
    anchor: Bookmark | None = None


class Piece(NamedTuple):
    """A block, and its text as it is to land."""

    block: Block
    snippet: Snippet


def pieces_of(blocks: list[Block], place: Place, anchor: Block | None) -> list[Piece]:
    """Neighbours in code move as one, which keeps the gaps between them."""
    runs = [[blocks[0]]]
    for upper, lower in pairwise(blocks):
        if _are_one_run(upper, lower):
            runs[-1].append(lower)
        else:
            runs.append([lower])
    return [_piece(run, place, anchor) for run in runs]


def insert(pieces: list[Piece], place: Place) -> list[int]:
    """Give the first and the last row of each."""
    document, rows = place.document, list[int]()
    for block, snippet in pieces[::-1] if place.relation in ("after", "top") else pieces:
        done = len(document.edits)
        placement = _placement(block, snippet, place)
        document.change(placement.changes)
        follow([place.anchor] if place.anchor else [], placement.changes)
        rows = [row_after(document.edits[done:], row) for row in rows]
        rows += [placement.first, placement.first + max(placement.length - 1, 0)]
    return rows


def _are_one_run(upper: Block, lower: Block) -> bool:
    if upper.language.is_data or upper.body.is_list or upper.is_inline or lower.is_inline:
        return False
    is_next = upper.last + blanks_below(upper.document.lines, upper.last) + 1 == lower.first
    return is_next and upper.body.node == lower.body.node


def _piece(run: list[Block], place: Place, anchor: Block | None) -> Piece:
    block = run[0]
    if len(run) > 1:
        block = Block(block.body, block.index)
        block.stop = run[-1].stop
    snippet = Snippet.of(block)._replace(weights=(block_weight(run[0]), block_weight(run[-1])))
    if anchor:
        snippet = relevelled(block, snippet, anchor, is_inside=place.relation == "into")
    if anchor and place.relation != "into":
        snippet = snippet._replace(gap=even_gap(block, anchor))
    return Piece(block, snippet)


def _placement(block: Block, snippet: Snippet, place: Place) -> insertion.Placement:
    if not place.anchor:
        body = top_level(place.document)
        placement = at_top(body, snippet) if place.relation == "top" else into(body, snippet)
    elif place.relation == "into":
        anchor = place.anchor.block()
        body, placement = body_of(anchor), as_member(anchor, snippet)
    else:
        anchor = place.anchor.block()
        body = anchor.body
        placement = insertion.beside(anchor, snippet, after=place.relation == "after")
    guards.refuse_duplicate_key(body, snippet)
    guards.refuse_leaving_group(block, body)
    return placement
