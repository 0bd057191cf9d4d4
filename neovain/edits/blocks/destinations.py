"""The places that verbs speak of: a block's body, and the top of a file."""

import re

from neovain.edits.blocks import insertion
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.spacing import HEADER, block_weight
from neovain.edits.blocks.targets import label
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block, Body, top_level
from neovain.syntax.definitions import block_starting, definitions
from neovain.syntax.nodes import COMMENT
from neovain.syntax.parts import parts_of
from neovain.syntax.points import Point, TextEdit, shifted


class Bookmark:
    """Finds a block again after changes elsewhere."""

    def __init__(self, block: Block) -> None:
        self.document, self._kind = block.document, block.node.type
        self.start: Point = block.start
        self._focus = block.focus
        self._parts = block.stop - block.index

    def block(self) -> Block:
        found = block_starting(self.document, self.start, self._kind)
        if not found:
            raise EditFailed(
                "syntax", f"the block on line {self.start[0] + 1} would no longer parse"
            )
        block = Block(found.body, found.index)
        block.focus = self._focus
        if self._parts > 1:  # but no namesake that has only now become its neighbour
            block.stop = min(block.index + self._parts, len(block.body.members))
        return block


def follow(marks: list[Bookmark], changes: list[TextEdit]) -> None:
    """Move marks, which are in order, with changes to their document."""
    starts = shifted([mark.start for mark in marks], changes)
    for mark, start in zip(marks, starts, strict=True):
        mark.start = start


def body_of(block: Block) -> Body:
    """What is under a block's signature. Among overloads, that of the one implementation."""
    if arm := _arm(block):
        return arm
    for part in parts_of(block.document):
        if part.region.outer.start == block.start[0]:
            return top_level(part)
    bodies = [body for body in map(_own_body, block.parts()) if body]
    if len(bodies) > 1:
        bodies = [body for body in bodies if not _is_stub(body)]
    if len(bodies) == 1:
        return bodies[0]
    if block.stop > block.index + 1:
        raise several_parts(block)
    but = " but an expression" if block.is_function and block.role != "function" else ""
    raise EditFailed(
        "bad_target", f"{label(block)} has no body{but}", "use :ReplaceBlock or :After"
    )


def several_parts(block: Block) -> EditFailed:
    lines = [part.definition.start_point[0] for part in block.parts()]
    rows = [f"  {row + 1}:{block.document.lines[row]}" for row in lines[:10]]
    return EditFailed(
        "ambiguous", f"{label(block)} has several parts; pick one with /regex/", *rows
    )


def is_implementation(part: Block) -> bool:
    """Unlike an overload's signature."""
    body = _own_body(part)
    return bool(body and not _is_stub(body))


def opened(body: Body) -> Body:
    """Give a one-line body rows of its own."""
    if not body.is_inline or not body.owner or not body.members:
        return body
    document, mark = body.document, Bookmark(body.owner)
    end = body.closer or body.owner.code_end
    inside = insertion.inner_indent(body) + document.text(body.opener_end, end).strip()
    document.change(insertion.filling(body, [inside]).changes)
    return body_of(mark.block())


def into(body: Body, snippet: Snippet) -> insertion.Placement:
    if body.language.has_tables and not body.owner and not _is_table(snippet):
        tables = (block for block in body.blocks() if block.is_table)
        if table := next(tables, None):  # below it, a key would be that table's
            keys = table.neighbour(-1)
            return insertion.beside(keys or table, snippet, after=bool(keys))
    if (last := body.last_block()) and _stays_last(last, snippet):
        return insertion.beside(last, snippet, after=False)
    return insertion.at_end(body if body.is_list else opened(body), snippet)


def at_start(body: Body, snippet: Snippet) -> insertion.Placement:
    """As the first member, but below a docstring."""
    body = body if body.is_list else opened(body)
    if body.is_text:
        row, new = body.opener_end[0] + 1, snippet.placed(insertion.inner_indent(body))
        return insertion.Placement([insertion.rows(row, row, new)], row, len(new))
    docstring = docstring_of(body)
    if len(body.members) <= bool(docstring) or insertion.is_filler(body):
        return insertion.at_end(body, snippet)
    if docstring:
        return insertion.beside(docstring, snippet, after=True)
    return insertion.beside(body.block(0), snippet, after=False)


def _is_table(snippet: Snippet) -> bool:
    code = (line for line in snippet.lines if line.strip() and not re.match(COMMENT, line))
    return next(code, "[").lstrip().startswith("[")


def _stays_last(block: Block, snippet: Snippet) -> bool:
    """A module's `return` or main guard, or the conditional that closes `extern "C" {`."""
    guard = block.language.main_guard
    if guard and not block.body.owner and re.match(guard, block.document.lines[block.start[0]]):
        return not any(re.match(guard, line) for line in snippet.lines)
    if block.is_directive:
        return bool(re.match(r".*\s*}", block.document.text(block.start, block.end)))
    return block.node.type == "return_statement" and not block.body.owner


def as_member(block: Block, snippet: Snippet) -> insertion.Placement:
    """As the last member, wherever the language keeps members of that kind."""
    body = body_of(block)
    code = [line.strip() for line in snippet.lines if not re.match(rf"{COMMENT}|\s*#\[", line)]
    holds_fields = body.is_list or body.node.type == "field_declaration_list"
    if holds_fields and body.language.method and re.match(body.language.method, "".join(code[:1])):
        return _as_method(block, snippet)
    is_enum = body.is_list and body.language.has_enum_members
    if is_enum and re.match(r"[@\w<>\[\]]+ [\w<]", " ".join(code)):
        body = _below_constants(block)
    if block.language.is_prose and not snippet.lines[0].startswith("#"):
        subsection = next((member for member in body.blocks() if member.name), None)
        if subsection:
            return insertion.beside(subsection, snippet, after=False)
    return into(body, snippet)


def _below_constants(enum: Block) -> Body:
    """Where an enum keeps its fields and methods."""
    for body in enum.bodies:
        if body.is_arm and body.members:
            return body
    message = f"{label(enum)} holds only constants, and the text is none"
    raise EditFailed("bad_text", message, "use :Replace, and end the constants with ;")


def _as_method(block: Block, snippet: Snippet) -> insertion.Placement:
    others = list(definitions(block.document, block.path[-1])) if block.path else []
    if keyword := block.language.extension:
        extensions = [other for other in others if other.name == f"{keyword} {block.name}"]
        if not extensions:
            message = f"{label(block)} has no {keyword} block for a method"
            raise EditFailed("bad_target", message, f"add one with :After {label(block)}")
        return into(body_of(extensions[-1].parts()[-1]), snippet)
    siblings = [other for other in others if other.body.node == block.body.node]
    methods = [other for other in siblings if other.is_function and other.path[:-1] == block.path]
    return insertion.beside([block, *methods][-1], snippet, after=True)


def at_top(body: Body, snippet: Snippet) -> insertion.Placement:
    """Below the header and the imports. A TOML table goes below the keys that have no table."""
    header, is_table = None, _is_table(snippet)
    for block in body.blocks():
        if is_header(block) or (is_table and body.language.has_tables and not block.is_table):
            header = block
        elif block.role in ("function", "type") or block.is_function or body.language.is_data:
            break
    if header:
        return insertion.beside(header, snippet, after=True)
    if body.members:
        return insertion.beside(body.block(0), snippet, after=False)
    return insertion.at_end(body, snippet)


def docstring_of(body: Body) -> Block | None:
    if body.is_list or not (body.members and body.language.docstring):
        return None
    first = body.block(0)
    is_string = first.definition.type.endswith("string")
    text = body.document.text(first.start, first.end) if is_string else ""
    return first if re.match(body.language.docstring, text) else None


def is_header(block: Block) -> bool:
    """Also a condition around imports."""
    if block_weight(block) == HEADER:
        return True
    inside = block.bodies[0] if not block.name and block.bodies else None
    return bool(inside and not inside.is_list and inside.members and is_header(inside.block(0)))


def _arm(block: Block) -> Body | None:
    """The body under the `else` or `except` line that named a statement."""
    row = block.focus_row
    if block.focus <= 0 or block.name:
        return None
    below = [body for body in block.bodies if not body.is_list and body.opener_end[0] >= row]
    return below[0] if below else None


def _own_body(block: Block) -> Body | None:
    bodies = [body for body in block.bodies if not body.is_arm]
    if block.is_function:  # what it returns is no body
        bodies = [
            body for body in bodies if not (body.is_list or body.node.type in block.language.markup)
        ]
    elif not block.name:
        bodies = [body for body in bodies if not body.is_list] or bodies
    if not bodies and block.definition.children and block.definition.children[-1].type == "end":
        return _empty_body(block)
    return bodies[-1 if block.name else 0] if bodies else None


def _empty_body(block: Block) -> Body:
    """Lua and Ruby have no node for it, so their `end` stands in."""
    end = block.definition.children[-1]
    body = Body(block.document, end, block, block.is_function)
    body.closer = block.document.point(end.start_point)
    return body


def _is_stub(body: Body) -> bool:
    last = body.last_block()
    return bool(last and body.document.text(last.start, last.end) == "...")
