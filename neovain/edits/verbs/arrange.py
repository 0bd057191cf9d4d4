"""`:Delete`, `:Move`, `:Copy`, `:Swap` and `:Show`: verbs on blocks that are already there."""

import os
import re
from itertools import groupby

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import Bookmark, as_member, at_top, body_of, follow_all, into
from neovain.edits.blocks.snippet import Snippet, is_prose
from neovain.edits.blocks.spacing import even_gap
from neovain.edits.blocks.targets import find_block, find_blocks, holds, label, span
from neovain.edits.steps.arguments import Target, misuse, take_target, take_targets
from neovain.edits.steps.step import VerbStep
from neovain.edits.verb import VerbContext
from neovain.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.blocks import Block, top_level
from neovain.syntax.document import Document
from neovain.syntax.headings import flatten, heading_level
from neovain.text.lines import text_below

_MOST_NAMED = 8


def delete(context: VerbContext, step: VerbStep) -> str:
    alone = step.every or Target("cursor", ".", ".")
    blocks = find_blocks(context, take_targets(step.argument) or [alone])
    guards.check_whole_block(context, *blocks, by_global=bool(step.every))
    names = [label(block) for block in blocks]
    if step.every and len(blocks) > 3:  # the longest is the likeliest to be more than was meant
        longest = max(blocks, key=lambda block: block.last - block.first)
        names = [
            f"{len(blocks)} blocks, the longest {label(longest)} at {_place(context, longest)}"
        ]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    report = f"deleted {', '.join(names)}: "
    report += counted(sum(block.last - block.first + 1 for block in blocks), "line")
    if len(blocks) <= _MOST_NAMED:
        report += "".join(f", {_place(context, block)}" for block in blocks)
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
        follow_all(left[::-1], changes)
        marks, blocks = left, [mark.block() for mark in left]


def _touch(upper: Block, lower: Block) -> bool:
    """Whether taking one away can change the gap or the comma that the other takes along."""
    are_neighbours = upper.body.node == lower.body.node and upper.stop == lower.index
    if are_neighbours or (upper.is_inline and lower.is_inline):
        return are_neighbours
    return text_below(upper.document.lines, upper.last) >= lower.first


def move(context: VerbContext, step: VerbStep) -> str:
    """Also serves `:Copy`."""
    target, rest = take_target(step.argument)
    relation, _, rest = rest.partition(" ")
    other, extra = take_target(rest)
    is_place = bool(step.paths()) or (relation == "to" and rest in ("top", "end"))
    if not is_place and (extra or not other.typed or relation not in ("before", "after", "into")):
        raise misuse(step.verb)
    block = find_block(context, target)
    anchor = None if is_place else find_block(context, other)
    document = context.open(step.paths()[0]) if step.paths() else (anchor or block).document
    guards.check_whole_block(context, block)
    if anchor and relation != "into":
        guards.check_neighbour(context, anchor)
    if anchor and step.verb == "Move" and holds(block, anchor):
        raise EditFailed(
            "bad_target", f"cannot move {label(block)} {relation} itself or a part of it"
        )
    report = f"{'moved' if step.verb == 'Move' else 'copied'} {label(block)}: "
    report += f"{counted(block.last - block.first + 1, 'line')}, {_place(context, block)}"

    snippet, mark = Snippet.of(block), anchor and Bookmark(anchor)
    if anchor and _level(block) and _level(anchor):
        snippet = _relevelled(block, snippet, _level(anchor) + (relation == "into") - _level(block))
    if anchor and relation != "into":
        snippet = snippet._replace(gap=even_gap(block, anchor))
    if step.verb == "Move":
        removal = insertion.removal(block)
        block.document.change(removal.changes)
        if mark:
            mark.follow(block.document, removal.changes)
    if not mark:
        if not document.lines:
            document.change([insertion.rows(0, 0, _opening(block.document, document))])
        body = top_level(document)
        placement = at_top(body, snippet) if other.typed == "top" else into(body, snippet)
    elif relation == "into":
        anchor = mark.block()
        body, placement = body_of(anchor), as_member(anchor, snippet)
    else:
        anchor = mark.block()
        body, placement = anchor.body, insertion.beside(anchor, snippet, after=relation == "after")
    guards.refuse_duplicate_key(body, snippet)
    guards.stays_grouped(block, body)
    document.change(placement.changes)
    context.go(document, placement.first)
    return f"{report} -> {context.place(document, placement.span)}"


def _opening(source: Document, new: Document) -> list[str]:
    """A package's name holds only within its folder."""
    pattern = source.language.opening if source.language else ""
    found = next((line for line in source.lines if pattern and re.match(pattern, line)), "")
    folders = {os.path.dirname(os.path.abspath(each.name)) for each in (source, new)}
    fits = source.language is new.language and (len(folders) == 1 or "package" not in found)
    return [found] if found and fits else []


def swap(context: VerbContext, step: VerbStep) -> str:
    targets = take_targets(step.argument)
    if len(targets) != 2:
        raise misuse(step.verb)
    upper, lower = sorted(
        (find_block(context, target) for target in targets), key=lambda b: b.start
    )
    guards.check_whole_block(context, upper, lower)
    if holds(upper, lower):
        raise EditFailed("bad_target", f"{label(upper)} holds {label(lower)}, so they cannot swap")
    report = "swapped " + " and ".join(f"{label(b)} ({_place(context, b)})" for b in (upper, lower))
    levels = _level(lower) - _level(upper) if _level(lower) and _level(upper) else 0
    gap = even_gap(upper, lower)
    sinking = _relevelled(upper, Snippet.of(upper), levels)._replace(gap=gap)
    rising = _relevelled(lower, Snippet.of(lower), -levels)._replace(gap=gap)
    guards.table_order(rising, None, upper)  # they may be each other's neighbours
    # Both at once: in between, two neighbours could share a name and so become one block.
    first, second = insertion.replacement(upper, rising), insertion.replacement(lower, sinking)
    if upper.document is lower.document:
        upper.document.change(
            insertion.without_overlap(first.changes[0], second.changes[0], upper.document.lines)
        )
    else:
        upper.document.change(first.changes)
        lower.document.change(second.changes)
    context.go(upper.document, first.first)
    return report


def show(context: VerbContext, step: VerbStep) -> str:
    rows = []
    for block in find_blocks(context, take_targets(step.argument) or [Target("cursor", ".", ".")]):
        lines = block.document.lines[block.first : block.last + 1]
        rows += [f"{block.document.name}:"] * (len(context.documents) > 1)
        rows += [f"{number}:{line}" for number, line in enumerate(lines, block.first + 1)]
    return "\n".join(rows)


def ranged(context: VerbContext, step: VerbStep) -> str:
    """The command of `:In`, with its block's lines as its range."""
    assert step.inner
    source, (first, *others) = step.inner.source, step.inner.commands  # an empty one is refused
    if first.range or any(not other.in_global for other in others):
        raise misuse("In", ":In takes one command, without a range")
    block = find_block(context, take_target(step.argument)[0], with_body=True)
    context.current, at = block.document, first.start + len(first.modifiers)
    return f"{source[:at]}{block.first + 1},{block.last + 1}{source[at:]}"


def _place(context: VerbContext, block: Block) -> str:
    return context.place(block.document, span(block.first, block.last))


def _level(block: Block) -> int:
    """Of a Markdown section's heading, else 0."""
    if not (is_prose(block.document) and block.name):
        return 0
    return next((level for row, level in _headings(block) if row == block.start[0]), 0)


def _relevelled(block: Block, snippet: Snippet, by: int) -> Snippet:
    """Headings are to a section what indent is to code."""
    lines = snippet.lines.copy()
    for row, level in _headings(block) if by else ():
        marker = re.match(r" *#+(?= |$)", lines[row - block.first])
        if not marker or not 1 <= level + by <= 6:
            raise EditFailed(
                "bad_target", f"the heading on line {row + 1} cannot take level {level + by}"
            )
        lines[row - block.first] = "#" * (level + by) + lines[row - block.first][marker.end() :]
    return snippet._replace(lines=lines)


def _headings(block: Block) -> list[tuple[int, int]]:
    levels = ((node.start_point[0], heading_level(node)) for node in flatten(block.document.root))
    return [(row, level) for row, level in levels if level and block.first <= row <= block.last]
