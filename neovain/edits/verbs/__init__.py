"""Verbs: edits by name, made in Python as edits of lines."""

from importlib import import_module

from neovain.edits.steps.step import VerbStep
from neovain.edits.verb import VerbContext
from neovain.errors import EditFailed
from neovain.syntax.document import Hidden

# Module and function, imported on demand.
_VERBS = {
    "Delete": "arrange.delete",
    "Move": "arrange.move",
    "Copy": "arrange.move",
    "Swap": "arrange.swap",
    "In": "arrange.ranged",
    "Show": "arrange.show",
    "Before": "write.beside",
    "After": "write.beside",
    "Append": "write.append",
    "ReplaceBlock": "write.replace_block",
    "ReplaceBody": "write.replace_body",
    "Wrap": "write.wrap",
    "Replace": "replace.replace",
    "Rename": "rename.rename",
    "Rewrite": "rewrite.rewrite",
}
_MUST_PARSE = ("Delete", "Move", "Copy", "Swap")
_MOST_ATTEMPTS = 40


def run_verb(context: VerbContext, step: VerbStep, steps_left: int = 0) -> str:
    """Edit the scope's documents, and say what was done. `:In` gives its ex command instead."""
    report = _run_unfolding(context, step)
    for document in [each for each in context.documents if each.is_read]:
        if steps_left > 1:
            from neovain.syntax.folding import refold

            refold(document, steps_left)
        document.is_read = False
    return report


def _run_unfolding(context: VerbContext, step: VerbStep) -> str:
    """Run it again for as long as it needs rows that are folded."""
    attempts = 0
    while True:
        attempts += 1
        try:
            return _run(context, step)
        except Hidden as hidden:
            hidden.document.take_back(hidden.spans)
            unfolds = attempts > _MOST_ATTEMPTS
        except EditFailed:
            # It may be down to the folds, and its line numbers may leave them out.
            if not any(document.folds for document in context.documents):
                raise
            unfolds = True
        context.take_back()
        for document in context.documents:
            if unfolds and document.folds:
                document.set_folds(None)


def _run(context: VerbContext, step: VerbStep) -> str:
    module, _, function = _VERBS[step.verb].partition(".")
    report: str = getattr(import_module(f"{__name__}.{module}"), function)(context, step)
    if step.verb in _MUST_PARSE:
        from neovain.edits.blocks.guards import rearranged

        for document in [each for each in context.documents if each.edits and each.language]:
            rearranged(document)
    return report
