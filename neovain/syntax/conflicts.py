"""The markers that a merge leaves where it could not decide."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from neovain.text.lines import Region

NEW_CONFLICT = "a merge conflict"

_MARKER = r"(?:<{7}|>{7}|\|{7})(?: |$)|={7}$"
_STARTS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def conflicts(lines: list[str], starts: Iterable[int]) -> Iterator[range]:
    """The rows of each conflict. `starts` are the rows that may open one."""
    for start in (row for row in starts if _sign(lines[row]) == "<"):
        end = next((row for row in range(start, len(lines)) if _sign(lines[row]) == ">"), None)
        if end:
            yield range(start, end + 1)


def stray_marker(old: list[str], new: list[str], edits: list[Region]) -> tuple[int, str] | None:
    """The row of a conflict that the edits brought, or of a marker whose fellows they took away."""
    went = _signs(line for a, b, _, _ in edits for line in old[a:b])
    came = _signs(line for _, _, c, d in edits for line in new[c:d])
    if came["<"] > went["<"] and came[">"] > went[">"]:
        rows = (row for _, _, c, d in edits for row in range(c, d) if _sign(new[row]) == "<")
        return next(rows), NEW_CONFLICT
    if not went - came:
        return None
    before, after = _signs(old), _signs(new)
    if not (before["<"] and before["<"] == before[">"] <= before["="]):
        return None
    headings = before["="] - before["<"]  # underlined with the same signs
    counts = {"<": after["<"], "=": max(after["="] - headings, 0), ">": after[">"], "|": after["|"]}
    whole = min(counts["<"], counts["="], counts[">"])
    left = [sign for sign, count in counts.items() if count > whole]
    rows = (row for row, line in enumerate(new) if _sign(line) in left)
    return (next(rows), "a merge conflict is only half resolved") if left else None


def _signs(lines: Iterable[str]) -> Counter[str]:
    return Counter(_sign(line) for line in lines if line.startswith(_STARTS))


def _sign(line: str) -> str:
    return line[0] if line.startswith(_STARTS) and re.match(_MARKER, line) else ""
