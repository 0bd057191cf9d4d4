"""`:Import`: add an import to the current file, unless it is there."""

import re

from neovain.edits.blocks.destinations import at_top
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.typed import home_of
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import top_level
from neovain.syntax.document import Document


def add_import(context: VerbContext, step: VerbStep) -> str:
    if not step.argument:
        raise step.misuse()
    context.unfold()
    document = context.current
    if _add(context, document, step.argument):
        return f"added the import to {document.name}"
    return f"{document.name} has that import already"


def _add(context: VerbContext, document: Document, statement: str) -> bool:
    """Without a resolver, it goes below the other imports."""
    resolver = context.resolver(document) if context.has_resolver(document) else None
    if resolver and resolver.adds_imports:
        return resolver.add_import(document, statement)
    document = home_of(document, [statement])
    if not (document.language and re.match(document.language.header or "(?!)", statement)):
        message = f"cannot place that as an import in {document.name}"
        raise EditFailed("bad_step", message, "add it with :Prepend or :After")
    if any(document.lines[row].strip() == statement for row in document.rows):
        return False
    document.change(at_top(top_level(document), Snippet.typed([statement], document)).changes)
    return True


VERB = Verb(
    "STATEMENT", add_import, sought=lambda step, has_missed: None, is_foreseen=True, reflows=True
)
