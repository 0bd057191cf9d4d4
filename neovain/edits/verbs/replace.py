"""`:Replace`: exact text gives way to exact text."""

from functools import partial

from neovain.edits.blocks.locations import listed, total
from neovain.edits.exact import ExactMatch, find_exact
from neovain.edits.sought import SearchTerms, sought_texts
from neovain.edits.steps.arguments import take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import counted, line_range
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit


def replace(context: VerbContext, step: VerbStep) -> str:
    count, _, within = f" {step.argument}".partition(" in ")
    expected = _expected(step, count.strip())
    if within:
        from neovain.edits.blocks.scopes import narrow

        target, extra = take_target(within)
        if extra:
            raise step.misuse()
        narrow(context, target)
    old, new = step.halves()
    matches = find_exact(
        context.in_scope(),
        old,
        new,
        expected,
        partial(listed, context),
        ":Replace {}",
        is_wanted=context.is_in_scope,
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
        if expected or len(matches) == 1:
            each.foresee()
    context.go(document, row)
    return report


def _expected(step: VerbStep, count: str) -> int | None:
    if count == "all":
        return None
    count = count or "1"
    if not (count.isascii() and count.isdigit() and len(count) < 10 and int(count)):
        raise step.misuse("only a count, `all` and `in T` may follow :Replace on its line")
    return int(count)


def _change(match: ExactMatch, new: list[str]) -> TextEdit:
    lines, (row, column) = match.document.lines, match.end
    if not new and match.start[1] == 0 and row < len(lines) and column == len(lines[row]):
        return match.start, (row + 1, 0), ""
    return match.start, match.end, "\n".join(new)


def _sought(step: VerbStep, has_missed: bool) -> SearchTerms | None:
    old = "\n".join(step.text or []).partition("\n:With")[0]
    return sought_texts(old.split("\n")) if has_missed or step.argument == "all" else None


VERB = Verb(
    "[N|all] [in T], then the old text, a line :With, the new text",
    replace,
    takes="text",
    sought=_sought,
    edits_words=True,
    needs_layout_check=True,
)
