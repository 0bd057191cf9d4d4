"""Analyse several files, with the replacements that they have in common."""

from collections.abc import Sequence
from itertools import takewhile
from time import monotonic

from neovain.report import Change
from neovain.report.blocks import Analysis, ChangedBlock
from neovain.report.excerpts import title
from neovain.report.layout_check import Findings
from neovain.report.phrases import Replaced, replaced_lines
from neovain.report.replacements import Replacer, Swap, line_pairs
from neovain.report.unified import quote_name
from neovain.report.whitespace import whitespace_notes
from neovain.system.deadline import checkpoint


class FileAnalysis:
    """What there is to say about one file. `repeats` takes out what other files share."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.name = quote_name(change.revision.name)
        self.analysis: Analysis | None = None
        self.replaced: list[Replaced] = []
        self.blocks: list[ChangedBlock] = []
        self.notes: dict[str, str] = {}
        """Rows in two parts: what happened, and where."""
        self.warnings = change.ending_warnings()
        self.late = False
        """The time ran out, so some of this is missing."""

    def analyse(self, number: int, check_layout: bool, known: Sequence[Swap] = ()) -> None:
        checkpoint()
        change, deadline = self.change, self.change.deadline()
        if monotonic() > deadline:
            self.late = True
            return
        analysis = Analysis(change.old.lines, change.new.lines, change.edits, deadline, known)
        findings = Findings(analysis, check_layout and analysis.finished)
        self.analysis, self.blocks, self.late = analysis, analysis.blocks, not analysis.finished
        self.replaced = replaced_lines(analysis.replacer, number)
        self.notes = whitespace_notes(change.old, change.new, change.edits, analysis)
        self.notes.update({f"spacing: {text}": "" for text in findings.notes})
        self.warnings += findings.warnings
        self.warnings += [f"{text} ({title(block)})" for block, text in findings.overruns.items()]


def study_layout(changes: list[Change], check_layout: bool) -> list[FileAnalysis]:
    """Find only the warnings, for a report that prints the diffs."""
    studies = list(map(FileAnalysis, changes))
    for number, study in enumerate(studies):
        if check_layout and not study.change.keeps_layout():
            study.analyse(number, check_layout)
    return studies


def study_all(changes: list[Change], check_layout: bool, end: float) -> list[FileAnalysis]:
    """Most files of a wide change hold replacements alone, and need no analysis of their own."""
    pairs = [line_pairs(change.edits) for change in changes]
    old = [c.old.lines[i] for c, own in zip(changes, pairs, strict=True) for i, _ in own]
    new = [c.new.lines[j] for c, own in zip(changes, pairs, strict=True) for _, j in own]
    pool = Replacer(old, new, [(0, len(old), 0, len(new))])
    pool.learn(takewhile(lambda _: monotonic() < end, enumerate(range(len(new)))))
    known = pool.commonest()

    studies = list(map(FileAnalysis, changes))
    stop = 0
    for number, (study, own) in enumerate(zip(studies, pairs, strict=True)):
        start, stop = stop, stop + len(own)
        change, diff = study.change, study.change.diff
        only_pairs = diff.added == diff.removed == len(own) and diff.edits is change.edits
        changed_in_text = all(map(pool.replaced.__contains__, range(start, stop)))
        explained = changed_in_text and pool.patched[start:stop] == new[start:stop]
        if only_pairs and explained and change.old.bom == change.new.bom:
            study.replaced = [
                Replaced(number, i, pool.replaced[at], old[at], new[at])
                for at, (i, _) in enumerate(own, start)
            ]
        elif change.revision.after:
            study.analyse(number, check_layout, known)
    return studies
