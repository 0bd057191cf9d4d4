"""`:Prepend`: add text as the first member of a block, or below the imports of the file."""

from neovain.edits.blocks.destinations import at_start, at_top
from neovain.edits.blocks.targets import label
from neovain.edits.blocks.typed import body_to_add_to, put, text_for
from neovain.edits.verb import Verb, VerbContext, VerbStep


def prepend(context: VerbContext, step: VerbStep) -> str:
    block, body = body_to_add_to(context, step)
    snippet = text_for(step, body)
    if not block:
        return put(context, body.document, at_top(body, snippet), "prepended")
    return put(context, body.document, at_start(body, snippet), f"prepended to {label(block)}")


VERB = Verb("[T], then text", prepend, takes="text", can_create=True)
