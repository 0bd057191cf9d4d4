"""`:DeleteFile`: remove files, by default the current one."""

from neovain.edits.plan import Plan
from neovain.edits.steps.arguments import split_paths
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import a_few


def delete_file(context: VerbContext, step: VerbStep) -> str:
    names = step.files or [context.current.name]
    context.files.remove(step.files)
    return f"deleted {a_few(names)}"


def plan_paths(plan: Plan, step: VerbStep) -> list[str]:
    names = split_paths(step.argument)
    for name in names:
        plan.workspace.refuse_symlink(name)
    return names


VERB = Verb("[PATH...]", delete_file, takes="paths", plan=plan_paths)
