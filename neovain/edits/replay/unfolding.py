"""Run a verb on documents whose rows may be folded; see syntax/folds.py."""

from neovain.edits.verb import VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.document import RowsFolded

_MOST_ATTEMPTS = 40


def run_verb(context: VerbContext, step: VerbStep, steps_left: int = 0) -> str:
    """Give the verb's summary, and fold again for the steps that are left."""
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
            return _run_in_scope(context, step)
        except RowsFolded as hidden:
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


def _run_in_scope(context: VerbContext, step: VerbStep) -> str:
    for target in step.scopes:
        from neovain.edits.blocks.scopes import narrow

        narrow(context, target)
    return step.verb.run(context, step)
