"""`:Show`: print blocks with their line numbers."""

from neovain.edits.blocks.targets import find_blocks
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep


def show(context: VerbContext, step: VerbStep) -> str:
    rows = []
    for block in find_blocks(context, take_targets(step.argument)):
        lines = block.document.lines[block.first : block.last + 1]
        if len(context.documents) > 1:
            rows.append(f"{block.document.name}:")
        rows += [f"{number}:{line}" for number, line in enumerate(lines, block.first + 1)]
    return "\n".join(rows)


VERB = Verb("T...", show, only_reads=True)
