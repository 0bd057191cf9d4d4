"""`:ReplaceBlock`: a block gives way to text."""

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.targets import find_block, label, span
from neovain.edits.blocks.typed import only_target, put, sibling_text
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import clip


def replace_block(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, only_target(step))
    snippet, parts = sibling_text(step, block), block.stop - block.index
    guards.check_whole_block(context, block)
    extent = span(block.first, block.last) + (f", {parts} parts" if parts > 1 else "")
    what = f"replaced {label(block)} ({extent})"
    # Easily forgotten, and a summary would not show it.
    above = [
        line.strip() for line in block.document.lines[block.first : block.definition.start_point[0]]
    ]
    dropped = [line for line in above if line not in map(str.strip, snippet.lines)]
    if block.node.type in block.language.exports and "export" not in "".join(snippet.lines):
        message = f"{label(block)} was exported, and its replacement is not"
        context.warn("export", message, block.document, block.start[0])
    report = put(context, block.document, insertion.replacement(block, snippet), what)
    return report + (f"; dropped from above it: {clip(' '.join(dropped), 60)}" if dropped else "")


VERB = Verb("T, then text", replace_block, takes="text")
