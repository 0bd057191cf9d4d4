"""The definition that holds an occurrence, and the rows that a definition takes in."""

from bisect import bisect_right

from neovain.references.occurrences import Occurrence
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import definitions
from neovain.syntax.document import Document, per_text


def is_code(document: Document) -> bool:
    """Data, prose and files without a grammar have words, but no references."""
    return bool(document.language and not document.language.is_data)


def owner_of(occurrence: Occurrence) -> Block | None:
    """The innermost function or type around it. The name of one belongs to the next outer one."""
    block = block_around(occurrence)
    while block and not (_can_own(block) and not is_name_of(occurrence, block)):
        block = block.body.owner
    return block


def function_rows(occurrence: Occurrence) -> range | None:
    """Those of the outermost function around it."""
    block, rows = owner_of(occurrence), None
    while block:
        rows = range(block.first, block.last + 1) if block.is_function else rows
        block = block.body.owner
    return rows


def block_around(occurrence: Occurrence) -> Block | None:
    """The innermost block that has a name and holds it."""
    blocks = _blocks_with(occurrence.document, occurrence.word)
    point = occurrence.row, occurrence.column
    index = bisect_right(blocks, point, key=lambda block: block.start)
    block = blocks[index - 1] if index else None
    while block and not (block.name and point < block.end):
        block = block.body.owner
    return block


def is_name_of(occurrence: Occurrence, block: Block) -> bool:
    """Whether it is spelled like a block, and stands before that block's parameters or body."""
    if block.path[-1:] != (occurrence.word,) or not occurrence.node:
        return False
    heads = (part.definition.start_point[0] for part in block.parts())
    is_first = occurrence.word not in occurrence.before.replace("(", " ").split()
    return is_first and (occurrence.row in heads or occurrence.node.parent == block.definition)


def rows_of(block: Block) -> list[int]:
    """A type takes in the methods that stand outside it, as in Go, Rust and C++."""
    blocks = [block]
    if block.role == "type" and block.name and not block.language.is_data:
        others = definitions(block.document, outer_word=block.path[-1].rpartition(" ")[2])
        blocks += [other for other in others if other.path[:-1] == block.path]
    if block.is_function and block.name and (prototype := block.language.prototype):
        others = definitions(block.document, f"{block.path[-1]}.{prototype}")
        blocks += [other for other in others if other.path[:-1] == (*block.path, prototype)]
    return sorted({row for each in blocks for row in range(each.first, each.last + 1)})


@per_text
def _blocks_with(document: Document, word: str) -> list[Block]:
    return sorted(definitions(document, word, as_word=True), key=lambda block: block.start)


def _can_own(block: Block) -> bool:
    return bool(block.name) and (block.is_function or block.role == "type")
