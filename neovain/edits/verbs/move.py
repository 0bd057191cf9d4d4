"""`:Move`: put blocks elsewhere. In another file, imports follow them, unless `!` is given."""

import os
import re
from typing import TYPE_CHECKING

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import Bookmark, body_of, docstring_of
from neovain.edits.blocks.removal import described, remove, stranded_comments
from neovain.edits.blocks.targets import (
    blocks_named,
    by_document,
    find_block,
    find_blocks,
    holds,
    in_its_file,
    label,
    span,
)
from neovain.edits.blocks.transfer import Place, insert, pieces_of
from neovain.edits.blocks.variables import by_itself, is_at_top
from neovain.edits.blocks.visibility import check_visibility, visibility_at
from neovain.edits.plan import Plan
from neovain.edits.steps.arguments import Target, split_paths, take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.text.lines import row_after

if TYPE_CHECKING:
    from neovain.references.resolver import Move

_BY_ANCHOR = ("before", "after", "into")


def move(context: VerbContext, step: VerbStep, *, keeps_original: bool = False) -> str:
    targets, relation, rest = _split(step.argument)
    other, extra = take_target(rest)
    path = _destination(step.argument)
    is_place = bool(path) or (relation == "to" and rest in ("top", "end"))
    if not is_place and (extra or not other.typed or relation not in _BY_ANCHOR):
        raise step.misuse()
    if not step.bang and (path or len(context.documents) > 1):
        context.unfold()
    if not (step.bang or keeps_original):
        targets = [by_itself(context, each) for each in targets]
        targets = [_with_its_declarations(context, each) if path else each for each in targets]
    blocks = find_blocks(context, targets)
    anchor = None if is_place else find_block(context, other)
    if is_place and not path and context.scope and (anchor := context.scope.block):
        relation, anchor = ("into", anchor) if rest == "end" else ("before", _first_member(anchor))
    context.scope = None
    for block in blocks:
        guards.refuse_kept_newlines(block)
    name, visibility = label(blocks[0]), visibility_at(blocks[0].document, blocks[0].start[0])
    document = context.open(path) if path else (anchor or blocks[0]).document
    guards.check_whole_block(context, *blocks)
    is_part = document.whole is not document or any(
        b.document.whole is not b.document for b in blocks
    )
    if is_part and not step.bang and any(b.document.whole is not document.whole for b in blocks):
        message = "imports are not followed into or out of a component or a notebook"
        raise EditFailed(
            "unsupported", message, f":{step.name}! takes the text, and :Import the rest"
        )
    if anchor:
        _check_anchor(context, blocks, relation, anchor, keeps_original)
    report = f"{'copied' if keeps_original else 'moved'} {described(context, blocks)}"
    stranded = stranded_comments(context, blocks) if path and not keeps_original else []

    groups, rows = by_document(blocks), list[int]()
    if len(groups) > 1 and not (path and all(block.name for block in blocks)):
        message = "blocks of several files can only be sent to a PATH, and by name"
        raise EditFailed("bad_target", message, "give each file's blocks a step of their own")
    place = Place(document, "end" if path else relation if anchor else rest)
    are_related = not step.bang and all(context.are_related(each, document) for each in groups)
    if are_related and document not in groups and context.resolver(document).moves_at_once:
        groups = {blocks[0].document: blocks}
    for source, own in groups.items():
        done = len(document.edits)
        if source.edits and len(groups) > 1:  # the repair of its imports has moved them
            own = find_blocks(context.only(source.whole), [_by_name(block) for block in own])
        landed = _transfer(context, own, place, anchor, keeps_original, is_text=step.bang)
        rows = [*(row_after(document.edits[done:], row) for row in rows), *landed]
    context.go(document, min(rows))
    if not path:
        check_visibility(context, name, visibility, document, min(rows))
    report += f" -> {context.place(document, span(min(rows), max(rows)))}"
    return "\n".join([report, *stranded])


def _with_its_declarations(context: VerbContext, target: Target) -> Target:
    """A name may have several statements, which all go along with the first."""
    narrowed, own = in_its_file(context, target)
    tops = [*filter(is_at_top, blocks_named(narrowed, own.value))] if own.form == "name" else []
    is_one_file = len(tops) > 1 and len(by_document(tops)) == 1
    if is_one_file and context.resolver(tops[0].document).merges_declarations:
        return target._replace(value=f"{target.value}#1")
    return target


def _transfer(
    context: VerbContext,
    blocks: list[Block],
    place: Place,
    anchor: Block | None,
    keeps_original: bool,
    *,
    is_text: bool,
) -> list[int]:
    """Move the blocks of one file. Give the rows at which they start and end."""
    source, document = blocks[0].document, place.document
    repair: Move | None = None
    if not is_text and source is not document and context.are_related(source, document):
        to_top = not anchor or (place.relation != "into" and not anchor.body.owner)
        resolver = context.resolver(source)
        repair = resolver.move(blocks, document, keeps_original=keeps_original, to_top=to_top)
        blocks = repair.blocks
        context.keep_working(blocks if repair.repairs_names else [])
        for own in [] if keeps_original else by_document(blocks).values():
            context.release_imports(own)
    elif not (is_text or keeps_original):
        context.refactored.names.update(block.path[-1] for block in blocks if block.name)

    place = place._replace(anchor=Bookmark(anchor) if anchor else None)
    pieces = pieces_of((repair and repair.arriving) or blocks, place, anchor)
    leaving = blocks if repair and repair.arriving else [piece.block for piece in pieces]
    for each, own in {} if keeps_original else by_document(leaving).items():
        done = len(each.edits)
        remove(own, [place.anchor] if place.anchor else [])
        each.foresee(done)
    start = len(document.edits)
    if not document.lines:
        opening = repair.opening() if repair else None
        opening = _opening(source, document) if opening is None else opening
        document.change([insertion.rows(0, 0, opening)])
    if repair and place.relation == "end" and (first_user := repair.above()):
        place = Place(document, "before", Bookmark(first_user))
    rows, done = insert(pieces, place), len(document.edits)
    document.foresee(start)
    if repair:
        repair.finish()
    return [row_after(document.edits[done:], row) for row in rows]


def _check_anchor(
    context: VerbContext, blocks: list[Block], relation: str, anchor: Block, keeps_original: bool
) -> None:
    if relation != "into":
        guards.check_neighbour(context, anchor)
    for block in blocks:
        if not keeps_original and holds(block, anchor):
            message = f"cannot move {label(block)} {relation} itself or a part of it"
            raise EditFailed("bad_target", message)


def _first_member(block: Block) -> Block:
    body = body_of(block)
    return body.block(min(bool(docstring_of(body)), len(body.members) - 1))


def _by_name(block: Block) -> Target:
    return Target("name", ".".join(block.path), label(block))


def _opening(source: Document, new: Document) -> list[str]:
    """The line that a new file takes over, such as its package's name."""
    language = source.language
    if not (language and language.opening and language is new.language):
        return []
    if language.opening_names_folder and os.path.dirname(source.path) != os.path.dirname(new.path):
        return []
    return [line for line in source.lines if re.match(language.opening, line)][:1]


def _split(argument: str) -> tuple[list[Target], str, str]:
    """The targets, the word that ends them, and the rest. The first target may have any name."""
    target, rest = take_target(argument)
    targets = [target]
    while rest:
        target, rest = take_target(rest)
        if target.typed in (*_BY_ANCHOR, "to"):
            return targets, target.typed, rest
        targets.append(target)
    return targets, "", ""


def _destination(argument: str) -> str | None:
    """The PATH of `T to PATH`. It needs a dot or a slash, so that `to bottom` makes no file."""
    _, relation, rest = _split(argument)
    paths = split_paths(rest) if relation == "to" else []
    return paths[0] if len(paths) == 1 and ("." in paths[0] or "/" in paths[0]) else None


def _plan(plan: Plan, step: VerbStep) -> list[str]:
    path = _destination(step.argument)
    return [path] if path else []


VERB = Verb(
    "T... before T2 | after T2 | into T2 | to top | to end | to PATH",
    move,
    plan=_plan,
    may_ask_server=True,
    reflows=True,
)
