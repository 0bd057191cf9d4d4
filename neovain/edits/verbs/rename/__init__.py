"""`:Rename`: one thing gets a new name throughout its project. With `!`, a word does."""

from neovain.edits.blocks.targets import in_its_file
from neovain.edits.sought import SearchTerms, sought_target, sought_words
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.edits.verbs.rename.arguments import RenameArguments, parse_arguments
from neovain.references.occurrences import names
from neovain.references.owners import is_code


def rename(context: VerbContext, step: VerbStep) -> str:
    arguments = parse_arguments(step)
    if step.bang or not _is_in_code(context, arguments):
        from neovain.edits.verbs.rename.by_spelling import rename_word

        return rename_word(context, step, arguments)
    from neovain.edits.verbs.rename.by_reference import rename_symbol

    return rename_symbol(context, arguments)


def _is_in_code(context: VerbContext, arguments: RenameArguments) -> bool:
    """A key in data, or a word in prose, has no references to follow. Code goes before those."""
    context, target = in_its_file(context, arguments.within or arguments.target)
    code = [*filter(is_code, context.in_scope())]
    if len(code) in (0, len(context.in_scope())) or target.form != "name":
        return bool(code)
    context.unfold()
    word = target.value.partition("#")[0].rpartition(".")[2].rpartition(":")[2]
    return any(names([each], word) for each in code if each.holds(word))


def _sought(step: VerbStep, has_missed: bool) -> SearchTerms | None:
    arguments = parse_arguments(step)
    if step.bang and not arguments.within:
        return sought_words(arguments.target.value)
    return sought_target(arguments.within or arguments.target, has_missed)


VERB = Verb(
    "T NEW [in T2] [+docs] [also R,... | only]",
    rename,
    sought=_sought,
    is_foreseen=True,
    edits_words=True,
    may_ask_server=True,
    reflows=True,
)
