"""What the verbs that bring text share."""

from neovain.edits.blocks import insertion
from neovain.edits.blocks.destinations import docstring_of
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import label
from neovain.edits.steps.arguments import Target, take_target
from neovain.edits.verb import VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.blocks import Block, Body
from neovain.syntax.document import Document
from neovain.text.lines import text_above, text_below


def only_target(step: VerbStep) -> Target:
    target, extra = take_target(step.argument)
    if extra or not target.typed:
        raise step.misuse("the text starts on the next line" if extra else "no target")
    return target


def text_for(step: VerbStep, body: Body) -> Snippet:
    """The step's text, as a member of a body."""
    if not any(line.strip() for line in step.text or []):
        raise step.misuse(f":{step.name} has no text")
    if body.is_text:
        return Snippet.verbatim(step.text or [])
    return Snippet.typed(step.text or [], body.document, for_list=body.is_list)


def sibling_text(step: VerbStep, block: Block) -> Snippet:
    """The step's text, to stand beside a block or in its place."""
    snippet = text_for(step, block.body)
    row, column = snippet.end
    if block.focus > 0 and snippet.lines[row][:column].endswith(","):
        message = f"that line is only a part of the block {label(block)}"
        raise EditFailed("bad_target", message, "use :Replace for an argument or an imported name")
    return snippet


def rows_inside(body: Body, keep_docstring: bool) -> tuple[int, int]:
    """The first and last row with text under the signature; an empty range if there is none."""
    lines, docstring = body.document.lines, docstring_of(body) if keep_docstring else None
    above = docstring.last if docstring else body.opener_end[0]
    first, last = text_below(lines, above), text_above(lines, body.last + 1)
    return (first, last) if first <= last else (above + 1, above)


def put(context: VerbContext, document: Document, placement: insertion.Placement, what: str) -> str:
    document.change(placement.changes)
    context.go(document, placement.first)
    return f"{what}: {counted(placement.length, 'line')}, {context.place(document, placement.span)}"
