"""Rename one thing, and leave its namesakes."""

from neovain.edits.blocks.choices import settled
from neovain.edits.blocks.locations import total_in
from neovain.edits.blocks.symbols import Symbol, find_symbol
from neovain.edits.verb import VerbContext
from neovain.edits.verbs.rename.arguments import RenameArguments, check_names
from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip, counted
from neovain.references.mentions import may_look_up, mentions
from neovain.references.occurrences import Occurrence, replacing
from neovain.references.owners import block_around, is_name_of
from neovain.references.uses import listed

_MOST_MENTIONS = 3


def rename_symbol(context: VerbContext, arguments: RenameArguments) -> str:
    resolver, uses = _symbol(context, arguments)
    old, new, project = uses.name, arguments.new, resolver.project
    check_names(old, new, uses.start.document.language)
    if not uses.definitions:
        hint = f"`:Rename! {old} {new}` changes the word in the FILEs all the same"
        raise EditFailed("foreign", f"the project does not define this {old}", hint)
    taken = settled(uses, arguments.choice, arguments.step, project.files.workspace)
    changes = resolver.rename(uses, taken, new)

    report = [f"renamed {old} -> {new}: {total_in(context, len(taken), 'use', changes)}"]
    if arguments.choice is None:
        report += uses.notes
    meant, left, plain = mentions(resolver, uses, taken)
    if _is_function_or_type(uses.start):
        strings = [*filter(may_look_up, left)]
        left = [each for each in left if each not in strings]
        for each in strings:
            message = f"line {each.row + 1}: this string may name it: {_line(each)}"
            context.warn("still_used", message, each.document, each.row)
    if not arguments.takes_docs:
        left = meant + left + (plain if len(plain) <= _MOST_MENTIONS else [])
    elif meant:
        in_docs = replacing(meant, new)
        report[0] += f", and {total_in(context, len(meant), 'mention', in_docs)}"
        changes = {d: [*changes.get(d, []), *in_docs.get(d, [])] for d in changes | in_docs}
    if left:
        report.append(f"left {counted(len(left), 'mention')} in comments, strings and docs:")
        report += listed(left, _MOST_MENTIONS)
    if len(plain) > _MOST_MENTIONS and not arguments.takes_docs:
        report.append(f"left {old} where it is a plain word in comments and docs")
    for document, edits in changes.items():
        document.change(edits)
    resolver.check_renamed(uses, changes, new)
    context.refactored.names.update([old, new])
    context.refactored.spans_files = True
    context.go(uses.start.document, uses.start.row)
    return "\n".join(report)


def _is_function_or_type(name: Occurrence) -> bool:
    """A string that is spelled like a variable or a field is more often a key."""
    block = block_around(name)
    return bool(block and is_name_of(name, block) and (block.is_function or block.role == "type"))


def _line(each: Occurrence) -> str:
    return clip(each.document.lines[each.row].strip(), 100)


def _symbol(context: VerbContext, arguments: RenameArguments) -> Symbol:
    def step_for(target: str) -> str:
        return f":Rename {target} {arguments.new}"

    if arguments.within:
        return find_symbol(context, arguments.within, step_for, inside=arguments.target.value)
    return find_symbol(context, arguments.target, step_for)
