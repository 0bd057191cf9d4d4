"""Follow a dotted path from the top of a file, for as far as its keys are there."""

import re
from typing import NamedTuple

from neovain.edits.blocks.targets import blocks_named, find_block, in_its_file, label
from neovain.edits.steps.arguments import Target
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document


class Key(NamedTuple):
    """A block, or the top of a document, and the keys that it has yet to get."""

    document: Document
    block: Block | None
    missing: list[str]


def find_key(context: VerbContext, target: Target) -> Key:
    narrowed, own = in_its_file(context, target)
    documents = [each for each in narrowed.in_scope() if each.language and each.language.has_values]
    if not documents:
        hint = "in code, use :ReplaceBlock or :Replace"
        raise EditFailed("bad_target", ":Set is for JSON, YAML and TOML", hint)
    narrowed = narrowed.only(*documents)
    if own.form != "name":
        block = find_block(narrowed, own)
        return Key(block.document, block, [])
    typed = target.typed if own is target else target.typed.partition(":")[2]
    keys = [key.strip('"') for key in re.findall(r'"[^"]*"|[^.]+', typed)]
    if not keys:
        raise EditFailed("bad_step", "no key")
    key = _deepest(narrowed, keys)
    if key and not key.missing:
        return key
    if not typed.startswith(".") and (others := blocks_named(narrowed, own.value)):
        message = f"{typed} is no whole path, and there is {a_few([*map(label, others)])}"
        raise EditFailed("ambiguous", message, f"name that, or add the key with `:Set .{typed}`")
    if key or len(documents) == 1:
        return key or Key(documents[0], context.scope.block if context.scope else None, keys)
    files = a_few([each.name for each in documents])
    raise EditFailed("ambiguous", f"{typed} could belong in {files}", f"write FILE:{typed}")


def _deepest(context: VerbContext, keys: list[str]) -> Key | None:
    top = context.scope.block.path if context.scope and context.scope.block else ()
    for end in range(len(keys), 0, -1):
        name, _, nth = re.sub(r"#(\d+)$", r"\n\1", ".".join(keys[:end])).partition("\n")
        whole = ".".join([*top, name])
        found = [each for each in blocks_named(context, name) if ".".join(each.path) == whole]
        found = found[int(nth) - 1 : int(nth)] if nth else found
        if len(found) > 1:
            places = a_few([context.place(each.document, each.start[0] + 1) for each in found])
            hint = f"write FILE:{name} for one file's, or {name}#2 for the second in a file"
            raise EditFailed("ambiguous", f"{name} is at {places}", hint)
        if found:
            return _inside(found[0], keys[end:])
    return None


def _inside(block: Block, keys: list[str]) -> Key:
    """Go on to an item of a list, or to a key of one among several tables of a name."""
    for body in block.bodies if keys else []:
        if keys[0].isdecimal() and is_list_of_values(block):
            if int(keys[0]) >= len(body.members):
                message = f"{label(block)} has no item {keys[0]}; they count from 0"
                raise EditFailed("no_match", message, f"add one with :Append {label(block)}")
            return _inside(Block(body, int(keys[0])), keys[1:])
        if member := next((each for each in body.blocks() if each.name == keys[0]), None):
            return _inside(member, keys[1:])
    return Key(block.document, block, keys)


def is_list_of_values(block: Block) -> bool:
    return any(each.node.type.endswith(("array", "sequence")) for each in block.bodies)
