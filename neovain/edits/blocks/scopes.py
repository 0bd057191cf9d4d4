"""From the target of `:In T` or `in T` to the rows that a step is confined to."""

from neovain.edits.blocks.targets import documents_named, extent_of, find_block
from neovain.edits.steps.arguments import Target
from neovain.edits.verb import Scope, VerbContext
from neovain.references.owners import rows_of


def narrow(context: VerbContext, target: Target) -> Scope:
    """Confine the rest of a step to a block, or to one of the FILEs."""
    if target.form == "name" and (files := documents_named(context, target.value)):
        document = files[0]
        scope = Scope(document, range(len(document.lines)), None, document.name)
    else:
        block = find_block(context, target, with_body=True)
        is_one_line = block.start[0] == block.code_end[0] and not block.bodies
        if block.is_by_line and is_one_line and block.body.owner:
            block = block.body.owner
        scope = Scope(block.document.whole, set(rows_of(block)), block, extent_of(context, block))
        context.go(block.document, block.start[0])
    context.scope, context.current = scope, scope.document
    return scope
