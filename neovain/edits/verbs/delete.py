"""`:Delete`: take blocks out."""

from itertools import groupby

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import Bookmark, follow
from neovain.edits.blocks.targets import find_blocks, label, lines_of
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import counted
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.text.lines import text_below

_MOST_NAMED = 8


def delete(context: VerbContext, step: VerbStep) -> str:
    targets = take_targets(step.argument) or ([step.every] if step.every else [])
    blocks = find_blocks(context, targets)
    guards.check_whole_block(context, *blocks, by_global=bool(step.every))
    names = [label(block) for block in blocks]
    if step.every and len(blocks) > 3:  # the longest is the likeliest to be more than was meant
        longest = max(blocks, key=lambda block: block.last - block.first)
        names = [
            f"{len(blocks)} blocks, the longest {label(longest)} at {lines_of(context, longest)}"
        ]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    report = f"deleted {', '.join(names)}: "
    report += counted(sum(block.last - block.first + 1 for block in blocks), "line")
    if len(blocks) <= _MOST_NAMED:
        report += "".join(f", {lines_of(context, block)}" for block in blocks)
    for document, own in groupby(reversed(blocks), lambda block: block.document):
        context.go(document, _remove(document, [*own]))
    return report


def _remove(document: Document, blocks: list[Block]) -> int:
    """`blocks` run from the bottom up. Give the row after the top one.

    Each round shares one parse. It takes every second block of a run of neighbours, so that no two
    of its changes touch.
    """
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
        if not left:
            return removals[-1].first
        follow(left[::-1], changes)
        marks, blocks = left, [mark.block() for mark in left]


def _touch(upper: Block, lower: Block) -> bool:
    """Whether taking one away can change the gap or the comma that the other takes along."""
    are_neighbours = upper.body.node == lower.body.node and upper.stop == lower.index
    if are_neighbours or (upper.is_inline and lower.is_inline):
        return are_neighbours
    return text_below(upper.document.lines, upper.last) >= lower.first


VERB = Verb("[T...]", delete)
