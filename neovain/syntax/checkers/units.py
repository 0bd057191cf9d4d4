"""Widen edits to runs of whole statements, which can be parsed without the rest of the file.

The boundaries are guessed from the layout. A wrong guess shows itself: the old text between them
does not parse.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import compress, groupby, pairwise
from operator import not_

from neovain.syntax.checkers import Checker, Fault
from neovain.syntax.checkers.rename_only import same_shape
from neovain.system.deadline import checkpoint
from neovain.text.lines import Region

_NO_CODE = 1 << 30
_CLAUSES = ("else", "elif", "except", "finally", "end", "done", "fi", "esac")
_TRIES = 8


class Unit:
    """A run of whole statements."""

    def __init__(self, row: int, lines: list[str], depth: int) -> None:
        self.row = row
        self.lines = lines
        self.depth = depth


def check_units(
    checker: Checker, old: list[str], new: list[str], edits: list[Region], limit: float
) -> tuple[bool, Fault | None]:
    """Whether the units around the edits clear them, and else the new error that they show."""
    edits = [(a, b, c, d) for a, b, c, d in edits if not same_shape(old[a:b], new[c:d], checker)]
    suspect = None
    for wide in (False, True) if checker.heads else (True,):
        changes = _changed_units(old, new, edits, checker, wide=wide)
        if is_larger([line for _, came in changes for unit in came for line in unit.lines], limit):
            break
        signs = [[_first(checker.possible_fault, units) for units in change] for change in changes]
        if not any(before or after for before, after in signs):
            return not checker.may_lack_token(new, edits), None
        faults = [
            (before, after and _first(checker.unit_fault, came))
            for (before, after), (_, came) in zip(signs, changes, strict=True)
        ]
        # A wide unit may hold an old error as well, which the narrow one left out.
        is_broken = any(after for _, after in faults)
        suspect = _introduced(faults, old, new) or (suspect if is_broken else None)
    return False, suspect


def is_larger(lines: list[str], size: float) -> bool:
    return len(lines) > size or len(lines) + sum(map(len, lines)) > size


def _first(find: Callable[[list[str], int], Fault | None], units: list[Unit]) -> Fault | None:
    for unit in units:
        checkpoint()
        if fault := find(unit.lines, unit.depth):
            return unit.row + fault[0], fault[1]
    return None


def _introduced(
    faults: list[tuple[Fault | None, Fault | None]], old: list[str], new: list[str]
) -> Fault | None:
    """The first error in a region that had none, unless it only moved there."""
    known = {line_of(before, old) for before, _ in faults if before}
    fresh = (after for before, after in faults if after and not before)
    return next((fault for fault in fresh if line_of(fault, new) not in known), None)


def line_of(fault: Fault, lines: list[str]) -> str:
    return lines[min(fault[0], len(lines) - 1)].strip()


def _changed_units(
    old: list[str], new: list[str], edits: list[Region], checker: Checker, *, wide: bool
) -> list[tuple[list[Unit], list[Unit]]]:
    """For each changed region, the units that went and those that came, less those that moved."""
    regions = _UnitBounds(checker, wide).regions(old, new, edits)
    if len(regions) == 1 and len(edits) == 1:
        ((a, b, c, d, depth),) = regions
        return [([Unit(a, old[a:b], depth)], [Unit(c, new[c:d], depth)])]
    gone = [_split(old, a, b, depth, checker) for a, b, _, _, depth in regions]
    came = [_split(new, c, d, depth, checker) for _, _, c, d, depth in regions]
    moved = _moved(_movable(gone, checker), _movable(came, checker), checker)
    return [
        (_without(olds, moved), _without(news, moved))
        for olds, news in zip(gone, came, strict=True)
    ]


class _UnitBounds:
    """Where units start and stop. Wide ones run from one top-level definition to another."""

    def __init__(self, checker: Checker, wide: bool) -> None:
        self.heads = checker.heads
        self.wide = wide

    def regions(
        self, old: list[str], new: list[str], edits: list[Region]
    ) -> list[tuple[int, int, int, int, int]]:
        """Each is an edit and the depth of its statements. No line of it is shallower."""
        nests = self.heads and not self.wide
        pending = [
            (a, b, c, d, min(_depth(old[a:b]), _depth(new[c:d])) if nests else 0)
            for a, b, c, d in reversed(edits)
        ]
        done: list[tuple[int, int, int, int, int]] = []
        while pending:
            a, b, c, d, depth = pending.pop()
            floor = done[-1][1] if done else 0
            if not (self._leads(old, a, depth) and self._leads(new, c, depth)):
                start, depth = self._start(old, a, floor, depth)
                if start is None and done:
                    a, _, c, _, outer = done.pop()
                    pending.append((a, b, c, d, min(depth, outer)))
                    continue
                a, c, depth = (0, 0, 0) if start is None else (start, c - a + start, depth)
            stop = self._stop(old, b, pending[-1][0] if pending else len(old), depth)
            if stop is None and pending:
                _, b, _, d, other = pending.pop()
                pending.append((a, b, c, d, min(depth, other)))
                continue
            stop = len(old) if stop is None else stop
            done.append((a, stop, c, d - b + stop, depth))
        return done

    def _leads(self, lines: list[str], row: int, depth: int) -> bool:
        """Is a definition at this depth the next thing from `row` on?"""
        for line in lines[row : row + 4]:
            if line:
                return _indent(line) == depth and line.startswith(self.heads, depth)
        return row + 4 > len(lines) and not depth and bool(self.heads)

    def _start(self, lines: list[str], row: int, floor: int, depth: int) -> tuple[int | None, int]:
        for start in range(row - 1, floor - 1, -1):
            if (indent := _indent(lines[start])) <= depth:
                depth = indent
                if self._opens(lines, start, depth):
                    return start, depth
        return None, depth

    def _stop(self, lines: list[str], row: int, ceiling: int, depth: int) -> int | None:
        for stop in range(row, ceiling):
            indent = _indent(lines[stop])
            if indent < depth or (indent == depth and self._opens(lines, stop, depth)):
                return stop
            if indent == depth > 0 and _is_statement(lines[stop][depth:]):
                return stop
        return None

    def _opens(self, lines: list[str], row: int, depth: int) -> bool:
        if depth == _NO_CODE:
            return False
        if lines[row].startswith(self.heads, depth):
            return True
        if depth or (self.wide and self.heads):
            return False
        return not lines[row - 1] and _is_statement(lines[row])


def _indent(line: str) -> int:
    code = line.lstrip()
    return len(line) - len(code) if code and code[0] != "#" else _NO_CODE


def _depth(lines: list[str]) -> int:
    depth = _NO_CODE
    for line in lines:
        if not (depth := min(depth, _indent(line))):
            break
    return depth


def _is_statement(code: str) -> bool:
    """As opposed to the rest of one."""
    return code[:1].isidentifier() and code.split()[0].partition(":")[0] not in _CLAUSES


def _split(lines: list[str], start: int, stop: int, depth: int, checker: Checker) -> list[Unit]:
    """Cut before each top-level definition that follows a blank line."""
    heads = () if depth else checker.heads
    below_blanks = compress(range(start + 1, stop), map(not_, lines[start:stop]))
    cuts = [row for row in below_blanks if lines[row].startswith(heads)]
    return [Unit(a, lines[a:b], depth) for a, b in pairwise([start, *cuts, stop]) if a < b]


def _without(units: list[Unit], moved: set[Unit]) -> list[Unit]:
    """Neighbours that remain are joined again, in case they were cut inside a string."""
    runs = [list(run) for is_moved, run in groupby(units, moved.__contains__) if not is_moved]
    return [
        Unit(run[0].row, [line for unit in run for line in unit.lines], run[0].depth)
        for run in runs
    ]


def _movable(regions: list[list[Unit]], checker: Checker) -> list[Unit]:
    """Definitions at the top level, which parse the same wherever they stand."""
    return [u for units in regions for u in units if u.lines[0].startswith(checker.heads)]


def _moved(gone: list[Unit], came: list[Unit], checker: Checker) -> set[Unit]:
    texts = {unit: "\n".join(unit.lines).rstrip("\n") for unit in gone + came}
    by_text = defaultdict(list)
    for unit in gone:
        # An odd count means that the unit was cut inside a string.
        if not (texts[unit].count('"""') % 2 or texts[unit].count("'''") % 2):
            by_text[texts[unit]].append(unit)
    moved, rest = set(), []
    for unit in came:
        if twins := by_text.get(texts[unit]):
            moved |= {unit, twins.pop()}
        else:
            rest.append(unit)

    by_length: defaultdict[int, list[Unit]] = defaultdict(list)
    for text, twins in by_text.items():
        if twins:
            by_length[text.count("\n") + 1] += twins
    for unit in rest:
        length = texts[unit].count("\n") + 1
        for twin in by_length[length][:_TRIES]:
            if same_shape(twin.lines[:length], unit.lines[:length], checker):
                by_length[length].remove(twin)
                moved |= {unit, twin}
                break
    return moved
