"""`:DeleteFile`: remove files, by default the current one."""

from neovain.edits.blocks.destinations import is_header
from neovain.edits.blocks.targets import label
from neovain.edits.plan import Plan
from neovain.edits.steps.arguments import split_paths
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import a_few
from neovain.references.owners import is_code
from neovain.syntax.blocks import file_body
from neovain.syntax.document import Document
from neovain.syntax.languages import language_of


def delete_file(context: VerbContext, step: VerbStep) -> str:
    names = step.files or [context.current.name]
    # That reads the project, which costs little only once a refactoring has done so.
    if len(names) == 1 and context.files.has_refactored() and language_of(names[0], []):
        _note_mentions(context, context.files.resolve(names[0]))
    edited = context.files.remove(step.files)
    is_told = len(names) == len(edited) == 1 and is_code(edited[0])
    return f"deleted {a_few(names)}" + (f", {_what_was_left(edited[0])}" if is_told else "")


def _note_mentions(context: VerbContext, path: str) -> None:
    document = context.files.project_at(path).document(path)
    if document and context.has_resolver(document):
        context.resolver(document).before_delete_file(document)


def _what_was_left(document: Document) -> str:
    """So that a caller who has moved its blocks out knows whether that was all of them."""
    document.stop_folding()
    left = [label(block) for block in file_body(document).blocks() if not is_header(block)]
    return f"which still had {a_few(left)}" if left else "which had no code left"


def plan_paths(plan: Plan, step: VerbStep) -> list[str]:
    names = split_paths(step.argument)
    for name in names:
        plan.workspace.refuse_symlink(name)
    return names


VERB = Verb("[PATH...]", delete_file, takes="paths", plan=plan_paths)
