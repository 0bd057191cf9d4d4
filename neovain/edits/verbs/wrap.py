"""`:Wrap`: put a block, or a function's body, inside a new one."""

import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import body_of, opened
from neovain.edits.blocks.snippet import Snippet, indent_unit, reindented
from neovain.edits.blocks.targets import find_block, label
from neovain.edits.blocks.typed import put, rows_inside
from neovain.edits.steps.arguments import has_value, take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block
from neovain.syntax.nodes import BRACKETS, QUOTED
from neovain.syntax.positions import line_end, string_rows
from neovain.text.lines import indent_of


def wrap(context: VerbContext, step: VerbStep) -> str:
    target, head = take_target(step.argument)
    if not target.typed:
        raise step.misuse()
    if head.startswith((",", ";")):
        hint = "for a run of statements, indent it with a Vim range (:/a/;/b/>) and add the head"
        raise EditFailed("bad_step", ":Wrap takes one block, not a range", hint)
    block = find_block(context, target, with_body=True)
    document, what = block.document, f"wrapped {label(block)}"
    unit = indent_unit(document) or "    "
    if head and block.language.has_braces and not re.search(r"^<|[{(\[,:=]$", head):
        head += " {"
    text = [head, unit + "...", *_closing(block, head)] if head else step.text or []
    if [line.strip() for line in text].count("...") != 1:
        raise step.misuse("the text needs one line that holds only ...")
    if element := _element_rows(block):
        (first, last), indent = element, indent_of(document.lines[element[0]])
        what = f"wrapped the element on line {first + 1}"
    elif block.is_function:
        body = opened(body_of(block))
        (first, last), indent = rows_inside(body, keep_docstring=True), insertion.inner_indent(body)
        if first > last:
            raise EditFailed("bad_target", f"the body of {what.partition(' ')[2]} is empty")
    else:
        guards.check_whole_block(context, block)
        if block.is_inline:
            raise insertion.shares_line(block)
        first, last, indent = block.first, block.last, block.indent

    new = Snippet.typed(text, document).placed(indent)
    hole = [line.strip() for line in new].index("...")
    quoted = {row - first for row in string_rows(document, first, last)}
    inside = reindented(document.lines[first : last + 1], indent, indent_of(new[hole]), quoted)
    new[hole : hole + 1] = inside
    placement = insertion.Placement([insertion.rows(first, last + 1, new)], first, len(new))
    return put(context, document, placement, what)


def _element_rows(block: Block) -> tuple[int, int] | None:
    """An element that a line named, where it is no block: in `return (` or `ok && (`."""
    document, row = block.document, block.focus_row
    if block.focus <= 0 or not document.language:
        return None
    column = len(indent_of(document.lines[row]))
    node = document.root.descendant_for_point_range((row, column), (row, column + 1))
    while node and node.type not in block.language.markup:
        node = node.parent
    if not node or node.start_point != (row, column):
        return None
    last = line_end(document, document.point(node.end_point))
    return None if last is None else (row, last)


def _closing(block: Block, head: str) -> list[str]:
    closers = block.language.closing_lines.items()
    words = [found.expand(closer) for regex, closer in closers if (found := re.match(regex, head))]
    unclosed: list[str] = []
    for char in re.sub(QUOTED, "", head):
        if char in BRACKETS:
            unclosed.append(BRACKETS[char])
        elif char in unclosed[-1:]:
            unclosed.pop()
    closing = "".join(words[:1] + unclosed[::-1])
    if closing.endswith(")") and block.document.lines[block.code_end[0] - 1].endswith(";"):
        closing += ";"
    return [closing] if closing else []


VERB = Verb(
    "T HEAD; or T, then text with a ... line", wrap, takes="text", is_whole=has_value, reflows=True
)
