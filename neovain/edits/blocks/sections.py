"""The level of a Markdown section, which changes as it moves."""

import re

from neovain.edits.blocks.snippet import Snippet
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block


def relevelled(block: Block, snippet: Snippet, other: Block, *, is_inside: bool = False) -> Snippet:
    """Give a section the level of another, or the next below it if it goes inside that."""
    own, theirs = _level(block), _level(other)
    by = theirs + is_inside - own
    if not (own and theirs and by):
        return snippet
    lines = snippet.lines.copy()
    for row, level in _headings(block):
        marker = re.match(r" *#+(?= |$)", lines[row - block.first])
        if not marker or not 1 <= level + by <= 6:
            raise EditFailed(
                "bad_target", f"the heading on line {row + 1} cannot take level {level + by}"
            )
        lines[row - block.first] = "#" * (level + by) + lines[row - block.first][marker.end() :]
    return snippet._replace(lines=lines)


def _level(block: Block) -> int:
    """Of a section's heading, else 0."""
    if not (block.language.is_prose and block.name):
        return 0
    return next((level for row, level in _headings(block) if row == block.start[0]), 0)


def _headings(block: Block) -> list[tuple[int, int]]:
    levels = block.language.headings(block.document.root)
    return [(row, level) for row, level in levels if block.first <= row <= block.last]
