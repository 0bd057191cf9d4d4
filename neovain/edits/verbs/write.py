"""The verbs that bring text, from `:Append` to `:Wrap`."""

import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import as_member, body_of, docstring_of, into, opened
from neovain.edits.blocks.snippet import Snippet, indent_unit, is_prose, reindented
from neovain.edits.blocks.targets import find_block, label, span
from neovain.edits.steps.arguments import Target, misuse, take_target
from neovain.edits.steps.step import VerbStep
from neovain.edits.verb import VerbContext
from neovain.errors import EditFailed
from neovain.messages.wording import clip, counted
from neovain.syntax.blocks import Block, Body, top_level
from neovain.syntax.document import Document
from neovain.syntax.positions import line_end, string_rows
from neovain.syntax.synthetic import COMMENT
from neovain.text.lines import indent_of, text_above, text_below


def beside(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, _target(step))
    snippet = _sibling(step, block)
    guards.refuse_duplicate_key(block.body, snippet)
    guards.check_neighbour(context, block)
    if step.verb == "Before" and _only_leads(snippet, block):
        snippet = snippet._replace(gap=0)
    placement = insertion.beside(block, snippet, after=step.verb == "After")
    return _place(context, block.document, placement, f"added {step.verb.lower()} {label(block)}")


def append(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, _target(step), with_body=True) if step.argument else None
    body = body_of(block) if block else top_level(context.current)
    snippet = _snippet(step, body)
    guards.refuse_duplicate_key(body, snippet)
    if block:
        guards.check_body(context, block, body)
    what = f"appended to {label(block)}" if block else "appended"
    placement = as_member(block, snippet) if block else into(body, snippet)
    return _place(context, body.document, placement, what)


def replace_block(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, _target(step))
    snippet, parts = _sibling(step, block), block.stop - block.index
    guards.check_whole_block(context, block)
    extent = span(block.first, block.last) + f", {parts} parts" * (parts > 1)
    what = f"replaced {label(block)} ({extent})"
    # Easily forgotten, and a summary would not show it.
    above = [
        line.strip() for line in block.document.lines[block.first : block.definition.start_point[0]]
    ]
    dropped = [line for line in above if line not in map(str.strip, snippet.lines)]
    if block.node.type == "export_statement" and "export" not in "".join(snippet.lines):
        context.doubts.append(f"{label(block)} was exported, and its replacement is not")
    report = _place(context, block.document, insertion.replacement(block, snippet), what)
    return report + (f"; dropped from above it: {clip(' '.join(dropped), 60)}" if dropped else "")


def replace_body(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, _target(step), with_body=True)
    what = f"replaced the body of {label(block)}"
    body = body_of(block)
    guards.check_body(context, block, body)
    body = opened(body)
    snippet, docstring = _snippet(step, body), body.language.docstring
    _refuse_signature(block.name, body, snippet)
    had_comma = bool((final := body.last_block()) and final.comma)
    new = snippet.placed(insertion.inner_indent(body), "," * (body.is_list and had_comma))
    if body.is_inline:
        return _place(context, body.document, insertion.filling(body, new), what)
    brings_docstring = docstring and re.match(docstring, snippet.lines[0].strip())
    first, last = _inside(body, keep_docstring=not brings_docstring)
    gap = int(is_prose(body.document) and first > last)
    change = insertion.rows(first, last + 1, [""] * gap + new)
    return _place(
        context, body.document, insertion.Placement([change], first + gap, len(new)), what
    )


def wrap(context: VerbContext, step: VerbStep) -> str:
    target, head = take_target(step.argument)
    if not target.typed:
        raise misuse(step.verb)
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
        raise misuse(step.verb, "the text needs one line that holds only ...")
    if element := _element_rows(block):
        (first, last), indent = element, indent_of(document.lines[element[0]])
        what = f"wrapped the element on line {first + 1}"
    elif block.is_function:
        body = opened(body_of(block))
        (first, last), indent = _inside(body, keep_docstring=True), insertion.inner_indent(body)
        if first > last:
            raise EditFailed("bad_target", f"the body of {what.partition(' ')[2]} is empty")
    else:
        guards.check_whole_block(context, block)
        if block.is_inline:
            raise insertion.shares_line(block)
        first, last, indent = block.first, block.last, block.indent

    new = Snippet.typed(text, document).placed(indent)
    hole = [line.strip() for line in new].index("...")
    frozen = {row - first for row in string_rows(document, first, last)}
    inside = reindented(document.lines[first : last + 1], indent, indent_of(new[hole]), frozen)
    new[hole : hole + 1] = inside
    placement = insertion.Placement([insertion.rows(first, last + 1, new)], first, len(new))
    return _place(context, document, placement, what)


def _element_rows(block: Block) -> tuple[int, int] | None:
    """A JSX element that a line named, where it is no block: in `return (` or `ok && (`."""
    document, row = block.document, block.focus_row
    if block.focus <= 0 or not document.language:
        return None
    column = len(indent_of(document.lines[row]))
    node = document.root.descendant_for_point_range((row, column), (row, column + 1))
    while node and node.type not in ("jsx_element", "jsx_self_closing_element"):
        node = node.parent
    if not node or node.start_point != (row, column):
        return None
    last = line_end(document, document.point(node.end_point))
    return None if last is None else (row, last)


def _closing(block: Block, head: str) -> list[str]:
    closers = block.language.closers.items()
    words = [found.expand(closer) for regex, closer in closers if (found := re.match(regex, head))]
    unclosed: list[str] = []
    for char in re.sub(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')""", "", head):
        if char in "([{":
            unclosed.append(")]}"["([{".index(char)])
        elif char in unclosed[-1:]:
            unclosed.pop()
    closing = "".join(words[:1] + unclosed[::-1])
    is_call = closing.endswith(")") and block.document.lines[block.code_end[0] - 1].endswith(";")
    return [closing + ";" * is_call] if closing else []


def _inside(body: Body, keep_docstring: bool) -> tuple[int, int]:
    """The first and last row with text under the signature; an empty range if there is none."""
    lines, docstring = body.document.lines, docstring_of(body) if keep_docstring else None
    above = docstring.last if docstring else body.opener_end[0]
    first, last = text_below(lines, above), text_above(lines, body.last + 1)
    return (first, last) if first <= last else (above + 1, above)


def _target(step: VerbStep) -> Target:
    target, extra = take_target(step.argument)
    if extra or not target.typed:
        raise misuse(step.verb, "the text starts on the next line" if extra else "no target")
    return target


def _snippet(step: VerbStep, body: Body) -> Snippet:
    if not any(line.strip() for line in step.text or []):
        raise misuse(step.verb, f":{step.verb} has no text")
    if body.is_text:
        return Snippet.verbatim(step.text or [])
    return Snippet.typed(step.text or [], body.document, for_list=body.is_list)


def _only_leads(snippet: Snippet, block: Block) -> bool:
    """Comments and decorators belong directly above their block."""
    leading = (
        COMMENT if block.language.is_data else rf"{COMMENT}|\s*(?:@[\w.]+(?:\(.*\))?|#\[.*\])$"
    )
    return not is_prose(block.document) and all(re.match(leading, line) for line in snippet.lines)


def _sibling(step: VerbStep, block: Block) -> Snippet:
    snippet = _snippet(step, block.body)
    row, column = snippet.end
    if block.focus > 0 and snippet.lines[row][:column].endswith(","):
        message = f"that line is only a part of the block {label(block)}"
        raise EditFailed("bad_target", message, "use :Replace for an argument or an imported name")
    return snippet


def _refuse_signature(name: str | None, body: Body, snippet: Snippet) -> None:
    """A function nested in itself would do nothing, and still parse."""
    assert body.owner
    head = body.document.lines[body.owner.definition.start_point[0]].strip()
    keywords, found, _ = head.partition(f"{name}(")
    if name and found and keywords and snippet.lines[0].strip().startswith(keywords + found):
        raise EditFailed("bad_text", "the text repeats the signature", "use :ReplaceBlock for that")


def _place(
    context: VerbContext, document: Document, placement: insertion.Placement, what: str
) -> str:
    document.change(placement.changes)
    context.go(document, placement.first)
    return f"{what}: {counted(placement.length, 'line')}, {context.place(document, placement.span)}"
