"""One name among several that a statement imports."""

import re

from neovain.edits.blocks.spacing import HEADER, block_weight
from neovain.edits.blocks.targets import by_document
from neovain.edits.steps.arguments import Target
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few, counted
from neovain.references.occurrences import occurrences
from neovain.syntax.blocks import Block
from neovain.syntax.nodes import Node
from neovain.syntax.points import TextEdit


def delete_imported(context: VerbContext, blocks: list[Block], targets: list[Target]) -> str | None:
    """None if the targets mean whole blocks."""
    found = {block: each for block in blocks if (each := _imported_name(block, targets))}
    if not found:
        return None
    names = a_few([*dict.fromkeys(name for name, _ in found.values())])
    if len(found) < len(blocks) or (len(targets) > 1 and len(found) < len(targets)):
        message = f"{names} is only one name of an import, and the other targets are not"
        raise EditFailed("bad_step", message, "give it a step of its own")
    for document, own in by_document(blocks).items():
        document.change(found[block][1] for block in own)
        context.go(document, own[0].start[0])
    return f"deleted {names} from {counted(len(found), 'import')}"


def _imported_name(block: Block, targets: list[Target]) -> tuple[str, TextEdit] | None:
    """The name and its removal, if that is all that the pattern which found the block spells."""
    if not (block.is_by_line and block.document.language and block_weight(block) == HEADER):
        return None
    spelled = (
        re.fullmatch(r"(?:\\<|\^|\\s\*| )*(\w+)(?:\\>|,|\$)*", each.value) for each in targets
    )
    for name in (each[1] for each in spelled if each):
        for use in occurrences(block.document, name, [block.focus_row]):
            if use.node and (item := _item(use.node, block)):
                return name, _removal(item, block)
    return None


def _item(node: Node, block: Block) -> Node | None:
    """The nearest node around a name that a comma sets apart from another."""
    while node.parent and node != block.node:
        commas = [
            each for each in (node.prev_sibling, node.next_sibling) if each and each.type == ","
        ]
        if any(each.next_named_sibling and each.prev_named_sibling for each in commas):
            return node
        node = node.parent
    return None


def _removal(item: Node, block: Block) -> TextEdit:
    document, after, before = block.document, item.next_sibling, item.prev_sibling
    comma = after if after and after.type == "," else None
    start, end = document.point(item.start_point), document.point((comma or item).end_point)
    rest = document.lines[end[0]][end[1] :]
    if not document.lines[start[0]][: start[1]].strip() and re.match(r"\s*(?:#|//|$)", rest):
        return (start[0], 0), (end[0] + 1, 0), ""
    if comma and rest.strip():
        return start, (end[0], end[1] + len(rest) - len(rest.lstrip())), ""
    assert before
    return document.point(before.start_point), document.point(item.end_point), ""
