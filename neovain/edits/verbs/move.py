"""`:Move`: put a block elsewhere, in its file or in another."""

import os
import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import Bookmark, as_member, at_top, body_of, follow, into
from neovain.edits.blocks.sections import relevelled
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.spacing import even_gap
from neovain.edits.blocks.targets import find_block, holds, label, lines_of
from neovain.edits.plan import Plan
from neovain.edits.steps.arguments import split_paths, take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.blocks import top_level
from neovain.syntax.document import Document


def move(context: VerbContext, step: VerbStep, *, keeps_original: bool = False) -> str:
    target, rest = take_target(step.argument)
    relation, _, rest = rest.partition(" ")
    other, extra = take_target(rest)
    path = _destination(step.argument)
    is_place = bool(path) or (relation == "to" and rest in ("top", "end"))
    if not is_place and (extra or not other.typed or relation not in ("before", "after", "into")):
        raise step.misuse()
    block = find_block(context, target)
    anchor = None if is_place else find_block(context, other)
    document = context.open(path) if path else (anchor or block).document
    guards.check_whole_block(context, block)
    if anchor and relation != "into":
        guards.check_neighbour(context, anchor)
    if anchor and not keeps_original and holds(block, anchor):
        raise EditFailed(
            "bad_target", f"cannot move {label(block)} {relation} itself or a part of it"
        )
    report = f"{'copied' if keeps_original else 'moved'} {label(block)}: "
    report += f"{counted(block.last - block.first + 1, 'line')}, {lines_of(context, block)}"

    snippet, mark = Snippet.of(block), anchor and Bookmark(anchor)
    if anchor:
        snippet = relevelled(block, snippet, anchor, is_inside=relation == "into")
    if anchor and relation != "into":
        snippet = snippet._replace(gap=even_gap(block, anchor))
    if not keeps_original:
        removal = insertion.removal(block)
        block.document.change(removal.changes)
        if mark and document is block.document:
            follow([mark], removal.changes)
    if not mark:
        if not document.lines:
            document.change([insertion.rows(0, 0, _opening(context, block.document, document))])
        body = top_level(document)
        placement = at_top(body, snippet) if other.typed == "top" else into(body, snippet)
    elif relation == "into":
        anchor = mark.block()
        body, placement = body_of(anchor), as_member(anchor, snippet)
    else:
        anchor = mark.block()
        body, placement = anchor.body, insertion.beside(anchor, snippet, after=relation == "after")
    guards.refuse_duplicate_key(body, snippet)
    guards.refuse_leaving_group(block, body)
    document.change(placement.changes)
    context.go(document, placement.first)
    return f"{report} -> {context.place(document, placement.span)}"


def _opening(context: VerbContext, source: Document, new: Document) -> list[str]:
    """The line that a new file takes over, such as its package's name."""
    language = source.language
    if not (language and language.opening and language is new.language):
        return []
    folders = {os.path.dirname(context.files.path_of(each)) for each in (source, new)}
    if language.opening_names_folder and len(folders) > 1:
        return []
    return [line for line in source.lines if re.match(language.opening, line)][:1]


def _destination(argument: str) -> str | None:
    """The PATH of `T to PATH`. It needs a dot or a slash, so that `to bottom` makes no file."""
    relation, _, rest = take_target(argument)[1].partition(" ")
    paths = split_paths(rest) if relation == "to" else []
    return paths[0] if len(paths) == 1 and ("." in paths[0] or "/" in paths[0]) else None


def _plan(plan: Plan, step: VerbStep) -> list[str]:
    path = _destination(step.argument)
    return [path] if path else []


VERB = Verb("T before T2 | after T2 | into T2 | to top | to end | to PATH", move, plan=_plan)
