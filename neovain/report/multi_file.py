"""Put the report on several files in order: diffs or a summary, warnings, totals."""

import re
from collections import defaultdict
from collections.abc import Sequence

from neovain.messages.wording import a_few, counted, plus_minus
from neovain.report import MOST_CHANGED, MOST_LINES, USUAL_CONTEXT, Change, Description, DiffMode
from neovain.report.file_analysis import FileAnalysis, study_all, study_layout
from neovain.report.one_file import BRIEF_LINES, LEGEND
from neovain.report.overview import overview_rows
from neovain.report.patch import git_modes, join_diffs

_MOST_REMOVED = 5  # lines of a removed file that are worth reading
_MOST_WARNINGS = 20
_MOST_NOTES = 3
_WARNING = "WARNING: "


def describe_several(
    changes: list[Change],
    mode: DiffMode,
    context: int,
    warnings: Sequence[str],
    check_layout: bool,
    brief: bool,
    end: float,
) -> Description:
    real = [change for change in changes if change.is_real()]
    counts = [(change.diff.added, change.diff.removed) for change in changes]
    totals = _totals(real)

    if mode == "full" or (mode == "auto" and _are_readable(real)):
        studies = study_layout(changes, check_layout)
        texts = _warnings(studies, warnings, None if mode == "full" else _MOST_WARNINGS)
        rows = [*(_WARNING + text for text in texts), *_notes(studies, as_diff=True), totals]
        if mode == "full" or join_diffs(real, USUAL_CONTEXT).count("\n") + len(rows) < MOST_LINES:
            patch = join_diffs(real, context)
            return Description(patch + "\n" * bool(patch) + _text(rows), counts, texts)

    studies = study_all(changes, check_layout, end)
    texts = _warnings(studies, warnings, _MOST_WARNINGS)
    rows = [*(_WARNING + text for text in texts), *_notes(studies, as_diff=False)]
    if brief:
        body = overview_rows(studies, min(BRIEF_LINES + 2, MOST_LINES - len(rows) - 1))
        body = [row for row in body if not re.match(r" +(?:[-+]?\d+:|\.\.\.$|\(end of)", row)]
        return Description(_text([*rows, *body, totals]), counts, texts)
    body = overview_rows(studies, MOST_LINES - len(rows) - 2)
    has_excerpts = any(row.lstrip().startswith(("+", "-")) for row in body)
    legend = LEGEND if has_excerpts else LEGEND.partition(". ")[0]
    return Description(_text([legend, *rows, *body, totals]), counts, texts)


def _text(rows: list[str]) -> str:
    return "".join(f"{row}\n" for row in rows)


def _are_readable(changes: list[Change]) -> bool:
    return (
        len(changes) < MOST_LINES
        and sum([change.diff.added + change.diff.removed for change in changes]) <= MOST_CHANGED
        and all(change.revision.after or change.diff.removed <= _MOST_REMOVED for change in changes)
        and all(change.is_readable() for change in changes)
    )


def _totals(changes: list[Change]) -> str:
    lines = plus_minus(
        sum([change.diff.added for change in changes]),
        sum([change.diff.removed for change in changes]),
        any(change.diff.rough for change in changes),
    )
    files = {
        "created": sum([not change.revision.before for change in changes]),
        "renamed": sum([bool(change.revision.old_name) for change in changes]),
        "removed": sum([not change.revision.after for change in changes]),
    }
    events = ", ".join(f"{number} {event}" for event, number in files.items() if number)
    return f"{counted(len(changes), 'file')}: {lines}" + f"; {events}" * bool(events)


def _warnings(studies: list[FileAnalysis], general: Sequence[str], most: int | None) -> list[str]:
    """Those from `inspect` come first, as they tell of broken syntax. Equal ones share a row."""
    inspected: defaultdict[str, list[str]] = defaultdict(list)
    layout: defaultdict[str, list[str]] = defaultdict(list)
    for study in studies:
        for row in study.change.remarks:
            if row.startswith(_WARNING):
                inspected[row.removeprefix(_WARNING)].append(study.name)
        for text in study.warnings:
            layout[text].append(study.name)

    found = [*inspected.items(), *((text, list[str]()) for text in general), *layout.items()]
    texts = [f"{a_few(names)}: {text}" if names else text for text, names in found[:most]]
    if rest := found[len(texts) :]:
        more = counted(sum([len(names) or 1 for _, names in rest]), "more warning")
        files = list(dict.fromkeys(name for _, names in rest for name in names))
        texts.append(more + f", in {a_few(files)}" * bool(files))
    return texts


def _notes(studies: list[FileAnalysis], as_diff: bool) -> list[str]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for study in studies:
        revision = study.change.revision
        texts = [row for row in study.change.remarks if not row.startswith(_WARNING)]
        if study.late:
            texts.append("the time ran out before the change was analysed and its layout checked")
        if as_diff and revision.modes and len(set(git_modes(revision))) == 1:
            texts.append("the mode changed in a way that a diff cannot show")
        for text in texts:
            found[text.removeprefix("note: ")].append(study.name)
    return [f"note: {a_few(names)}: {text}" for text, names in found.items()][:_MOST_NOTES]
