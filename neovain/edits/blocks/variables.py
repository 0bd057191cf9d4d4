"""Names that share their statement, as in `const a = 1, b = 2`."""

import re

from neovain.edits.blocks.targets import blocks_named, in_its_file
from neovain.edits.steps.arguments import Target
from neovain.edits.verb import VerbContext
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document


def by_itself(context: VerbContext, target: Target) -> Target:
    """Give such a name a statement of its own, which makes it a block."""
    narrowed, own = in_its_file(context, target)
    if own.form != "name" or not own.value.isidentifier():
        return target
    documents = [each for each in narrowed.holding(own.value) if _may_share(each, own.value)]
    if documents and not any(map(is_at_top, blocks_named(narrowed, own.value))):
        context.unfold()
        for document in filter(context.has_resolver, documents):
            context.resolver(document).separate(document, own.value)
    return target


def is_at_top(block: Block) -> bool:
    is_in_file_scope = len(block.path) == 1 and not block.language.has_block_scopes
    return is_in_file_scope or not block.body.owner


def _may_share(document: Document, name: str) -> bool:
    lines = (document.lines[row] for row in document.rows_with(name, as_word=True))
    return any(re.search(rf"(?<![\w.]){name}\b(?!\s*\()", line) for line in lines)
