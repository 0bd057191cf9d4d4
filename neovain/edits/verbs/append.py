"""`:Append`: add text as the last member of a block, or of the file."""

from neovain.edits.blocks.destinations import as_member, into
from neovain.edits.blocks.targets import label
from neovain.edits.blocks.typed import body_to_add_to, put, text_for
from neovain.edits.blocks.visibility import visibility_at
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import clip
from neovain.text.lines import text_below


def append(context: VerbContext, step: VerbStep) -> str:
    block, body = body_to_add_to(context, step)
    snippet, document = text_for(step, body), body.document
    placement = as_member(block, snippet) if block else into(body, snippet)
    rows_left = len(document.lines) - 1 - body.last
    report = put(
        context, document, placement, f"appended to {label(block)}" if block else "appended"
    )
    below = text_below(document.lines, placement.first + placement.length - 1)
    if below < len(document.lines) - rows_left:
        report += f", above ({clip(document.lines[below].strip(), 40)})"
    if visibility := visibility_at(document, placement.first):
        report += f", under {visibility}"
    return report


VERB = Verb("[T], then text", append, takes="text", can_create=True)
