"""`:Rename`: a name changes wherever it is an identifier. Scopes and types play no part."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from neovain.edits.blocks.locations import Location, listed, listed_under, total
from neovain.edits.sought import SearchTerms, sought_words
from neovain.edits.steps.arguments import take_target, take_targets
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip
from neovain.references.occurrences import Occurrence, occurrences
from neovain.syntax.document import Document
from neovain.syntax.identifiers import is_name, letters
from neovain.syntax.language import Language
from neovain.syntax.points import TextEdit

if TYPE_CHECKING:
    from neovain.edits.verbs.rename.in_block import BlockRename

_Regions = dict[Document, set[int] | None]
"""None stands for all rows."""


def rename(context: VerbContext, step: VerbStep) -> str:
    old, new, regions, in_block = _arguments(context, step)
    wanted = ("name", "text") if step.bang else ("name",)
    renamed: dict[Document, list[Occurrence]] = {}
    left: list[Location] = []
    for document, rows in regions.items():
        if document.folds and rows is None:  # at once, and not one by one as they come up
            document.need_rows(document.rows_with(old, as_word=True))
        for use in occurrences(document, old, rows):
            if use.role in wanted:
                renamed.setdefault(document, []).append(use)
            elif use.role == "text":
                left.append((document, use.row))
    if not renamed:
        raise _miss(context, old, regions, left)
    for language in dict.fromkeys(document.language for document in renamed):
        _check_names(old, new, language)

    first = next(iter(renamed))
    changes: dict[Document, list[TextEdit]] = {}
    notes: list[str] = []
    if in_block and not step.bang:
        renamed[first], changes[first] = in_block.changes(renamed[first])
        notes = in_block.notes
        if not renamed[first]:
            raise EditFailed("no_match", f"no variable there is named {old}", *notes)
    count = sum(map(len, renamed.values()))
    report = [f"renamed {old} -> {new}: {total(count, 'use', len(renamed))}", *notes]
    if taken := next(_in_use({each: regions[each] for each in renamed}, new), None):
        document, row = taken
        message = f"{new} was already in use, first on line {row + 1}: "
        context.warn("name_in_use", message + clip(document.lines[row].strip(), 100), *taken)
    for document, uses in renamed.items():
        plain = (use.replaced(new) for use in uses)
        document.change(changes.get(document) or plain)
    heading = f"left {len(left)} in comments and strings (:Rename! takes them too):"
    report += listed_under(context, heading, left)
    context.go(first, renamed[first][0].row)
    return "\n".join(report)


def _arguments(
    context: VerbContext, step: VerbStep
) -> tuple[str, str, _Regions, "BlockRename | None"]:
    parts = re.fullmatch(r"(\S+)\s+(\S+)(?:\s+in\s+(.+))?", step.argument)
    targets = take_targets(parts[3] or "") if parts else []
    if not parts or len(targets) > 1:
        raise step.misuse()
    old, new = parts[1], parts[2]
    if old == new:
        raise EditFailed("bad_step", "the old and the new name are the same")
    if not targets:
        return old, new, dict.fromkeys(context.holding(old) or context.documents), None
    from neovain.edits.blocks.targets import find_block
    from neovain.edits.verbs.rename.in_block import BlockRename, rows_of

    block = find_block(context, targets[0], with_body=True)
    rows = rows_of(block)
    return old, new, {block.document: set(rows)}, BlockRename(context, block, rows, old, new)


def _check_names(old: str, new: str, language: Language | None) -> None:
    where = f" in {language.name}" if language else ""
    for word in (old, new):
        if not is_name(word, language):
            raise _not_a_name(word, where)
    if language and new in language.keywords:
        raise EditFailed("bad_step", f"{new} is a keyword{where}")


def _not_a_name(word: str, where: str = "") -> EditFailed:
    hint = "give one bare name; `in T` narrows to a block, and :Replace takes any text"
    return EditFailed("bad_step", f"{word} is not a name{where}", hint)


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
        return _not_a_name(old)
    from difflib import get_close_matches

    words: set[str] = set()
    for document, rows in regions.items():
        text = "\n".join(document.lines if rows is None else map(document.lines.__getitem__, rows))
        words.update(re.findall(f"{letters(document.language)}+", text))
    near = get_close_matches(old, words - {old})
    hints = [f"nearest: {', '.join(near)}"] if near else []
    return EditFailed("no_match", f"no identifier is named {old}", *hints)


def _sought(step: VerbStep, has_missed: bool) -> SearchTerms | None:
    old, rest = take_target(step.argument)
    return None if " in " in rest else sought_words(old.value)


VERB = Verb("OLD NEW [in T]", rename, sought=_sought)
