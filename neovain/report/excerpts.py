"""Print one block: its headline, and as much of its text as there is room for."""

from neovain.messages.wording import clip, counted, line_range
from neovain.report.blocks import ChangedBlock
from neovain.text.align import equal_ahead
from neovain.text.layout import has_body, outdented, unit_starts
from neovain.text.lines import is_blank, text_above, text_below

Detail = tuple[int, int, bool]
"""How many lines to show from each end and from inside, and whether to show the neighbours."""

DETAILS: list[Detail] = [(2, 3, True), (2, 1, True), (1, 1, True), (1, 0, False), (0, 0, False)]
HEADLINE_ONLY = DETAILS[-1]

_ROW_WIDTH = 100
_LABEL_WIDTH = 60


class BlockPrinter:
    """Gives a block's rows at any level of detail."""

    def __init__(
        self,
        block: ChangedBlock,
        old: list[str],
        new: list[str],
        warning: str | None,
        owner: str = "",
    ) -> None:
        self._block, self._old, self._new = block, old, new
        lines, span = (new, block.new) if block.new else (old, block.old)
        self._inner_rows: list[int] = []
        units = []
        if block.kind in ("moved", "deleted", "reindented", "copied", "inserted"):
            if has_body(lines, span.start, span.stop):
                units = unit_starts(lines, span.start, span.stop)
            self._inner_rows = outdented(lines, span.start, span.stop)[:3] + units[:3]

        self._head = [title(block) + (f" in {owner}" if owner else "") + label(lines[span.start])]
        if units and block.kind in ("moved", "deleted"):
            self._head[0] += f" +{len(units)} more at this indent"
        if passed := block.passed:
            way = "down" if passed.start < block.new.start else "up"
            size = counted(len(passed), "line")
            self._head.append(f"  {way} past {size}: {line_range(passed)}{label(new[passed[0]])}")
        if warning:
            self._head.append(f"  WARNING: {warning}")

    def rows(self, detail: Detail) -> list[str]:
        return self._head + self.excerpt(detail)

    def excerpt(self, detail: Detail) -> list[str]:
        ends, inner, neighbours = detail
        if not ends:
            return []
        block, old, new = self._block, self._old, self._new
        inner_rows = self._inner_rows[:inner]
        rows = []
        if block.kind in ("deleted", "changed"):
            partners = _partners(block.old, block.new, new)
            rows += _excerpt("-", old, block.old, ends, inner_rows, partners)
        if block.new:
            partners = _partners(block.new, block.old, old) if block.kind == "changed" else None
            rows += _excerpt("+", new, block.new, ends, inner_rows, partners)
        if neighbours:
            above = text_above(new, block.new.start)
            if above >= 0:
                rows.insert(0, _row(" ", above, new[above]))
            rows.append(_row_below(new, block.new.stop))
        return rows


def kind_and_size(block: ChangedBlock) -> str:
    size = counted(len(block.old or block.new), "line")
    if block.old and block.new and len(block.new) != len(block.old):
        size += f" to {len(block.new)}"
    return f"{block.kind} {size}"


def title(block: ChangedBlock) -> str:
    if not (block.old and block.new):
        return f"{kind_and_size(block)}: {line_range(block.old or block.new)}"
    shift = f", indent {block.shift}" if block.shift else ""
    return f"{kind_and_size(block)}: {line_range(block.old)} -> {line_range(block.new)}{shift}"


def label(line: str) -> str:
    return f"  ({clip(line.strip(), _LABEL_WIDTH)})"


def _partners(span: range, other: range, lines: list[str]) -> list[str] | None:
    return lines[other.start : other.stop] if len(span) == len(other) else None


def _excerpt(
    sign: str,
    lines: list[str],
    span: range,
    ends: int,
    inner_rows: list[int],
    partners: list[str] | None,
) -> list[str]:
    shown = {span[0], span[-1], *inner_rows}
    if len(span) <= 2 * ends + 1:
        shown.update(span)
    elif ends > 1:
        shown.update((text_below(lines, span[0]), text_above(lines, span[-1])))
    rows = []
    previous = span.start
    for index in sorted(shown):
        if text_below(lines, previous) < index:
            rows.append("   ...")
        text = lines[index]
        if partners and not is_blank(text):
            text = _from_difference(text, partners[index - span.start])
        rows.append(_row(sign, index, text))
        previous = index
    return rows


def _from_difference(text: str, other: str) -> str:
    """Skip ahead in a line whose change would be cut off."""
    same = equal_ahead(text, other, 0, 0, min(len(text), len(other)))
    return "..." + text[same - 20 : same + _ROW_WIDTH] if same >= 80 and text != other else text


def _row(sign: str, index: int, text: str) -> str:
    return clip(f"  {sign}{index + 1}:{text[:_ROW_WIDTH]}", _ROW_WIDTH)


def _row_below(lines: list[str], stop: int) -> str:
    below = text_below(lines, stop - 1)
    if below < len(lines):
        return _row(" ", below, lines[below])
    blanks = f", after {counted(below - stop, 'blank line')}" if below > stop else ""
    return f"   (end of file{blanks})"
