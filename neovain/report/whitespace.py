"""Rows for the changes that cannot be seen: line endings, byte order marks, trailing space."""

from collections import Counter
from collections.abc import Iterator

from neovain.messages.wording import counted
from neovain.report.blocks import BlockAnalysis
from neovain.report.unified import same_endings
from neovain.text import Text
from neovain.text.lines import Region, is_blank

_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}


def whitespace_notes(
    before: Text, after: Text, edits: list[Region], analysis: BlockAnalysis
) -> dict[str, str]:
    """Give each row in two parts: what happened, which files may share, and where."""
    notes = {
        f"line endings: {_NAMES[was]} -> {_NAMES[now]}": f" on {counted(lines, 'line')}"
        for (was, now), lines in _endings(before, after, edits).items()
        if was != now and was and now and lines
    }
    if before.bom != after.bom:
        notes[f"byte order mark {'added' if after.bom else 'removed'}"] = ""
    if blank := list(_blank_lines(analysis)):
        notes["whitespace-only lines changed"] = f": {len(blank)}, from +{blank[0] + 1}"
    if trailing := list(_trailing(analysis)):
        lines = counted(len(trailing), "line")
        notes["trailing whitespace changed"] = f" on {lines}, from +{trailing[0] + 1}"
    return notes


def _endings(before: Text, after: Text, edits: list[Region]) -> Counter[tuple[str, str]]:
    pairs: Counter[tuple[str, str]] = Counter()
    if same_endings(before, after) or not (before.lines and after.lines):
        return pairs
    if not (before.endings or after.endings):
        pairs[before.newline, after.newline] = len(after.lines) - (not after.final_newline)
        return pairs
    old, new = ([*t.all_endings()[:-1], t.ending(len(t.lines) - 1)] for t in (before, after))
    i = j = 0
    for a, b, c, d in [*edits, (len(old), len(old) + 1, len(new), len(new))]:
        if b - a != d - c:
            pairs.update(zip(old[i:a], new[j:c], strict=True))
            i, j = b, d
    return pairs


def _blank_lines(analysis: BlockAnalysis) -> Iterator[int]:
    old, new = analysis.old.lines, analysis.new.lines
    for a, b, c, d in analysis.edits:
        if a < b and c < d:
            was = list(filter(is_blank, old[a:b]))
            now = [j for j in range(c, d) if is_blank(new[j])] if was else []
            if len(was) == len(now):
                yield from (j for line, j in zip(was, now, strict=True) if line != new[j])


def _trailing(analysis: BlockAnalysis) -> Iterator[int]:
    old, new = analysis.old, analysis.new
    for run in analysis.runs:
        if not (run.edited or run.exact):
            was, now = old.texts(run.a, run.b), new.texts(run.c, run.d)
            for item, (before, after) in enumerate(zip(was, now, strict=True), run.c):
                if before[len(before.rstrip()) :] != after[len(after.rstrip()) :]:
                    yield new.numbers[item]
