"""`:ReplaceBody`: a block keeps its signature, and gets another body.

Its docstring and its subsections stay, unless the text brings its own.
"""

import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import at_start, body_of, docstring_of, opened
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import find_block, label
from neovain.edits.blocks.typed import only_target, put, rows_inside, text_for
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.attributes import after_attributes, head_of
from neovain.syntax.blocks import Block, Body, file_body
from neovain.text.lines import indent_of, text_above

_DEFINING = (
    r"(?:\w+ )*(?:def|function\*?|fn|func|fun|class|struct|interface|enum|impl) (?:\(.*?\) )?"
)
_STATEMENTS = r"(?:if|else|for|while|switch|match|return|await|defer|go|yield|throw|new)\b"


def replace_body(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, only_target(step), with_body=True)
    what = f"replaced the body of {label(block)}"
    body = body_of(block)
    guards.check_body(context, block, body)
    context.changing(block)
    body = opened(body)
    snippet, document = text_for(step, body), body.document
    if block.name and not body.is_text and _repeats_head(block, snippet):
        raise EditFailed("bad_text", "the text repeats the signature", "use :ReplaceBlock for that")
    had_comma = bool((final := body.last_block()) and final.comma)
    new = snippet.placed(insertion.inner_indent(body), "," if body.is_list and had_comma else "")
    if body.is_inline:
        return put(context, document, insertion.filling(body, new), what)
    text = file_body(
        document.with_lines([line.removeprefix(snippet.indent) for line in snippet.lines])
    )
    brings_docstring = not body.is_list and docstring_of(text)
    if brings_docstring and len(text.members) == 1 and block.name:
        what = f"replaced only the docstring of {label(block)}"
        return put(context, document, _as_docstring(body, snippet), what)
    first, last = rows_inside(body, keep_docstring=not brings_docstring)
    if (subsection := _subsection(body)) and not _subsection(text):
        last = max(text_above(document.lines, subsection.first), first - 1)
        new += [""] * (last < first)
        what += " above its subsections"
    gap = int(body.language.is_prose and first > last and not subsection)
    change = insertion.rows(first, last + 1, [""] * gap + new)
    return put(context, document, insertion.Placement([change], first + gap, len(new)), what)


def _as_docstring(body: Body, snippet: Snippet) -> insertion.Placement:
    if not (old := docstring_of(body)):
        return at_start(body, snippet)
    change = insertion.rows(old.start[0], old.last + 1, snippet.placed(old.indent))
    return insertion.Placement([change], old.start[0], len(snippet.lines))


def _subsection(body: Body) -> Block | None:
    return (
        next((each for each in body.blocks() if each.name), None)
        if body.language.is_prose
        else None
    )


def _repeats_head(block: Block, snippet: Snippet) -> bool:
    """A block nested in itself would do nothing, and still parse."""
    language, name, lines = block.language, re.escape(block.path[-1]), snippet.lines
    if language.is_prose:
        return bool(re.fullmatch(rf"#+ +{name}", lines[0].strip()))
    if language.is_data:
        head = (
            rf"""\s*(?:["']?{name}["']?\s*(?::\s*[{{\[]?|\{{)|\[+{re.escape(block.name or "")}]+)"""
        )
        outer = [line for line in lines[1:] if re.match(rf"{snippet.indent}[^\s\]}}]", line)]
        return bool(re.fullmatch(head, lines[0].rstrip())) and (not outer or language.has_tables)
    start = 0, len(indent_of(lines[0]))
    row, column = (
        after_attributes(block.document.with_lines(lines), start)
        if block.document.language
        else start
    )
    line = "".join(lines[row : row + 1])[column:]
    row, column = head_of(block)
    keywords = block.document.lines[row][column:].partition(f"{block.path[-1]}(")[0]
    heads = [
        rf"{_DEFINING}(?:[\w.]+[.:])?{name}(?![\w$])",
        rf"(?:\w+ )*{name}(?:: [^=]+)? = (?:async )?(?:function\b|(?:\(.*\)|\w+).*=>|\($)",
    ]
    if keywords.strip():
        heads.append(rf"{re.escape(keywords)}{name}\(")
    if language.has_braces:
        heads.append(rf"(?!{_STATEMENTS})(?:[\w<>\[\],*&:]+ )*[*&]?{name}\([^(){{]*\)[^=;(]*\{{$")
    return any(re.match(head, line) for head in heads)


VERB = Verb("T, then text", replace_body, takes="text")
