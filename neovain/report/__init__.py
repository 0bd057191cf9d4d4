"""Say what an edit changed: a diff, a summary or a list of changed lines, with diagnostics.

    one file's analysis:  replacements -> matching -> runs -> blocks -> layout_check
    a summary of them:    repeats, listing, phrases -> overview -> summary

Most edits are a line or two, so all that follows the diff is imported only when it is needed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from neovain.messages.diagnostics import Diagnostic, by_file
from neovain.messages.wording import a_few, counted, plus_minus, quote_name
from neovain.report.comparison import Comparison
from neovain.report.file_diff import MOST_LINES, USUAL_CONTEXT
from neovain.report.unified import as_patch, git_modes
from neovain.request import DiffMode

_MOST_WARNINGS = 20
_MOST_NOTES = 3
_UNSHOWN_MODE = "the mode changed in a way that a diff cannot show"


class Report(NamedTuple):
    """The printed form of an edit."""

    text: str
    warnings: list[str]
    """What follows each `WARNING: `."""


def render(
    comparison: Comparison,
    diagnostics: Sequence[Diagnostic] = (),
    mode: DiffMode = "auto",
    context: int | None = None,
    *,
    brief: bool = False,
) -> Report:
    """The whole change, as a diff or a summary. `brief` cuts a summary to a few headlines."""
    context = USUAL_CONTEXT if context is None else context
    diagnostics = [each for each in diagnostics if not each.is_notice]
    if mode == "full" or not comparison.files:
        return _as_diff(comparison, diagnostics, context, None)
    if mode == "auto" and comparison.is_readable():
        usual = _as_diff(comparison, diagnostics, USUAL_CONTEXT, _MOST_WARNINGS)
        if comparison.is_one_file or usual.text.count("\n") <= MOST_LINES:
            if context == USUAL_CONTEXT:
                return usual
            return _as_diff(comparison, diagnostics, context, _MOST_WARNINGS)

    from neovain.report import summary

    diagnostics += [note for note in comparison.time_notes() if note not in diagnostics]
    warnings, rows = _diagnostic_rows(comparison, diagnostics, _MOST_WARNINGS)
    if comparison.is_one_file:
        rows = summary.of_one(comparison.analyses[0], rows, context, brief)
    else:
        rows = [*summary.of_several(comparison.analyses, rows, brief), _totals(comparison)]
    return Report(_joined(rows), warnings)


def render_unforeseen(
    comparison: Comparison,
    diagnostics: Sequence[Diagnostic],
    foreseen: list[list[str]],
    id: str,
    *,
    lists_places: bool,
) -> Report:
    """Only how each file differs from the lines that the caller could foresee."""
    pairs = zip(comparison.files, foreseen, strict=True)
    kept = [(file, lines) for file, lines in pairs if file.revision.after]
    if any(file.changes_form() for file, _ in kept):
        return render(comparison, diagnostics)
    rows = []
    if others := [file.since(lines) for file, lines in kept if lines is not file.new.lines]:
        from neovain.report.changed_lines import changed_rows

        way = f"`neovain log {id} --diff full` prints all"
        rows = changed_rows(others, needs_names=not comparison.is_one_file, way_to_rest=way)
    created = [quote_name(file.revision.name) for file, _ in kept if not file.revision.before]
    if lists_places:
        from neovain.report.places import place_rows

        rows += place_rows(comparison.changed)
    elif created:
        rows.append(f"created {a_few(created)}")
    own = [each for each in diagnostics if not each.is_notice]
    warnings, below = _diagnostic_rows(comparison, own, _MOST_WARNINGS, has_blocks=False)
    return Report(_joined(rows + below), warnings)


def _as_diff(
    comparison: Comparison, diagnostics: list[Diagnostic], context: int, most: int | None
) -> Report:
    unshown = [
        Diagnostic("note", "mode", _UNSHOWN_MODE, file.revision.name)
        for file in comparison.files
        if file.revision.modes and len(set(git_modes(file.revision))) == 1
    ]
    warnings, rows = _diagnostic_rows(comparison, diagnostics + unshown, most)
    if not comparison.is_one_file:
        rows += [_totals(comparison)] if comparison.files else []
    elif any(each.code == "overrun" for each in diagnostics):
        from neovain.report.listing import overrun_rows

        rows += overrun_rows(comparison.analyses[0])
    patch = as_patch([(file.revision, file.diff.edits) for file in comparison.changed], context)
    return Report("\n".join(filter(None, [patch, _joined(rows)])), warnings)


def _diagnostic_rows(
    comparison: Comparison,
    diagnostics: list[Diagnostic],
    most: int | None,
    *,
    has_blocks: bool = True,
) -> tuple[list[str], list[str]]:
    """Give the warnings' texts, and the rows. In one file, an overrun goes under its block."""
    serious = [each for each in diagnostics if each.severity != "note"]
    slight = [each for each in diagnostics if each.severity == "note"]
    if comparison.is_one_file:
        serious, slight = comparison.less_own_name(serious), comparison.less_own_name(slight)
        warnings = [*map(_with_name, serious)]
        listed = [_with_name(each) for each in serious if each.code != "overrun" or not has_blocks]
        notes = [*map(_with_name, slight)]
    else:
        warnings = listed = by_file(serious, most, "warning")
        notes = by_file(slight, _MOST_NOTES, "note")
    return warnings, [f"WARNING: {text}" for text in listed] + [f"note: {text}" for text in notes]


def _with_name(diagnostic: Diagnostic) -> str:
    name = diagnostic.path and quote_name(diagnostic.path)
    return f"{name}: {diagnostic.message}" if name else diagnostic.message


def _totals(comparison: Comparison) -> str:
    files = comparison.changed
    lines = plus_minus(
        sum(file.diff.added for file in files),
        sum(file.diff.removed for file in files),
        any(file.diff.rough for file in files),
    )
    numbers = {
        "created": sum(not file.revision.before for file in files),
        "renamed": sum(bool(file.revision.old_name) for file in files),
        "removed": sum(not file.revision.after for file in files),
    }
    events = ", ".join(f"{number} {event}" for event, number in numbers.items() if number)
    return f"{counted(len(files), 'file')}: {lines}" + (f"; {events}" if events else "")


def _joined(rows: list[str]) -> str:
    return "".join(f"{row}\n" for row in rows)
