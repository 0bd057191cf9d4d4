"""`:Uses`: print a thing's signature, and each use of it in the project."""

from itertools import groupby

from neovain.edits.blocks.locations import total
from neovain.edits.blocks.symbols import find_symbol
from neovain.edits.steps.arguments import take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import clip, counted
from neovain.references.occurrences import Occurrence
from neovain.references.owners import block_around, is_code, is_name_of, owner_of
from neovain.references.uses import Uses, place
from neovain.store.paths import Workspace
from neovain.syntax.definitions import signature_of

_MOST_LINES = 70
_MOST_FILES = 20


def print_uses(context: VerbContext, step: VerbStep) -> str:
    target, rest = take_target(step.argument)
    if rest or not target.typed:
        raise step.misuse()
    resolver, uses = find_symbol(context, target, ":Uses {}".format)
    workspace = resolver.project.files.workspace
    defining = [each for each in uses.definitions if workspace.holds(each.document.path)]
    first = uses.start if uses.start in defining else next(iter(defining), None)
    found = [each for each in uses.taking(uses.unsure) if each != first]
    unsure = set(found) - set(uses.sure)
    counts = total(len(found), "use", len({each.document for each in found}))
    counts += f"; {len(unsure)} unsure, marked ?" if unsure else ""
    return "\n".join([_heading(uses, first), counts, *_rows(found, unsure, workspace)])


def _heading(uses: Uses, definition: Occurrence | None) -> str:
    if not definition:
        return f"{uses.name} is not defined in the project"
    block = block_around(definition)
    if block and is_name_of(definition, block):
        return f"{place(definition)}: {signature_of(block)}"
    return f"{place(definition)}: {_line(definition)}"


def _rows(found: list[Occurrence], unsure: set[Occurrence], workspace: Workspace) -> list[str]:
    rows, unlisted = list[str](), []
    for document, its_uses in groupby(found, lambda each: each.document):
        lines = [[*line] for _, line in groupby(its_uses, lambda each: each.row)]
        room = _MOST_LINES - len(rows) - 1 if workspace.holds(document.path) else 0
        shown = lines[: max(room, 0)]
        if shown:
            rows.append(document.name)
            rows += [_row(line[0], not unsure.isdisjoint(line)) for line in shown]
        if rest := len(lines) - len(shown):
            unlisted.append(f"{document.name} {rest}")
    if len(unlisted) > _MOST_FILES:
        unlisted[_MOST_FILES:] = [counted(len(unlisted) - _MOST_FILES, "more file")]
    return [*rows, f"lines not shown: {', '.join(unlisted)}"] if unlisted else rows


def _row(use: Occurrence, is_unsure: bool) -> str:
    owner = owner_of(use) if is_code(use.document) else None
    inside = f" {'.'.join(owner.path)}" if owner else ""
    return f"{'?' if is_unsure else ' '} {use.row + 1}{inside}: {_line(use)}"


def _line(use: Occurrence) -> str:
    """A long line is cut so that the use stays in sight."""
    before = use.before.lstrip()
    head = before if len(before) < 60 else "..." + before[-40:]
    return clip(head + use.word + use.after.rstrip(), 100)


VERB = Verb("T", print_uses, only_reads=True, may_ask_server=True)
