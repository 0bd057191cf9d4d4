"""`:ReplaceBody`: a block keeps its signature, and gets another body."""

import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import body_of, opened
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import find_block, label
from neovain.edits.blocks.typed import only_target, put, rows_inside, text_for
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Body


def replace_body(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, only_target(step), with_body=True)
    what = f"replaced the body of {label(block)}"
    body = body_of(block)
    guards.check_body(context, block, body)
    body = opened(body)
    snippet, docstring = text_for(step, body), body.language.docstring
    _refuse_signature(block.name, body, snippet)
    had_comma = bool((final := body.last_block()) and final.comma)
    new = snippet.placed(insertion.inner_indent(body), "," if body.is_list and had_comma else "")
    if body.is_inline:
        return put(context, body.document, insertion.filling(body, new), what)
    brings_docstring = docstring and re.match(docstring, snippet.lines[0].strip())
    first, last = rows_inside(body, keep_docstring=not brings_docstring)
    gap = int(body.language.is_prose and first > last)
    change = insertion.rows(first, last + 1, [""] * gap + new)
    return put(context, body.document, insertion.Placement([change], first + gap, len(new)), what)


def _refuse_signature(name: str | None, body: Body, snippet: Snippet) -> None:
    """A function nested in itself would do nothing, and still parse."""
    assert body.owner
    head = body.document.lines[body.owner.definition.start_point[0]].strip()
    keywords, found, _ = head.partition(f"{name}(")
    if name and found and keywords and snippet.lines[0].strip().startswith(keywords + found):
        raise EditFailed("bad_text", "the text repeats the signature", "use :ReplaceBlock for that")


VERB = Verb("T, then text", replace_body, takes="text")
