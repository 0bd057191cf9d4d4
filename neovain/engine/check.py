"""The check stage: what is newly wrong in the changed files, and whether that stops the edit."""

from collections.abc import Sequence
from typing import NamedTuple

from neovain.messages.diagnostics import Diagnostic, Severity, by_file
from neovain.messages.errors import EditFailed
from neovain.messages.wording import numbered
from neovain.report.comparison import Comparison
from neovain.report.file_diff import FileDiff
from neovain.request import Settings
from neovain.syntax.conflicts import NEW_CONFLICT, stray_marker
from neovain.syntax.language import Language
from neovain.syntax.languages import WITH_PARTS, language_of
from neovain.system.deadline import checkpoint

_MOST_LISTED = 20
_AROUND = 2  # lines


class Checks(NamedTuple):
    """How an edit is checked, which depends on who worked it out."""

    syntax: Severity | None
    """What a new syntax error counts as. Text that is applied as written only draws a warning."""
    layout: bool = False
    """Look for lost spacing and overrun ranges."""
    names: bool = False
    """Look for names that were left dangling."""


def check(
    comparison: Comparison,
    checks: Checks,
    of_steps: Sequence[Diagnostic] = (),
    *,
    thorough: bool = False,
) -> list[Diagnostic]:
    """Give all diagnostics of an edit, the weightiest kind first."""
    syntax = _syntax(comparison, checks.syntax, thorough) if checks.syntax else []
    return [*syntax, *of_steps, *comparison.diagnostics()]


def enforce(diagnostics: list[Diagnostic], comparison: Comparison, settings: Settings) -> None:
    """Raise EditFailed if the diagnostics stop the edit. Only this decides that."""
    errors = [each for each in diagnostics if each.severity == "error"]
    warnings = [each for each in diagnostics if each.severity != "note"]
    if errors and not settings.force:
        first, *others = _texts(errors, comparison)
        is_syntax = errors[0].code == "syntax"
        message = "the result would not parse" if is_syntax else "the result would be broken"
        excerpt = _excerpt(errors[0], comparison) if is_syntax and errors[0].line else []
        hints = [first, *excerpt, *others, "--force writes it anyway"]
        failure = EditFailed(errors[0].code, message, *hints)
    elif warnings and settings.strict:
        hints = [f"WARNING: {text}" for text in _texts(warnings, comparison)]
        failure = EditFailed("strict", "--strict refuses an edit with warnings", *hints)
    else:
        return
    failure.diagnostics = diagnostics
    raise failure


def _syntax(comparison: Comparison, severity: Severity, thorough: bool) -> list[Diagnostic]:
    found = []
    for file in comparison.files:
        checkpoint()
        name, old, new = file.revision.name, file.old.lines, file.new.lines
        language = language_of(name, new)
        if error := _conflict(file, language):
            found.append(error._replace(severity=severity))
        elif new and language:
            from neovain.syntax.checkers.check import check_syntax

            if error := check_syntax(language, old, new, file.edits, thorough=thorough):
                own = severity if error.severity == "error" else error.severity
                found.append(error._replace(severity=own, path=name))
        if name.endswith(WITH_PARTS):
            from neovain.syntax.checkers.check import check_parts

            if error := check_parts(name, old, new):
                found.append(error._replace(severity=severity, path=name))
    return found


def _conflict(file: FileDiff, language: Language | None) -> Diagnostic | None:
    """Prose and strings may well show a whole conflict."""
    name, lines = file.revision.name, file.new.lines
    if not (stray := stray_marker(file.old.lines, lines, file.edits)):
        return None
    row, cause = stray
    if cause == NEW_CONFLICT:
        from neovain.syntax.document import Document
        from neovain.syntax.positions import string_rows

        if not language or language.is_prose or row in string_rows(Document(name, lines), row, row):
            return None
    return Diagnostic("error", "syntax", f"syntax error at line {row + 1}: {cause}", name, row + 1)


def _texts(diagnostics: list[Diagnostic], comparison: Comparison) -> list[str]:
    return by_file(comparison.less_own_name(diagnostics), _MOST_LISTED, diagnostics[0].severity)


def _excerpt(error: Diagnostic, comparison: Comparison) -> list[str]:
    """Nothing is written, so the caller has no other way to see the lines."""
    lines = next(file.new.lines for file in comparison.files if file.revision.name == error.path)
    line = error.line or 1
    numbers = range(max(line - _AROUND, 1), min(line + _AROUND, len(lines)) + 1)
    shown = [number for number in numbers if lines[number - 1].strip()]
    return numbered(lines, shown) if len(shown) > 1 else []
