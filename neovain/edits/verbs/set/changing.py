"""Put another value in the place of a key's own, and leave its comments."""

import re

from neovain.edits.blocks.snippet import Snippet, indent_unit
from neovain.edits.blocks.targets import label
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.nodes import is_comment
from neovain.syntax.points import Point

_PROPERTIES = r"\s*(?:[&!]\S*(?:\s+|$))*"  # YAML's anchors and tags stay
_TEXT_HEAD = r"[|>][\d+-]*$"


def old_value(block: Block) -> str:
    return block.document.text(_joint_end(block), block.code_end).strip()


def change_value(block: Block, typed: list[str]) -> str:
    """Give the value as it is written."""
    if block.is_table:
        hint = f"set one of its keys, or use :ReplaceBody {label(block)}"
        raise EditFailed("bad_target", f"{label(block)} is a table", hint)
    document, (row, column) = block.document, _joint_end(block)
    line, end = document.lines[row], block.code_end
    properties = re.match(_PROPERTIES, line[column:] if end[0] > row else line[column : end[1]])
    assert properties
    head = "" if typed[0].startswith(("&", "!", "*")) else properties[0].rstrip()
    start, old = (row, column + len(head)), old_value(block).removeprefix(head.strip()).strip()
    first, *below = spelled(block, typed, old)
    written = first
    is_bare_item = start == block.start
    gap = "" if is_bare_item or not first else " "
    if not block.language.empty_bodies and not is_bare_item:
        gap = properties[0]
    if block.language.empty_bodies and not block.body.is_list:  # a comment may end the first line
        comment = re.search(r"\s+#[^'\"]*$", line[start[1] if end[0] > row else end[1] :])
        first += comment[0] if comment and (end[0] > row or below) else ""
        end = (end[0], len(document.lines[end[0]])) if below else end
    document.change([(start, max(end, start), "\n".join([gap + first, *below]))])
    return written


def spelled(block: Block, typed: list[str], old: str) -> list[str]:
    """A value's lines, for a key that stands where the block does."""
    document, is_listed = block.document, block.body.is_list
    is_text = any(body.is_text for body in block.bodies)
    if is_text and len(typed) > 1 and not re.match(_TEXT_HEAD, typed[0].strip()):
        typed = [old.split()[0], *typed]
    return value_lines(document, typed, old, block.indent, is_listed=is_listed)


def value_lines(
    document: Document, typed: list[str], old: str, indent: str, *, is_listed: bool
) -> list[str]:
    """The first goes on the key's line, and may be empty."""
    language = document.language
    assert language
    inner, first = indent + (indent_unit(document) or "  "), typed[0].strip()
    if len(typed) == 1 and not (language.empty_bodies and first.startswith("- ")):
        return [language.format().value(first, old, is_listed=is_listed)]
    if language.empty_bodies and re.match(_TEXT_HEAD, first):
        return [first, *Snippet.verbatim(typed[1:]).placed(inner)]
    snippet = Snippet.typed(typed, document)
    if language.empty_bodies and not first.startswith(("[", "{")):
        return ["", *snippet.placed(inner)]
    first, *below = snippet.placed(indent)
    return [first.lstrip(), *below]


def _joint_end(block: Block) -> Point:
    """After its colon, equals sign or dash. An item between brackets has none."""
    joints = (each for each in block.definition.children if not is_comment(each))
    joint = next((each for each in joints if each.type in (":", "=", "-")), None)
    return block.document.point(joint.end_point) if joint else block.start
