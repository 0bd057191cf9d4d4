"""`:RenameFile`: give a file or a folder another path, and repair the imports. `!` leaves those."""

import os

from neovain.edits.plan import Plan
from neovain.edits.steps.arguments import spelled_path, split_paths
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.edits.verbs.delete_file import plan_paths
from neovain.messages.diagnostics import by_file
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few, counted
from neovain.references.languages import resolver_types
from neovain.references.owners import is_code
from neovain.references.project import Project
from neovain.references.resolver import Resolver
from neovain.store.paths import is_under
from neovain.store.projects import folders_up_to_checkout
from neovain.syntax.document import Document
from neovain.syntax.languages import language_named

_MOST_PLACES = 8


def rename_file(context: VerbContext, step: VerbStep) -> str:
    names, is_only = _arguments(step)
    if len(names) not in (1, 2):
        raise step.misuse()
    context.unfold()
    new = context.files.resolve(names[-1])
    old = context.files.resolve(names[0]) if len(names) == 2 else context.current.path
    project = context.files.project_at(old)
    if document := project.document(old):
        paths, report = {document: new}, f"renamed {document.name} -> {names[-1]}"
    else:
        paths = _in_folder(project, old, new)
        report = f"renamed {names[0]} -> {names[1]}: {counted(len(paths), 'file')}"
    for document, path in paths.items():
        if path != document.path and project.files.document_at(path):
            raise _taken(project, document, path)

    resolvers = [] if step.bang else _resolvers(context, paths)
    moves = {document.path: path for document, path in paths.items()}
    repairs = [resolver.rename_files(moves) for resolver in resolvers]
    old_name = project.name_of(old)
    for document, path in paths.items():
        project.files.rename_path(document.path, path)
    for repair in repairs:
        repair()
    broken = [each for resolver in resolvers for each in resolver.broken_paths]
    if broken and not is_only:
        both = step.argument if len(names) == 2 else f"{spelled_path(old_name)} {step.argument}"
        raise EditFailed(
            "unsure",
            f"cannot repair every path that depends on where {old_name} is",
            *(f"  {place}" for place in by_file(broken, _MOST_PLACES, "places")),
            f"`:RenameFile {both} only` goes ahead; change those paths in the same call",
        )
    context.diagnostics += broken
    return report


def _arguments(step: VerbStep) -> tuple[list[str], bool]:
    """The paths, and whether `only` follows them."""
    words = split_paths(step.argument)
    is_only = words[2:] == ["only"]
    return words[:2] if is_only else words, is_only


def _taken(project: Project, document: Document, path: str) -> EditFailed:
    """On a disk that ignores case, to remove the other file would be to remove the only one."""
    are_on_disk = os.path.exists(path) and os.path.exists(document.path)
    if are_on_disk and os.path.samefile(path, document.path):
        return EditFailed("exists", f"both names lead to {document.name}", "rename it with mv")
    return EditFailed("exists", f"{project.name_of(path)} exists already", "remove it first")


def _in_folder(project: Project, old: str, new: str) -> dict[Document, str]:
    """Every file that git lists, of whatever kind."""
    name, paths = project.name_of(old), [p for p in project.paths() if is_under(p, old)]
    if not paths:
        raise EditFailed("no_such_file", f"no such file: {name}")
    if is_under(new, old):
        raise EditFailed("bad_target", f"cannot move {name} into itself")
    if odd := [project.name_of(p) for p in paths if os.path.islink(p) or os.path.isdir(p)]:
        message = f"{name} holds symlinks or repositories: {a_few(odd)}"
        raise EditFailed("not_a_file", message, "move those with mv first")
    for folder in set(map(os.path.dirname, paths)):
        project.files.drafts.emptied.update(
            f for f in folders_up_to_checkout(folder) if is_under(f, old)
        )
    documents = filter(None, map(project.document, paths))
    return {document: new + document.path[len(old) :] for document in documents}


def _resolvers(context: VerbContext, paths: dict[Document, str]) -> list[Resolver]:
    """Each family of languages hears of all the files, as code also imports data."""
    context.refactored.has_renamed_files = context.refactored.spans_files = True
    documents = [*filter(is_code, paths)]
    if not all(map(context.has_resolver, paths)):
        documents += _asset_importers(context.files.project_at(next(iter(paths)).path))
    return [*dict.fromkeys(map(context.resolver, documents))]


def _asset_importers(project: Project) -> list[Document]:
    """A file of each family whose code may import a file of any kind."""
    families = [name for name, each in resolver_types().items() if each.imports_any_file]
    firsts = [path for name in families for path in project.sources(language_named(name))[:1]]
    return [*filter(None, map(project.document, firsts))]


def _plan(plan: Plan, step: VerbStep) -> list[str]:
    """The files of a folder are found when the step runs."""
    names = plan_paths(plan, step)[:2]
    is_folder = len(names) == 2 and os.path.isdir(plan.workspace.resolve(names[0]))
    return [] if is_folder else names


VERB = Verb(
    "[OLD] NEW; or OLD NEW only",
    rename_file,
    takes="paths",
    plan=_plan,
    may_ask_server=True,
    reflows=True,
)
