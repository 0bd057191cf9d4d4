"""`:In`: run an ex command with a block's lines as its range. Before a verb, it is no step."""

from neovain.edits.blocks.scopes import narrow
from neovain.edits.steps.arguments import take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep


def run_in(context: VerbContext, step: VerbStep) -> str:
    assert step.inner
    source, (first, *others) = step.inner.source, step.inner.commands  # an empty one is refused
    if first.range or any(not other.in_global for other in others):
        raise step.misuse(":In takes one command, without a range")
    scope, at = narrow(context, take_target(step.argument)[0]), first.start + len(first.modifiers)
    rows = f"{scope.block.first + 1},{scope.block.last + 1}" if scope.block else "1,$"
    context.command = f"{source[:at]}{rows}{source[at:]}"
    return ""


VERB = Verb("T COMMAND", run_in, takes="command", needs_layout_check=True)
