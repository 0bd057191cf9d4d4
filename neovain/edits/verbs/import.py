"""`:Import`: add an import to the current file, unless it is there."""

from neovain.edits.verb import Verb, VerbContext, VerbStep


def add_import(context: VerbContext, step: VerbStep) -> str:
    if not step.argument:
        raise step.misuse()
    context.unfold()
    document = context.current
    if context.resolver(document).add_import(document, step.argument):
        return f"added the import to {document.name}"
    return f"{document.name} has that import already"


VERB = Verb("STATEMENT", add_import, sought=lambda step, has_missed: None)
