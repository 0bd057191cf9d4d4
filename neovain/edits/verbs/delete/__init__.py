"""`:Delete`: take blocks or parameters out, and the imports that only they used.

`!` leaves those imports, and the calls that cannot be made to fit.
"""

import re

from neovain.edits.blocks import guards
from neovain.edits.blocks.removal import described, remove, stranded_comments, with_emptied_groups
from neovain.edits.blocks.targets import by_document, find_blocks
from neovain.edits.blocks.variables import by_itself
from neovain.edits.steps.arguments import take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.occurrences import occurrences
from neovain.syntax.blocks import Block, file_body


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
    notes = stranded_comments(context, blocks)
    if not step.bang:
        context.refactored.deleted.update(block.path[-1] for block in blocks if block.name)
    for document, own in reversed(by_document(blocks).items()):
        if not step.bang and context.has_resolver(document):
            context.resolver(document).before_delete(own)
            context.release_imports(own)
            notes += _helpers_left_unused(context, own)
        context.go(document, remove(with_emptied_groups(own)))
        if not step.every:
            document.foresee()
    for block in [] if step.bang else blocks:
        _warn_if_still_used(context, block)
    return "\n".join([report, *notes])


def _helpers_left_unused(context: VerbContext, blocks: list[Block]) -> list[str]:
    """For the report: what their file defines at its top, and nothing else in the project names."""
    document = blocks[0].document
    if document.folds:  # it is too large to look through
        return []
    going = {row for block in blocks for row in range(block.first, block.last + 1)}
    words = {word for row in going for word in re.findall(r"[\w$]+", document.lines[row])}
    unused = [
        name
        for block in file_body(document).blocks()
        if (name := block.name) and name in words and block.first not in going
        if all(
            row in going or block.first <= row <= block.last
            for row in document.rows_with(name, as_word=True)
        )
        and any(each.role == "name" for each in occurrences(document, name, going))
        and context.resolver(document).spelling(name) in ([], [document])
    ]
    return [f"nothing else uses {a_few(unused)}"] if unused else []


def _warn_if_still_used(context: VerbContext, block: Block) -> None:
    """The check for dangling names does not read components and notebooks."""
    whole = block.document.whole
    if whole is not block.document and block.name and not block.language.is_data:
        for row in whole.rows_with(block.path[-1], as_word=True)[:1]:
            context.warn("still_used", f"{block.path[-1]} is still on line {row + 1}", whole, row)


VERB = Verb("[T...]", delete, may_ask_server=True, reflows=True)
