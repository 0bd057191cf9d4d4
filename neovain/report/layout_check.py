"""Warn of the mistakes that a valid command makes most often: lost spacing and overrun ranges."""

from bisect import bisect_right
from functools import cached_property

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import counted, line_range
from neovain.report.blocks import BlockAnalysis, ChangedBlock
from neovain.report.runs import LineRun, grouped, respaced
from neovain.text.layout import continues, has_body, heads, inside_strings, outdented, parent
from neovain.text.lines import blanks_above, blanks_below, depth, text_above, text_below

_MOST_GAPS = 8
_MOST_ORPHANS = 4
_MOST_NOTES = 4
_OPENER_REACH = 200
_BLOCK_REACH = 5000

_OPENER_ENDS = (*":{([,\\=>|&+-*/%?<`", '"""', "'''")
_OPENER_STARTS = (*"-*+#><.@|", "/*", "//")
_CONTINUATIONS = (*".?:|&+-*/=<>,{\"'#", "and ", "or ")
_KEYWORDS = (
    "begin case catch class def default define do elif else elseif elsif ensure except finally fn "
    "for foreach from func function if in let loop match module namespace of otherwise private "
    "procedure repeat rescue return select struct sub switch then try unless until when where "
    "while with"
)


class LayoutCheck:
    """One file's warnings, and the texts of its notes on spacing."""

    def __init__(self, analysis: BlockAnalysis, path: str) -> None:
        self._analysis, self._path = analysis, path
        self._old, self._new = analysis.old.lines, analysis.new.lines
        self._by_old = sorted(analysis.runs, key=lambda run: run.a)
        self._gaps: list[tuple[int, str, bool]] = []
        if analysis.old.keys and analysis.new.keys:
            self._check_start()
            self._check_gaps()
        self._gaps.sort()
        gaps = [(index, text) for index, text, serious in self._gaps if serious]
        notes = [(index, text) for index, text, serious in self._gaps if not serious]

        self.warnings = [self._warning("spacing", *gap) for gap in _capped(gaps, _MOST_GAPS)]
        self.warnings += self._orphans()
        self.notes = [text for _, text in _capped(notes, _MOST_NOTES)]
        self.overruns = {
            block: self._warning("overrun", block.new.start, text)
            for block in analysis.blocks
            if (text := self._overrun(block))
        }

    def _warning(self, code: str, index: int, text: str) -> Diagnostic:
        return Diagnostic("warning", code, text, self._path, min(index + 1, len(self._new)) or None)

    def _check_start(self) -> None:
        was, now = text_below(self._old, -1), text_below(self._new, -1)
        if now > was or 0 < now < was:
            self._gaps.append((0, _gap_text(self._new, now, [was]), now > was))
        elif now < was:
            self._gaps.append((0, f"no blank line at the start of the file, was {was}", False))

    def _check_gaps(self) -> None:
        old, new = self._analysis.old, self._analysis.new
        # A line that moved alone, or a block that moved to another depth, brings no spacing along.
        without_spacing = {
            run
            for group in self._analysis.moved
            if group[-1].b - group[0].a == 1 or group[0].shift
            for run in group
        }
        runs = [run for run in self._analysis.runs if run not in without_spacing]
        origins = {
            run: old.span(group[0].a, group[-1].b)
            for group in grouped(self._analysis.runs)
            for run in group
        }
        ending, starting = {run.d: run for run in runs}, {run.c: run for run in runs}
        for item in {*ending, *starting} - {0, len(new.keys)}:
            above, below = ending.get(item), starting.get(item)
            upper = range(origins[above].start, old.numbers[above.b - 1] + 1) if above else None
            lower = range(old.numbers[below.a], origins[below].stop) if below else None
            self._check_gap(new.numbers[item], upper, lower)
        for run in self._analysis.runs:
            for offset in respaced(run, old, new):
                was = blanks_above(self._old, old.numbers[run.a + offset])
                index = new.numbers[run.c + offset]
                self._gaps.append((index, _gap_text(self._new, index, [was]), False))

    def _check_gap(self, index: int, upper: range | None, lower: range | None) -> None:
        """Check the gap above new line `index`, between what were old lines `upper` and `lower`."""
        old = self._old
        known: list[tuple[range, int]] = []
        if upper and text_below(old, upper[-1]) < len(old):
            known.append((upper, blanks_below(old, upper[-1])))
        if lower and text_above(old, lower[0]) >= 0:
            known.append((lower, blanks_above(old, lower[0])))
        if self._only_grew(index, upper, lower):
            return
        serious = False
        also = []
        if upper and lower and text_below(old, upper[-1]) != lower[0]:
            if self._was_first_in_body(lower):  # so its gap was no gap between siblings
                also = [blanks_below(old, lower[-1])]
            known = known or [
                (upper, blanks_above(old, upper[0])),
                (lower, blanks_below(old, lower[-1])),
            ]
            at_edge = text_below(old, upper[-1]) == len(old) or text_above(old, lower[0]) < 0
            serious = not at_edge or any(has_body(old, at.start, at.stop) for at, _ in known)
        gaps = [gap for _, gap in known]
        if gaps and blanks_above(self._new, index) not in gaps + also:
            self._gaps.append((index, _gap_text(self._new, index, gaps), serious))

    def _only_grew(self, index: int, upper: range | None, lower: range | None) -> bool:
        """Tell if new text is part of the old block beside it, whose gap is then beyond it."""
        old, new = self._old, self._new
        is_tight = not blanks_above(new, index)
        if lower and not upper:
            return is_tight and heads(new[index - 1], new[index])
        if lower or not upper or (below := text_below(old, upper[-1])) == len(old):
            return False
        is_in_body = depth(old[below]) < depth(old[upper[-1]]) <= depth(new[index])
        return is_in_body or (is_tight and continues(new[index]))

    def _was_first_in_body(self, block: range) -> bool:
        above = text_above(self._old, block[0])
        return above >= 0 and depth(self._old[above]) < depth(self._old[block[0]])

    def _run_of(self, index: int) -> LineRun | None:
        """Find the run that holds an old line."""
        numbers = self._analysis.old.numbers
        at = bisect_right(self._by_old, index, key=lambda run: numbers[run.a]) - 1
        run = self._by_old[at] if at >= 0 else None
        return run if run and index <= numbers[run.b - 1] else None

    def _overrun(self, block: ChangedBlock) -> str | None:
        """Tell if a block reaches out of the one that held its first line, and left it behind."""
        if block.kind not in ("moved", "reindented", "deleted"):
            return None
        if block.kind == "reindented" and block.shift == "changed":  # converted, not shifted
            return None
        found = outdented(self._old, block.old.start, block.old.stop)
        header = parent(self._old, block.old.start, _BLOCK_REACH) if found else None
        if header is None or header < 0 or (run := self._run_of(header)) is None:
            return None
        if block.kind == "reindented" and (run.shift or (run.edited and self._is_shifted(run))):
            return None
        if block.kind != "deleted":
            found = outdented(self._new, block.new.start, block.new.stop)
        if not found:
            return None
        subject = counted(len(found), "line") + (" is" if len(found) == 1 else " are")
        sign = "-" if block.kind == "deleted" else "+"
        return f"{subject} indented less than the block's first line, from {sign}{found[0] + 1}"

    def _is_shifted(self, run: LineRun) -> bool:
        return depth(self._analysis.old.line(run.a)) != depth(self._analysis.new.line(run.c))

    @cached_property
    def _quoted(self) -> set[int]:
        return inside_strings(self._new)

    def _orphans(self) -> list[Diagnostic]:
        """List the old lines that are still indented but have lost the line they were under."""
        old, new = self._analysis.old, self._analysis.new
        rewritten = [block for block in self._analysis.blocks if block.kind == "changed"]
        lost = {}
        for run in self._analysis.runs:
            index, origin = new.numbers[run.c], old.numbers[run.a]
            header = parent(self._new, index, _OPENER_REACH)
            if header in lost or not _is_orphan(self._new, index, header):
                continue
            former = parent(self._old, origin, _OPENER_REACH)
            if _is_orphan(self._old, origin, former) or index in self._quoted:
                continue
            if not any(header in block.new and former in block.old for block in rewritten):
                lost[header] = index
        indexes = list(lost.values())
        cause = "is indented but no enclosing block starts above it (left behind by a range?)"
        found = [(index, f"line {index + 1} {cause}") for index in indexes[:_MOST_ORPHANS]]
        if rest := indexes[_MOST_ORPHANS:]:
            more = counted(len(rest), "more indented line")
            found.append((rest[0], f"{more} without an enclosing block"))
        return [self._warning("orphan", index, text) for index, text in found]


def _is_orphan(lines: list[str], index: int, header: int | None) -> bool:
    if header is None or not depth(lines[index]):
        return False
    if header < 0:
        return True
    return not (_is_opener(lines[header]) or lines[index].lstrip().startswith(_CONTINUATIONS))


def _is_opener(line: str) -> bool:
    line = line.strip()
    if line.startswith(_OPENER_STARTS) or line.endswith(_OPENER_ENDS):
        return True
    for comment in (" #", " //", " /*", " --"):
        if line.partition(comment)[0].rstrip().endswith(_OPENER_ENDS):
            return True
    words = line.lstrip("} ").replace("(", " ").lower().split()
    if line.count("(") > line.count(")") or line.count("[") > line.count("]"):
        return True
    if not words or line.endswith(";"):
        return False
    numbered = words[0][:-1].isdigit() and words[0][-1] in ".)"
    return (
        numbered or not {words[0], words[-1]}.isdisjoint(_KEYWORDS.split()) or "function" in words
    )


def _gap_text(lines: list[str], index: int, was: list[int]) -> str:
    gap = range(index - blanks_above(lines, index), index)
    now = f"{counted(len(gap), 'blank line')} at {line_range(gap)}"
    before = f"{was[0]} below the line above, {was[-1]} above the line below"
    return (
        f"{now if gap else f'no blank line between {index} and {index + 1}'}, "
        f"was {was[0] if was[0] == was[-1] else before}"
    )


def _capped(gaps: list[tuple[int, str]], most: int) -> list[tuple[int, str]]:
    if len(gaps) <= most:
        return gaps
    more = f"{counted(len(gaps) - most, 'more run')} of blank lines changed"
    return [*gaps[:most], (gaps[most][0], more)]
