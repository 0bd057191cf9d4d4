"""Rename a word in the FILEs, whatever it stands for."""

import os
import re
from collections.abc import Iterable, Iterator

from neovain.edits.blocks.duplicates import namesake
from neovain.edits.blocks.locations import Location, listed, listed_under, total_in
from neovain.edits.blocks.targets import find_block, in_its_file, label
from neovain.edits.verb import VerbContext, VerbStep
from neovain.edits.verbs.rename.arguments import RenameArguments, check_names, not_a_name
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few, clip
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.owners import rows_of
from neovain.syntax.definitions import definitions
from neovain.syntax.document import Document
from neovain.syntax.identifiers import letters
from neovain.syntax.parts import parts_of

_Regions = dict[Document, set[int] | None]
"""None stands for all rows."""


def rename_word(context: VerbContext, step: VerbStep, arguments: RenameArguments) -> str:
    """Without `!`, it changes only keys in data, and only in files of one kind."""
    old, regions = _regions(context, arguments)
    new, wanted = arguments.new, ("name", "text") if step.bang else ("name",)
    renamed: dict[Document, list[Occurrence]] = {}
    left: list[Location] = []
    for document, rows in regions.items():
        if document.folds and rows is None:  # at once, and not one by one as they come up
            document.need_rows(document.rows_with(old, as_word=True))
        found: Iterable[Occurrence] = occurrences(document, old, rows)
        if parts_of(document) and not step.bang:
            from neovain.edits.verbs.rename.in_parts import occurrences_in

            found = occurrences_in(document, old, new, rows)
        for use in found:
            if use.role in wanted:
                renamed.setdefault(document, []).append(use)
            elif use.role == "text":
                left.append((document, use.row))
    if not renamed:
        raise _miss(context, old, regions, left)
    for language in dict.fromkeys(document.language for document in renamed):
        check_names(old, new, language)
    if not step.bang:
        _refuse_several_kinds([*renamed], old, new)

    first, count = next(iter(renamed)), sum(map(len, renamed.values()))
    report = [f"renamed {old} -> {new}: {total_in(context, count, 'use', renamed)}"]
    if taken := next(_in_use({each: regions[each] for each in renamed}, new), None):
        document, row = taken
        message = f"{new} was already in use, first on line {row + 1}: "
        context.warn("name_in_use", message + clip(document.lines[row].strip(), 100), *taken)
    for document, uses in renamed.items():
        document.change(use.replaced(new) for use in uses)
        if not step.bang and document.language and document.language.is_data:
            _refuse_taken_keys(document, uses, new)
    heading = f"left {len(left)} in comments and strings (:Rename! takes them too):"
    report += listed_under(context, heading, left)
    context.go(first, renamed[first][0].row)
    return "\n".join(report)


def _regions(context: VerbContext, arguments: RenameArguments) -> tuple[str, _Regions]:
    if arguments.within:
        block = find_block(context, arguments.within, with_body=True)
        return arguments.target.value, {block.document.whole: set(rows_of(block))}
    if context.scope:
        return arguments.target.value, {context.scope.document: set(context.scope.rows)}
    context, target = in_its_file(context, arguments.target)
    return target.value, dict.fromkeys(context.holding(target.value) or context.documents)


def _refuse_several_kinds(documents: list[Document], old: str, new: str) -> None:
    if len({each.language or os.path.splitext(each.name)[1] for each in documents}) > 1:
        files = a_few([each.name for each in documents])
        message = f"no code defines {old}, and it stands in files of several kinds: {files}"
        hint = f"name fewer FILEs, or use `:Rename! {old} {new}` for every such word"
        raise EditFailed("ambiguous", message, hint)


def _refuse_taken_keys(document: Document, renamed: list[Occurrence], new: str) -> None:
    rows = {use.row for use in renamed}
    for block in definitions(document, new):
        if block.start[0] in rows and block.path[-1] == new and (other := namesake(block, ())):
            message = f"{label(other)} is there already, on line {other.start[0] + 1}"
            raise EditFailed("exists", message, "delete it first, or pick another name")


def _in_use(regions: _Regions, name: str) -> Iterator[Location]:
    for document, rows in regions.items():
        uses = occurrences(document, name, rows)
        yield from ((document, use.row) for use in uses if use.role == "name")


def _miss(context: VerbContext, old: str, regions: _Regions, left: list[Location]) -> EditFailed:
    if left:
        message = f"{old} is only in comments and strings"
        return EditFailed(
            "no_match", message, *listed(context, left, 3), ":Rename! takes those too"
        )
    if not re.fullmatch(r"[\w$-]+[?!]?", old):
        return not_a_name(old)
    from difflib import get_close_matches

    words: set[str] = set()
    for document, rows in regions.items():
        text = "\n".join(document.lines if rows is None else map(document.lines.__getitem__, rows))
        words.update(re.findall(f"{letters(document.language)}+", text))
    near = get_close_matches(old, words - {old})
    hints = [f"nearest: {', '.join(near)}"] if near else []
    return EditFailed("no_match", f"no identifier is named {old}", *hints)
