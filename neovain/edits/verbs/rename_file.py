"""`:RenameFile`: give a file another path, by default the current one."""

from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.edits.verbs.delete_file import plan_paths


def rename_file(context: VerbContext, step: VerbStep) -> str:
    paths = step.files
    if len(paths) not in (1, 2):
        raise step.misuse()
    context.files.rename(paths[0] if len(paths) == 2 else None, paths[-1])
    return ""


VERB = Verb("[OLD] NEW", rename_file, takes="paths", plan=plan_paths)
