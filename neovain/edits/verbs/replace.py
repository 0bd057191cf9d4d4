"""`:Replace`: exact text gives way to exact text."""

from functools import partial

from neovain.edits.blocks.locations import listed, total
from neovain.edits.exact import ExactMatch, find_exact
from neovain.edits.sought import SearchTerms, sought_texts
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import counted, line_range
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit


def replace(context: VerbContext, step: VerbStep) -> str:
    expected = _expected(step)
    old, new = _halves(step)
    matches = find_exact(
        context.documents, old, new, expected, partial(listed, context), ":Replace {}"
    )

    changes: dict[Document, list[TextEdit]] = {}
    for match in matches:
        changes.setdefault(match.document, []).append(_change(match, new))
    document, row = matches[0].location
    if len(matches) == 1:
        rows = line_range(range(row, row + len(old)))
        report = f"replaced {counted(len(old), 'line')}, {context.place(document, rows)}"
    else:
        report = f"replaced {total(len(matches), 'place', len(changes))}"
    if done := [match.location for match in matches if match.is_done]:
        note = f"{report}; {len(done)} already had the new text around the old:"
        report = "\n".join([note, *listed(context, done, 3)])
    for each, its_changes in changes.items():
        each.change(its_changes)
    context.go(document, row)
    return report


def _expected(step: VerbStep) -> int | None:
    if step.argument == "all":
        return None
    count = step.argument or "1"
    if not (count.isascii() and count.isdigit() and len(count) < 10 and int(count)):
        raise step.misuse("only a count or `all` may follow :Replace on its line")
    return int(count)


def _halves(step: VerbStep) -> tuple[list[str], list[str]]:
    text = step.text or []
    dividers = [row for row, line in enumerate(text) if line.rstrip() == ":With"]
    if len(dividers) != 1:
        raise step.misuse(f"needs one line holding only :With, found {len(dividers)}")
    old, new = text[: dividers[0]], text[dividers[0] + 1 :]
    if old in ([], [""]):
        raise step.misuse("the old text is empty")
    return old, new


def _change(match: ExactMatch, new: list[str]) -> TextEdit:
    lines, (row, column) = match.document.lines, match.end
    if not new and match.start[1] == 0 and row < len(lines) and column == len(lines[row]):
        return match.start, (row + 1, 0), ""
    return match.start, match.end, "\n".join(new)


def _sought(step: VerbStep, has_missed: bool) -> SearchTerms | None:
    old = "\n".join(step.text or []).partition("\n:With")[0]
    return sought_texts(old.split("\n")) if has_missed or step.argument == "all" else None


VERB = Verb(
    "[N|all], then the old text, a line :With, the new text",
    replace,
    takes="text",
    sought=_sought,
    needs_layout_check=True,
)
