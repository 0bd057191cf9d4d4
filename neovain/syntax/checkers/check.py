"""Find a syntax error that an edit introduced, parsing as little of the file as will settle it."""

from collections.abc import Callable

from neovain.messages.diagnostics import Diagnostic
from neovain.syntax.checkers import Fault, checker_for
from neovain.syntax.checkers.rename_only import same_shape
from neovain.syntax.checkers.units import Unit, changed_units
from neovain.syntax.language import Language
from neovain.system.deadline import checkpoint
from neovain.text.lines import Region

_LIMIT = 1 << 20
_CLIP = 100
_SKIPPED = Diagnostic(
    "note", "unchecked", "the syntax was not checked, as over 1 MB changed; --strict checks it"
)


def check_syntax(
    language: Language,
    old: list[str],
    new: list[str],
    edits: list[Region],
    *,
    thorough: bool = False,
) -> Diagnostic | None:
    """`edits` turn `old` into `new`. Parts can clear them, but it takes the whole to blame them."""
    checker = checker_for(language)
    if not checker or not edits:
        return None

    suspect = None
    if checker.has_units and old:
        edits = [
            (a, b, c, d) for a, b, c, d in edits if not same_shape(old[a:b], new[c:d], checker)
        ]
        for wide in (False, True):
            changes = changed_units(old, new, edits, checker, wide=wide)
            if not thorough and _is_large([unit.lines for _, came in changes for unit in came]):
                break
            faults = [
                (_first(checker.doubt, gone), _first(checker.unit_fault, came))
                for gone, came in changes
            ]
            if not any(before or after for before, after in faults):
                return None
            # A wide unit may hold an old error as well, which the narrow one left out.
            is_broken = any(after for _, after in faults)
            suspect = _introduced(faults, old, new) or (suspect if is_broken else None)

    if not thorough and _is_large([new]):
        return _describe(suspect, new) or _SKIPPED
    after = checker.fault(new)
    if after and old and (before := checker.fault(old)):
        if checker.has_units:
            is_copy = suspect and _line(suspect, new) == _line(before, old)
            after = None if is_copy else suspect
        elif before[0] < edits[-1][1] or len(new) - after[0] <= len(old) - before[0]:
            after = None  # these parsers stop at the first error, and that may be the old one
    return _describe(after, new)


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
    known = {_line(before, old) for before, _ in faults if before}
    fresh = (after for before, after in faults if after and not before)
    return next((fault for fault in fresh if _line(fault, new) not in known), None)


def _line(fault: Fault, lines: list[str]) -> str:
    return lines[min(fault[0], len(lines) - 1)].strip()


def _is_large(texts: list[list[str]]) -> bool:
    return sum(sum(map(len, lines)) + len(lines) for lines in texts) > _LIMIT


def _describe(fault: Fault | None, lines: list[str]) -> Diagnostic | None:
    if not fault:
        return None
    row = min(fault[0], len(lines) - 1)
    while row and not lines[row].strip():
        row -= 1
    message = f"syntax error at line {row + 1}: {_clip(fault[1])}: {_clip(lines[row].strip())}"
    return Diagnostic("error", "syntax", message, line=row + 1)


def _clip(text: str) -> str:
    shown = "".join(char if char.isprintable() else " " for char in text[:_CLIP])
    return shown + "..." * (len(text) > _CLIP)
