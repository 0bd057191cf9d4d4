"""`:Swap`: two blocks trade places."""

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.sections import relevelled
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.spacing import even_gap
from neovain.edits.blocks.targets import extent_of, find_block, holds, label
from neovain.edits.blocks.visibility import check_visibility, visibility_at
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed


def swap(context: VerbContext, step: VerbStep) -> str:
    targets = take_targets(step.argument)
    if len(targets) != 2:
        raise step.misuse()
    upper, lower = sorted(
        (find_block(context, target) for target in targets), key=lambda b: b.start
    )
    guards.check_whole_block(context, upper, lower)
    if holds(upper, lower):
        raise EditFailed("bad_target", f"{label(upper)} holds {label(lower)}, so they cannot swap")
    report = f"swapped {extent_of(context, upper)} and {extent_of(context, lower)}"
    for block, other in ((upper, lower), (lower, upper)):
        guards.refuse_kept_newlines(block)
        visibility = visibility_at(block.document, block.start[0])
        check_visibility(context, label(block), visibility, other.document, other.start[0])
    gap = even_gap(upper, lower)
    upper_text = relevelled(upper, Snippet.of(upper), lower)._replace(gap=gap)
    lower_text = relevelled(lower, Snippet.of(lower), upper)._replace(gap=gap)
    guards.check_table_order(lower_text, None, upper)  # they may be each other's neighbours
    # Both at once: in between, two neighbours could share a name and so become one block.
    first = insertion.replacement(upper, lower_text)
    second = insertion.replacement(lower, upper_text)
    if upper.document.whole is lower.document.whole:
        upper.document.change(
            insertion.without_overlap(first.changes[0], second.changes[0], upper.document.lines)
        )
    else:
        upper.document.change(first.changes)
        lower.document.change(second.changes)
    context.go(upper.document, first.first)
    return report


VERB = Verb("T T2", swap, is_foreseen=True)
