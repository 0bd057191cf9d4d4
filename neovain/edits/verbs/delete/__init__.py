"""`:Delete`: take blocks or parameters out, and the imports that only they used.

`!` leaves those imports, and the calls that cannot be made to fit.
"""

from neovain.edits.blocks import guards
from neovain.edits.blocks.removal import described, remove, with_emptied_groups
from neovain.edits.blocks.targets import by_document, find_blocks
from neovain.edits.blocks.variables import by_itself
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block


def delete(context: VerbContext, step: VerbStep) -> str:
    targets = take_targets(step.argument) or ([step.every] if step.every else [])
    try:
        blocks = find_blocks(context, [by_itself(context, each) for each in targets])
    except EditFailed:
        if not any(each.form == "name" and "." in each.value for each in targets):
            raise
        from neovain.edits.verbs.delete.variables import declaring_statement, delete_parameters

        if report := delete_parameters(context, step):
            return report
        if not (statement := declaring_statement(context, targets)):
            raise
        blocks = [statement]
    if any(block.is_by_line for block in blocks):
        from neovain.edits.verbs.delete.imported import delete_imported

        if report := delete_imported(context, blocks, targets):
            return report
    guards.check_whole_block(context, *blocks, by_global=bool(step.every))
    report = f"deleted {described(context, blocks, by_global=bool(step.every))}"
    if not step.bang:
        context.refactored.deleted.update(block.path[-1] for block in blocks if block.name)
    for document, own in reversed(by_document(blocks).items()):
        if not step.bang and context.has_resolver(document):
            context.resolver(document).before_delete(own)
            context.release_imports(own)
        context.go(document, remove(with_emptied_groups(own)))
        if not step.every:
            document.foresee()
    for block in [] if step.bang else blocks:
        _warn_if_still_used(context, block)
    return report


def _warn_if_still_used(context: VerbContext, block: Block) -> None:
    """The check for dangling names does not read components and notebooks."""
    whole = block.document.whole
    if whole is not block.document and block.name and not block.language.is_data:
        for row in whole.rows_with(block.path[-1], as_word=True)[:1]:
            context.warn("still_used", f"{block.path[-1]} is still on line {row + 1}", whole, row)


VERB = Verb("[T...]", delete, may_ask_server=True, reflows=True)
