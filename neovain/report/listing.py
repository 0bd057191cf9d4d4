"""List a change's blocks within a number of lines."""

from collections.abc import Iterator, Sequence
from itertools import compress, count, islice

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import counted
from neovain.report.blocks import ChangedBlock
from neovain.report.excerpts import DETAILS, HEADLINE_ONLY, BlockPrinter, Detail
from neovain.report.file_analysis import FileAnalysis
from neovain.report.runs import shift_in_words
from neovain.syntax.enclosing import enclosing_name
from neovain.text.layout import has_body, unit_starts
from neovain.text.lines import indent_of, text_above

_MOST_BLOCKS_AFTER_DIFF = 8
_SHORTEST_COPY = 3
_COPY_SOURCES = 20


def overrun_rows(analysis: FileAnalysis) -> list[str]:
    """Give the headlines and warnings of the blocks that have one, to follow a diff."""
    rows, overruns = [], analysis.overruns
    for block, warning in islice(overruns.items(), _MOST_BLOCKS_AFTER_DIFF):
        rows += _printer(analysis, block, warning).rows(HEADLINE_ONLY)
    return rows + _more_overruns(len(overruns) - _MOST_BLOCKS_AFTER_DIFF)


class BlockList:
    """Some of a change's blocks, ready to be fitted into any number of lines."""

    def __init__(
        self,
        analysis: FileAnalysis,
        blocks: list[ChangedBlock],
        overruns: dict[ChangedBlock, Diagnostic],
    ) -> None:
        self._analysis, self._overruns = analysis, overruns
        old, new = analysis.file.old.lines, analysis.file.new.lines
        self._blocks = [part for block in blocks for part in _units(old, block, overruns)]
        self._copies = _CopyFinder(old, new)
        self._printers: dict[ChangedBlock, BlockPrinter] = {}

    def rows(self, room: int, details: Sequence[Detail] = DETAILS) -> list[str]:
        """Shorten all blocks, then leave out and count the last."""
        blocks, overruns = self._blocks, self._overruns
        if len(blocks) <= room:
            for detail in details:
                rows = [row for block in blocks for row in self._rows(block, detail)]
                if len(rows) <= room:
                    return rows

        shown = {}
        room -= 1
        unwarned = len(overruns)
        # A block with a warning is the last to be left out.
        for block in sorted(blocks, key=lambda block: block not in overruns):
            rows = self._rows(block, HEADLINE_ONLY)
            left = unwarned - (block in overruns)
            if len(rows) + bool(left) > room:
                break
            shown[block], room, unwarned = rows, room - len(rows), left
        return [
            *(row for block in blocks for row in shown.get(block, ())),
            *_more_overruns(unwarned),
            f"... {counted(len(blocks) - len(shown), 'block')} not shown; "
            "--diff full shows every change",
        ]

    def _rows(self, block: ChangedBlock, detail: Detail) -> list[str]:
        if block not in self._printers:
            checked = self._copies.checked(block)
            self._printers[block] = _printer(self._analysis, checked, self._overruns.get(block))
        return self._printers[block].rows(detail)


def _printer(
    analysis: FileAnalysis, block: ChangedBlock, warning: Diagnostic | None
) -> BlockPrinter:
    assert analysis.blocks
    old, new = analysis.blocks.replacer.old, analysis.blocks.new.lines
    lines, span = (new, block.new) if block.new else (old, block.old)
    owner = enclosing_name(analysis.file.revision.name, lines, span.start)
    return BlockPrinter(block, old, new, warning and warning.message, owner)


def _more_overruns(blocks: int) -> list[str]:
    text = f"{counted(blocks, 'more block')} with lines indented less than the block's first line"
    return [f"WARNING: {text}"] if blocks > 0 else []


def _units(
    old: list[str], block: ChangedBlock, overruns: dict[ChangedBlock, Diagnostic]
) -> Iterator[ChangedBlock]:
    """List two or three units that were deleted together one by one."""
    span = block.old
    whole = block.kind != "deleted" or block in overruns or not has_body(old, span[0], span.stop)
    starts = [] if whole else unit_starts(old, span.start, span.stop)
    if len(starts) not in (1, 2):
        yield block
        return
    stops = [*(text_above(old, start) + 1 for start in starts), span.stop]
    for start, stop in zip([span.start, *starts], stops, strict=True):
        yield ChangedBlock("deleted", range(start, stop), block.new)


class _CopyFinder:
    """Searches the whole old file, so it is asked only about blocks that will be printed."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._old, self._new = old, new
        self._keys: list[str] = []
        self._known: set[str] = set()

    def checked(self, block: ChangedBlock) -> ChangedBlock:
        if block.kind != "inserted":
            return block
        keys = list(map(str.strip, self._new[block.new.start : block.new.stop]))
        if len(keys) - keys.count("") < _SHORTEST_COPY:
            return block
        if not self._keys:
            self._keys = list(map(str.strip, self._old))
            self._known = set(self._keys)
        if not self._known.issuperset(keys):
            return block
        probe = max(keys, key=len)  # the longest line is the likeliest to be rare
        starts = compress(count(-keys.index(probe)), map(probe.__eq__, self._keys))
        for start in islice(starts, _COPY_SOURCES):
            if start >= 0 and self._keys[start : start + len(keys)] == keys:
                shift = shift_in_words(
                    indent_of(self._old[start]), indent_of(self._new[block.new[0]])
                )
                return ChangedBlock("copied", range(start, start + len(keys)), block.new, shift)
        return block
