"""What the verbs that bring text share."""

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import body_of, docstring_of
from neovain.edits.blocks.duplicates import refuse_duplicates
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import find_block, label
from neovain.edits.steps.arguments import Target, take_target
from neovain.edits.verb import VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.blocks import Block, Body, top_level
from neovain.syntax.document import Document
from neovain.syntax.parts import parts_of
from neovain.text.lines import text_above, text_below


def only_target(step: VerbStep) -> Target:
    target, extra = take_target(step.argument)
    if extra or not target.typed:
        raise step.misuse("the text starts on the next line" if extra else "no target")
    return target


def body_to_add_to(context: VerbContext, step: VerbStep) -> tuple[Block | None, Body]:
    """That of the target, else that of the scope, else the current file's."""
    block = context.scope.block if context.scope else None
    if step.argument:
        block = find_block(context, only_target(step), with_body=True)
    if not block:
        guards.check_data(context.current)
        return None, top_level(
            home_of(context.current, step.text or [], is_last=step.name == "Append")
        )
    body = body_of(block)
    guards.check_body(context, block, body)
    return block, body


def home_of(document: Document, text: list[str], *, is_last: bool = False) -> Document:
    """Code goes into a component's script, or into a notebook's first or last cell of code."""
    code = [part for part in parts_of(document) if part.language and not part.language.is_data]
    is_markup = "".join(text).lstrip().startswith(("<", "{", "# %% "))
    if document.language or is_markup or not code:
        return document
    return code[-1 if is_last and code[0].region.name != "frontmatter" else 0]


def text_for(step: VerbStep, body: Body) -> Snippet:
    """The step's text, as a member of a body."""
    if not any(line.strip() for line in step.text or []):
        raise step.misuse(f":{step.name} has no text")
    if body.is_text:
        return Snippet.verbatim(step.text or [])
    has_commas = body.is_list and bool(body.members or not body.language.empty_bodies)
    return Snippet.typed(step.text or [], body.document, for_list=has_commas)


def sibling_text(step: VerbStep, block: Block) -> Snippet:
    """The step's text, to stand beside a block or in its place."""
    snippet = text_for(step, block.body)
    if block.document.name.endswith(".ipynb") and not block.document.language:
        head = block.document.lines[block.start[0]]
        if head.startswith("# %% ") and not snippet.lines[0].startswith("# %% "):
            snippet = snippet.with_rows(0, [head if step.name == "ReplaceBlock" else "# %% new"])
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
    document.foresee()
    refuse_duplicates(document, range(placement.first, placement.first + placement.length))
    context.go(document, placement.first)
    return f"{what}: {counted(placement.length, 'line')}, {context.place(document, placement.span)}"
