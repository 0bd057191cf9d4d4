"""`:In`: run an ex command with a block's lines as its range."""

from neovain.edits.blocks.targets import find_block
from neovain.edits.steps.arguments import take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep


def run_in(context: VerbContext, step: VerbStep) -> str:
    assert step.inner
    source, (first, *others) = step.inner.source, step.inner.commands  # an empty one is refused
    if first.range or any(not other.in_global for other in others):
        raise step.misuse(":In takes one command, without a range")
    block = find_block(context, take_target(step.argument)[0], with_body=True)
    context.current, at = block.document, first.start + len(first.modifiers)
    context.command = f"{source[:at]}{block.first + 1},{block.last + 1}{source[at:]}"
    return ""


VERB = Verb("T COMMAND", run_in, takes="command", needs_layout_check=True)
