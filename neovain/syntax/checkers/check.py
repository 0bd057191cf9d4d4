"""Find a syntax error that an edit introduced, parsing as little of the file as will settle it."""

from typing import TYPE_CHECKING

from neovain.messages.diagnostics import Diagnostic
from neovain.syntax.checkers import Checker, Fault
from neovain.syntax.checkers.brackets import brace_left_open
from neovain.syntax.checkers.rename_only import is_one_renaming
from neovain.syntax.checkers.units import check_units, is_larger
from neovain.syntax.language import Language
from neovain.text.diff import diff_lines
from neovain.text.lines import Region

if TYPE_CHECKING:
    from neovain.syntax.parts import PartRows

_LIMIT = 1 << 20
_CLIP = 100
_SKIPPED = Diagnostic(
    "note", "unchecked", "the syntax was not checked, as over 1 MB changed; --strict checks it"
)


def checker_for(language: Language) -> Checker | None:
    """None where any text is valid."""
    if (checker := language.checker()) or language.accepts_any_text:
        return checker
    from neovain.syntax.checkers.grammar import GrammarChecker

    return GrammarChecker(language)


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

    limit = float("inf") if thorough else _LIMIT
    suspect = None
    if checker.has_units and old and is_larger(new, checker.small_size):
        is_clear, suspect = check_units(checker, old, new, edits, limit)
        if is_clear:
            return None
    elif checker.has_units and is_one_renaming(old, new, edits, checker):
        return None
    if is_larger(new, limit):
        return _describe(suspect, new, edits) or _SKIPPED
    return _describe(checker.introduced(old, new, edits), new, edits)


def check_parts(name: str, old: list[str], new: list[str]) -> Diagnostic | None:
    """Check each script, style or cell that has changed, in its own language."""
    from neovain.syntax.parts import as_code, regions

    def code(lines: list[str], region: "PartRows") -> list[str]:
        own = as_code(name, lines, region)[region.rows.start : region.rows.stop]
        return [line.replace("await ", "") for line in own]  # a cell may have it anywhere

    earlier = [(region.name, code(old, region)) for region in regions(name, old)]
    changed = [(region, code(new, region)) for region in regions(name, new)]
    for each in [(region.name, lines) for region, lines in changed]:
        if each in earlier:
            earlier.remove(each)
            changed = [(region, lines) for region, lines in changed if (region.name, lines) != each]
    for region, after in changed:
        before = next((lines for own, lines in earlier if own == region.name), [])
        checker = region.language and checker_for(region.language)
        if checker and (
            fault := checker.introduced(before, after, diff_lines(before, after).edits)
        ):
            return _describe((region.rows.start + fault[0], fault[1]), new, [])
    return None


def _describe(fault: Fault | None, lines: list[str], edits: list[Region]) -> Diagnostic | None:
    if not fault:
        return None
    row = min(fault[0], len(lines) - 1)
    if fault[1] == "'{' was never closed":
        row = max(row, brace_left_open(lines, edits) or 0)
    while row and not lines[row].strip():
        row -= 1
    message = f"syntax error at line {row + 1}: {_clip(fault[1])}: {_clip(lines[row].strip())}"
    return Diagnostic("error", "syntax", message, line=row + 1)


def _clip(text: str) -> str:
    shown = "".join(char if char.isprintable() else " " for char in text[:_CLIP])
    return f"{shown}..." if len(text) > _CLIP else shown
