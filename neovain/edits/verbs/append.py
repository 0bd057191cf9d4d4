"""`:Append`: add text as the last member of a block, or of the file."""

from neovain.edits.blocks import guards
from neovain.edits.blocks.destinations import as_member, body_of, into
from neovain.edits.blocks.targets import find_block, label
from neovain.edits.blocks.typed import only_target, put, text_for
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.syntax.blocks import top_level


def append(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, only_target(step), with_body=True) if step.argument else None
    body = body_of(block) if block else top_level(context.current)
    snippet = text_for(step, body)
    guards.refuse_duplicate_key(body, snippet)
    if block:
        guards.check_body(context, block, body)
    what = f"appended to {label(block)}" if block else "appended"
    placement = as_member(block, snippet) if block else into(body, snippet)
    return put(context, body.document, placement, what)


VERB = Verb("[T], then text", append, takes="text", can_create=True)
