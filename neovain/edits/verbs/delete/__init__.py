"""`:Delete`: take blocks or parameters out, and the imports that only they used.

`!` leaves those imports, and the calls that cannot be made to fit.
"""

from neovain.edits.blocks import guards
from neovain.edits.blocks.removal import described, remove, with_emptied_groups
from neovain.edits.blocks.targets import by_document, find_blocks
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed


def delete(context: VerbContext, step: VerbStep) -> str:
    targets = take_targets(step.argument) or ([step.every] if step.every else [])
    try:
        blocks = find_blocks(context, targets)
    except EditFailed:
        if not any(each.form == "name" and "." in each.value for each in targets):
            raise
        from neovain.edits.verbs.delete.variables import declaring_statement, delete_parameters

        if report := delete_parameters(context, step):
            return report
        if not (statement := declaring_statement(context, targets)):
            raise
        blocks = [statement]
    guards.check_whole_block(context, *blocks, by_global=bool(step.every))
    report = f"deleted {described(context, blocks, by_global=bool(step.every))}"
    if not step.bang:
        context.refactored.deleted.update(block.path[-1] for block in blocks if block.name)
    for document, own in reversed(by_document(blocks).items()):
        if not step.bang and context.has_resolver(document):
            context.resolver(document).before_delete(own)
            context.release_imports(own)
        context.go(document, remove(with_emptied_groups(own)))
    return report


VERB = Verb("[T...]", delete, may_ask_server=True)
