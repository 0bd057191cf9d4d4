"""Take several blocks out of their documents, and say which."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from neovain.edits.blocks import insertion
from neovain.edits.blocks.destinations import Bookmark, follow
from neovain.edits.blocks.locations import listed_under
from neovain.edits.blocks.targets import by_document, label, lines_of, span
from neovain.edits.verb import VerbContext
from neovain.messages.wording import counted
from neovain.syntax.blocks import Block
from neovain.text.lines import text_above, text_below

_MOST_NAMED = 8
_MOST_PLACED = 3


def described(context: VerbContext, blocks: list[Block], *, by_global: bool = False) -> str:
    """Their names, their size and their lines."""
    names = [label(block) for block in blocks]
    if by_global and len(blocks) > 3:  # the longest is the likeliest to be more than was meant
        longest = max(blocks, key=lambda block: block.last - block.first)
        names = [
            f"{len(blocks)} blocks, the longest {label(longest)} at {lines_of(context, longest)}"
        ]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    size = counted(sum(block.last - block.first + 1 for block in blocks), "line")
    return ", ".join([f"{', '.join(names)}: {size}", *_places(context, blocks)])


def _places(context: VerbContext, blocks: list[Block]) -> Iterator[str]:
    """Each file is named once."""
    for document, own in by_document(blocks).items() if len(blocks) <= _MOST_PLACED else ():
        yield context.place(document, ", ".join(span(each.first, each.last) for each in own))


def stranded_comments(context: VerbContext, blocks: list[Block]) -> list[str]:
    """For the report: a comment that a gap sets apart from a block stays, but may be about it."""
    found = []
    for block in [each for each in blocks if each.name and each.index and not each.body.owner]:
        lines = block.document.lines
        row = text_above(lines, block.first)
        above = block.neighbour(-1)
        if above and row > above.last and not block.language.is_data:
            found.append((block.document, text_below(lines, above.last)))
    return listed_under(context, "left the comment that stood above:", found)


def remove(blocks: list[Block], bystanders: Sequence[Bookmark] = ()) -> int:
    """`blocks` are in order, and of one document. Give the row after the first.

    Each round shares one parse. It takes every second block of a run of neighbours, so that no two
    of its changes touch.
    """
    document, blocks = blocks[0].document, blocks[::-1]
    marks = [Bookmark(block) for block in blocks]
    while True:
        taken: list[Block] = []
        left: list[Bookmark] = []
        for block, mark in zip(blocks, marks, strict=True):
            # The top one goes last, as it may be the one to leave a `pass` behind.
            is_held_back = mark is marks[-1] and bool(left)
            if is_held_back or (taken and _touch(block, taken[-1])):
                left.append(mark)
            else:
                taken.append(block)
        removals = [insertion.removal(block) for block in taken]
        changes = [change for removal in removals for change in removal.changes]
        document.change(changes)
        follow([mark for mark in bystanders if mark.document.whole is document.whole], changes)
        if not left:
            return removals[-1].first
        follow(left[::-1], changes)
        marks, blocks = left, [mark.block() for mark in left]


def with_emptied_groups(blocks: list[Block]) -> list[Block]:
    """Go's `const ( )` stands in for its members, if they are all among the blocks."""
    found = []
    for _, run in groupby(blocks, lambda block: block.body.node):
        own = [*run]
        body, count = own[0].body, sum(block.stop - block.index for block in own)
        if body.owner and own[0].node.type in body.language.grouped and count == len(body.members):
            body.document.need(body.owner.first, body.owner.last + 1)
            own = [body.owner]
        found += own
    return found


def _touch(upper: Block, lower: Block) -> bool:
    """Whether taking one away can change the gap or the comma that the other takes along."""
    are_neighbours = upper.body.node == lower.body.node and upper.stop == lower.index
    if are_neighbours or (upper.is_inline and lower.is_inline):
        return are_neighbours
    return text_below(upper.document.lines, upper.last) >= lower.first
