"""Fit the summary of several files into a number of lines."""

from bisect import bisect_left
from functools import cached_property

from neovain.messages.wording import a_few, counted, plus_minus
from neovain.report.excerpts import HEADLINE_ONLY, Detail
from neovain.report.file_analysis import FileAnalysis
from neovain.report.listing import BlockList
from neovain.report.phrases import replacement_rows
from neovain.report.repeats import Repeats, events


def overview_rows(analyses: list[FileAnalysis], room: int, details: list[Detail]) -> list[str]:
    """Give what files share, then the rest file by file. What they share needs up to 16 rows."""
    repeats = Repeats(analyses)
    sections = [
        _Section(analysis, repeats, details) for analysis in analyses if analysis.file.is_changed()
    ]
    own = [section for section in sections if not section.explained]
    explained = [section.analysis.name for section in sections if section.explained]

    replaced = [line for analysis in analyses for line in analysis.replaced]
    rows = replacement_rows(replaced, [analysis.file.new.lines for analysis in analyses])
    excerpts = sum([len(repeat.excerpt) for repeat in repeats.found])
    for repeat in repeats.found:
        rows.append(repeat.row)
        if 3 * excerpts <= room and details != [HEADLINE_ONLY]:
            rows += repeat.excerpt
    if explained:
        rows.append(f"nothing else changed in {a_few(explained)}")
    return rows + _fitted(own, room - len(rows))


class _Section:
    """The rows of one file: a headline, and whatever the shared rows leave to say."""

    def __init__(self, analysis: FileAnalysis, repeats: Repeats, details: list[Detail]) -> None:
        self._details = details
        self.analysis, told = analysis, repeats.told[analysis]
        revision, diff = analysis.file.revision, analysis.file.diff
        self.size = diff.added + diff.removed
        self._blocks = [block for block in analysis.changed_blocks if block not in told]
        self._notes = [what + where for what, where in analysis.notes.items() if what not in told]
        happened = events(revision)
        self._events = list(happened.values())
        content_told = not self.size or analysis.replaced or told - happened.keys()
        self.explained = bool(
            revision.before
            and revision.after
            and content_told
            and told.issuperset(happened)
            and not (self._blocks or self._notes or analysis.is_late)
        )

    def rows(self, room: int) -> list[str]:
        notes = self._notes[: room - 1]
        room -= 1 + len(notes)
        blocks = self._listing.rows(room, self._details) if self._listing and room else []
        if blocks and blocks[0].startswith("..."):  # a bare count adds nothing to the headline
            blocks = []
        return [self._headline(), *(f"  {row}" for row in notes + blocks)]

    @cached_property
    def _listing(self) -> BlockList | None:
        return BlockList(self.analysis, self._blocks, {}) if self.analysis.blocks else None

    def _headline(self) -> str:
        revision, diff = self.analysis.file.revision, self.analysis.file.diff
        if not (revision.before and revision.after):
            parts = ["created" if revision.after else "removed", counted(self.size, "line")]
        else:
            parts = [plus_minus(diff.added, diff.removed, diff.rough)] if self.size else []
        return f"{self.analysis.name}: {', '.join(parts + self._events)}"


def _fitted(sections: list[_Section], room: int) -> list[str]:
    """Give every file the same most rows. So a big change shrinks before a small one does."""
    if len(sections) > room:
        biggest = set(sorted(sections, key=lambda section: -section.size)[: room - 1])
        rest = [section.analysis.name for section in sections if section not in biggest]
        rows = [section.rows(1)[0] for section in sections if section in biggest]
        return [*rows, f"... {counted(len(rest), 'file')} not shown: {a_few(rest)}"]

    def within(most: int) -> list[str]:
        return [row for section in sections for row in section.rows(most)]

    return within(bisect_left(range(room + 1), True, 2, key=lambda n: len(within(n)) > room) - 1)
