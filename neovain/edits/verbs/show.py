"""`:Show`: print blocks, each under its line numbers."""

from neovain.edits.blocks.targets import find_blocks, label, lines_of
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import a_few
from neovain.syntax.blocks import Block

_MOST_LINES = 250


def show(context: VerbContext, step: VerbStep) -> str:
    rows, unshown = list[str](), list[Block]()
    for block in find_blocks(context, take_targets(step.argument)):
        lines = block.document.lines[block.first : block.last + 1]
        room = _MOST_LINES - len(rows)
        if room <= 0:
            unshown.append(block)
            continue
        rows += [f"{lines_of(context, block)}:", *lines[:room]]
        if len(lines) > room:
            rest = f"{block.first + room + 1},{block.last + 1}"
            rows.append(f"... `neovain {block.document.name} :{rest}p` prints the rest")
    if unshown:
        rows.append(f"... not shown, for a step of their own: {a_few([*map(label, unshown)])}")
    return "\n".join(rows)


VERB = Verb("T...", show, only_reads=True)
