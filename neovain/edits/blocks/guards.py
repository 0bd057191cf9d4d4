"""Edits that would parse, and still change what nobody meant to change."""

import re

from neovain.edits.blocks.damage import is_cut
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import extent_of, label
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed
from neovain.messages.wording import line_range, numbered
from neovain.syntax.blocks import Block, Body, file_body
from neovain.syntax.conflicts import conflicts
from neovain.syntax.definitions import holding
from neovain.syntax.document import Document
from neovain.syntax.parts import may_have_parts
from neovain.syntax.positions import comment_rows, string_rows
from neovain.text.lines import text_below

_KEY = r"""\s*(?:(["'])(.*?)\1\s*:|(.*?)\s*:(?!\S))"""


def check_whole_block(context: VerbContext, *blocks: Block, by_global: bool = False) -> None:
    """For blocks that a verb takes whole. A line that named one may have meant less."""
    for block in blocks:
        _check_extent(block)
        context.changing(block)
        row = block.focus_row
        is_head = block.start[0] <= row <= block.definition.start_point[0]
        if is_head and not (block.is_by_line and _is_decorator(block, row)):
            continue
        is_comment = comment_rows(block.document, row) or not block.document.lines[row].strip()
        if is_comment and (by_global or row > block.start[0]):
            message = (
                f"line {row + 1} holds no code, and only belongs to {extent_of(context, block)}"
            )
            hint = "match a line of the code itself; :d or :g/regex/d deletes just lines"
            raise EditFailed("bad_target", message, hint)
        _warn_of_part(context, block, row, "all of that was taken")


def check_neighbour(context: VerbContext, block: Block) -> None:
    """For a block that gets a neighbour."""
    _check_extent(block)
    row = block.focus_row
    is_inner = block.definition.start_point[0] < row < block.code_end[0] + (not block.bodies)
    if is_inner and not any(row <= body.opener_end[0] for body in block.bodies[:1] if block.name):
        _warn_of_part(context, block, row, "the text went outside that")


def check_body(context: VerbContext, block: Block, body: Body) -> None:
    """For a body that is replaced or added to."""
    _check_extent(block)
    if body.is_text:
        context.changing(block)
    row = block.focus_row
    if body.opener_end[0] < row <= body.last and block.focus:
        _warn_of_part(context, block, row, "the step acted on its whole body")
    if not body.document.language and len(body.members) > 1:
        first, last = (body.block(index) for index in (0, len(body.members) - 1))
        ends = [body.document.text(each.start, each.end).endswith(",") for each in (first, last)]
        if ends == [True, False]:
            message = "commas are not repaired in a file without a grammar"
            context.warn("commas", message, body.document, body.last)


def _is_decorator(block: Block, row: int) -> bool:
    line = block.document.lines[row].lstrip()
    if block.language.is_data or not block.name or not line.startswith(("@", "#[", "[")):
        return False
    if len(block.body.block(block.index).parts()) > 1:
        return False  # that is how to pick a setter or an overload
    return row < block.code_end[0] and not re.search(rf"\s{re.escape(block.name)}\b", line)


def _warn_of_part(context: VerbContext, block: Block, row: int, outcome: str) -> None:
    message = f"line {row + 1} is only a part of {extent_of(context, block)}, and {outcome}"
    context.warn("part_of_block", message, block.document, row)


def refuse_leaving_group(block: Block, body: Body) -> None:
    """A member of Go's `var ( )` has no keyword of its own."""
    if block.node.type in block.language.grouped and body.node.type != block.body.node.type:
        message = f"{label(block)} cannot leave its group, whose keyword it needs"
        raise EditFailed("bad_target", message, "use :Delete, and :Append with its whole text")


def _check_extent(block: Block) -> None:
    """Refuse a block whose end is not where it seems to be."""
    _refuse_conflict(block)
    check_data(block.document)
    if is_cut(block):
        message = (
            f"cannot tell where {label(block)} starts and ends: the code around it does not parse"
        )
        raise EditFailed("syntax", message, "use line numbers or :Replace there")
    if may_have_parts(block.document.name) and block.document.whole is block.document:
        _refuse_lone_tag(block)
    below = block.neighbour(1) if block.node.type in block.language.array_tables else None
    if below and f"{below.name}".startswith(f"{block.name}."):
        message = f"the table {label(below)} below it belongs to this item of {label(block)}"
        raise EditFailed("bad_target", message, "take both with a Vim range or :Replace")


def _refuse_lone_tag(block: Block) -> None:
    """Where a tag shares its line with code, indentation takes it for a part of that code."""
    text = block.document.text(block.start, block.end)
    is_element = text.startswith("<") and block.role not in ("function", "value")
    if not is_element and (tag := re.search(r"</?(script|style)\b", text)):
        hint = f"give <{tag[1]}> and </{tag[1]}> lines of their own, or use :Replace"
        raise EditFailed("syntax", f"cannot tell {label(block)} from the tags around it", hint)


def _refuse_conflict(block: Block) -> None:
    document = block.document
    below = text_below(document.lines, block.last)
    starts = document.rows_with("<<<<<<<") if document.holds("<<<<<<<") else []
    for rows in conflicts(document.lines, starts):
        is_near = rows.start <= below and block.first < rows.stop
        if is_near and rows.start not in string_rows(document, rows.start, rows.start):
            message = f"{label(block)} meets a merge conflict, on lines {line_range(rows)}"
            raise EditFailed("conflict", message, "resolve that first, with :Replace or a range")


def check_data(document: Document) -> None:
    """After an error in JSON, YAML or TOML, nobody can tell which keys belong together."""
    language = document.language
    if not (language and language.has_values and document.root.has_error):
        return
    checker = language.checker()
    if checker and (fault := checker.fault(language.format().as_strict(document.lines))):
        message = f"{document.name} has a syntax error at line {fault[0] + 1}: {fault[1]}"
        hints = numbered(document.lines, [min(fault[0] + 1, len(document.lines))])
        raise EditFailed("syntax", message, *hints, "correct that first, with :Replace")


def refuse_kept_newlines(block: Block) -> None:
    """The blank lines below YAML's `|+` are part of its value, and would not go along."""
    lines = block.document.lines[block.first : block.last + 1]
    heads = [line for line in lines if re.search(r"[:-] +[|>][\d+-]*\s*(?:#.*)?$", line)]
    if block.language.text_bodies and heads and re.search(r"[|>]\d?\+", heads[-1]):
        message = f"{label(block)} ends in a value that holds the blank lines below it"
        raise EditFailed("bad_target", message, "move its lines with a Vim range")


def refuse_duplicate_key(body: Body, snippet: Snippet) -> None:
    """JSON and YAML readers take the last without a word."""
    if body.language.numbered and (key := re.match(_KEY, snippet.lines[snippet.head])):
        name = key[2] or key[3] or ""
        rows = body.document.rows_with(name)
        body.document.need_rows(rows)
        for block in holding(body, rows):
            if block.role == "key" and block.name == name:
                message = f"{label(block)} is there already, on line {block.start[0] + 1}"
                raise EditFailed("exists", message, f"use :ReplaceBlock {label(block)}")


def check_table_order(snippet: Snippet, above: Block | None, below: Block | None) -> None:
    """A TOML table takes in every key below it, so their order says which owns which."""
    beside = above or below
    if not beside or not beside.language.has_tables or beside.body.is_list:
        return
    new = list(file_body(beside.document.with_lines(snippet.lines)).blocks())
    is_moved = snippet.spacing is not None  # typed keys may be meant for the table above
    for upper, lower in zip([above if is_moved else None, *new], [*new, below], strict=True):
        if upper and lower and upper.is_table and not lower.is_table:
            message = f"{label(lower)} would become a key of the table {label(upper)}"
            raise EditFailed("bad_target", message, "if that is meant, use :Move KEY into TABLE")
