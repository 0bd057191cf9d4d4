"""Refuse a second definition or key of one name. Most readers take the last without a word."""

import re
from collections.abc import Collection, Iterator

from neovain.edits.blocks.targets import label
from neovain.messages.errors import EditFailed
from neovain.syntax.attributes import head_of
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import block_at, holding, signature_of
from neovain.syntax.document import Document
from neovain.text.lines import indent_of

# What marks one of several definitions that are meant to share a name.
_SHARING = r"overload|[gs]etter|deleter|register|dispatch|cfg|\b(?:[gs]et|static|partial|impl)\b"
_REPEATABLE = ("_", "init", "default")


def refuse_duplicates(document: Document, rows: range) -> None:
    """For the blocks that have just been put on some rows."""
    for new in _blocks_on(document, rows):
        if old := namesake(new, rows):
            line = old.start[0] + 1 - (len(rows) if old.start[0] > rows.start else 0)
            message = f"{label(old)} is there already, near line {line}"
            raise EditFailed("exists", message, f"use :ReplaceBlock {label(old)}")


def namesake(block: Block, own_rows: Collection[int]) -> Block | None:
    """A sibling on other rows that the block would hide, or be hidden by."""
    language, name = block.language, block.name
    if not name or name in _REPEATABLE or block.body.node.type in language.numbered:
        return None
    if language.is_data and not language.has_values:
        return None  # headings, rules and elements may repeat
    if block.node.type in language.array_tables or (block.role == "value" and not language.is_data):
        return None
    rows = block.document.rows_with(name.rpartition(".")[2])
    if rows := [row for row in rows if row not in own_rows]:
        block.document.need_rows(rows)
    others = (part for each in holding(block.body, rows) for part in each.parts())
    same = (each for each in others if each.name == name and each.start != block.start)
    return next(
        (each for each in same if each.start[0] not in own_rows and _clash(each, block)), None
    )


def _blocks_on(document: Document, rows: range) -> Iterator[Block]:
    if not (document.language and rows):
        return
    margin = indent_of(document.lines[rows.start])
    for row in rows:
        line = document.lines[row]
        is_outer = line.strip() and indent_of(line) == margin
        if is_outer and (block := block_at(document, row)) and block.start[0] == row:
            yield block


def _clash(old: Block, new: Block) -> bool:
    if new.language.is_data:
        return True
    if old.role != new.role or (new.role != "key" and not (old.bodies and new.bodies)):
        return False
    if new.role == "type" and (new.language.has_open_types or new.node.type.startswith("expr")):
        return False
    if new.language.has_overloads:
        return signature_of(old) == signature_of(new)
    return not any(re.search(_SHARING, _before_name(each)) for each in (old, new))


def _before_name(block: Block) -> str:
    row, column = head = head_of(block)
    words = block.document.lines[row][column:].partition(f"{block.path[-1]}(")[0]
    return block.document.text(block.start, head) + words
