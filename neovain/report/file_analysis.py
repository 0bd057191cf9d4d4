"""What moved, was replaced or looks wrong in each file."""

from collections.abc import Sequence
from itertools import takewhile
from time import monotonic

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import quote_name
from neovain.report.blocks import BlockAnalysis, ChangedBlock
from neovain.report.excerpts import title
from neovain.report.file_diff import FileDiff
from neovain.report.layout_check import LayoutCheck
from neovain.report.phrases import ReplacedLine
from neovain.report.replacements import ReplacementLearner, Swap, line_pairs
from neovain.report.whitespace import whitespace_notes
from neovain.system.deadline import checkpoint


class FileAnalysis:
    """What there is to say about one file. `repeats` takes out what other files share."""

    def __init__(self, file: FileDiff) -> None:
        self.file = file
        self.name = quote_name(file.revision.name)
        self.blocks: BlockAnalysis | None = None
        """None where replacements explain it all, or there was no time."""
        self.replaced: list[ReplacedLine] = []
        self.notes: dict[str, str] = {}
        """Rows in two parts: what happened, and where."""
        self.warnings: list[Diagnostic] = []
        self.overruns: dict[ChangedBlock, Diagnostic] = {}
        self.is_late = False
        """The time ran out, so some of this is missing."""

    @property
    def changed_blocks(self) -> list[ChangedBlock]:
        return self.blocks.blocks if self.blocks else []

    def analyse(self, checks_layout: bool, number: int = 0, known: Sequence[Swap] = ()) -> None:
        """`number` is its place among several files, and `known` their common replacements."""
        checkpoint()
        file, deadline = self.file, self.file.deadline()
        if monotonic() > deadline:
            self.is_late = True
            return
        blocks = BlockAnalysis(file.old.lines, file.new.lines, file.edits, deadline, known)
        self.blocks, self.is_late = blocks, not blocks.finished
        self.replaced = [
            ReplacedLine(number, i, swaps, file.old.lines[i], blocks.replacer.patched[i])
            for i, swaps in blocks.replacer.replaced.items()
        ]
        self.notes = whitespace_notes(file.old, file.new, file.edits, blocks)
        if checks_layout and blocks.finished:
            check = LayoutCheck(blocks, file.revision.name)
            self.notes |= {f"spacing: {text}": "" for text in check.notes}
            self.warnings, self.overruns = check.warnings, check.overruns


def analyse_one(file: FileDiff, checks_layout: bool) -> FileAnalysis:
    analysis = FileAnalysis(file)
    analysis.analyse(checks_layout)
    analysis.warnings += analysis.overruns.values()
    return analysis


def analyse_several(files: list[FileDiff], checks_layout: bool, end: float) -> list[FileAnalysis]:
    """Most files of a wide change hold replacements alone, and need no analysis of their own."""
    pairs = [line_pairs(file.edits) for file in files]
    old = [f.old.lines[i] for f, own in zip(files, pairs, strict=True) for i, _ in own]
    new = [f.new.lines[j] for f, own in zip(files, pairs, strict=True) for _, j in own]
    pool = ReplacementLearner(old, new, [(0, len(old), 0, len(new))])
    pool.learn(takewhile(lambda _: monotonic() < end, enumerate(range(len(new)))))
    known = pool.commonest()

    analyses = list(map(FileAnalysis, files))
    stop = 0
    for number, (analysis, own) in enumerate(zip(analyses, pairs, strict=True)):
        start, stop = stop, stop + len(own)
        file, diff = analysis.file, analysis.file.diff
        only_pairs = diff.added == diff.removed == len(own) and diff.edits is file.edits
        changed_in_text = all(map(pool.replaced.__contains__, range(start, stop)))
        explained = changed_in_text and pool.patched[start:stop] == new[start:stop]
        if only_pairs and explained and file.old.bom == file.new.bom:
            analysis.replaced = [
                ReplacedLine(number, i, pool.replaced[at], old[at], new[at])
                for at, (i, _) in enumerate(own, start)
            ]
        elif file.revision.after:
            analysis.analyse(checks_layout, number, known)
            analysis.warnings += [
                warning._replace(message=f"{warning.message} ({title(block)})")
                for block, warning in analysis.overruns.items()
            ]
    return analyses
