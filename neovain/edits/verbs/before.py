"""`:Before`: add text above a block."""

import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import find_block, label
from neovain.edits.blocks.typed import only_target, put, sibling_text
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.syntax.blocks import Block
from neovain.syntax.nodes import COMMENT


def add_beside(context: VerbContext, step: VerbStep, *, after: bool = False) -> str:
    block = find_block(context, only_target(step))
    snippet = sibling_text(step, block)
    guards.check_neighbour(context, block)
    if not after and _only_leads(snippet, block):
        snippet = snippet._replace(gap=0)
    placement = insertion.beside(block, snippet, after=after)
    return put(context, block.document, placement, f"added {step.name.lower()} {label(block)}")


def _only_leads(snippet: Snippet, block: Block) -> bool:
    """Comments and decorators belong directly above their block."""
    leading = (
        COMMENT if block.language.is_data else rf"{COMMENT}|\s*(?:@[\w.]+(?:\(.*\))?|#\[.*\])$"
    )
    return not block.language.is_prose and all(re.match(leading, line) for line in snippet.lines)


VERB = Verb("T, then text", add_beside, takes="text")
