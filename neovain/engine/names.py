"""When the check for dangling names runs, and for how long. references/check.py is the check."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from neovain.engine.files import LoadedFiles
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import NeovainError
from neovain.references.languages import has_resolver
from neovain.references.refactored import Refactored
from neovain.report.file_diff import FileDiff
from neovain.syntax.languages import language_of
from neovain.system.deadline import Deadline
from neovain.text.drafts import Draft

if TYPE_CHECKING:
    from neovain.syntax.document import Document
    from neovain.syntax.language import Language

SECONDS = 2.0
MOST_LINES = 10_000
"""In a longer file, the check takes ten times as long as the edit, and far more memory."""

_THOROUGH_SECONDS = 120.0
# Numbers, comments on their own lines, and strings that are prose.
_NO_NAMES = r"""\b\d[\w.]*|^\s*(?:#(?: .*)?|//(?: .*)?)$|(["'])(?:(?!\1)[^\\{}\n])*\1"""


class NamesCheck(NamedTuple):
    """What the check found."""

    diagnostics: list[Diagnostic]
    is_whole: bool = False
    """It ran, to its end, on every file whose names may have changed."""


def check_names(
    files: LoadedFiles,
    diffs: Mapping[Draft, FileDiff],
    refactored: Refactored,
    parsed: "Iterable[Document]",
    deadline: Deadline,
    *,
    thorough: bool,
) -> NamesCheck:
    """A refactoring waits for it as `--strict` does, since its promise rests on the check."""
    changed = {
        draft: (language, diff)
        for draft, diff in diffs.items()
        if (language := _language(diff, refactored)) and _may_change_names(diff)
    }
    waits = thorough or refactored.spans_files
    large = [] if waits else [d for d, (_, diff) in changed.items() if _is_large(diff)]
    changed = {draft: each for draft, each in changed.items() if draft not in large}
    message = f"names were not checked, as it has over {MOST_LINES:,} lines; --strict checks them"
    unchecked = [Diagnostic("note", "unchecked", message, draft.name) for draft in large]
    if not changed:
        return NamesCheck(unchecked)
    from neovain.references.check import ChangedFile, as_diagnostics, findings

    paths = files.paths
    listed = [
        ChangedFile(paths[draft.origin or draft], paths[draft], language, diff.edits)
        for draft, (language, diff) in changed.items()
    ]
    seconds = min(_THOROUGH_SECONDS if waits else SECONDS, deadline.remaining * 0.8)
    drafts, found = files.project_drafts(), []
    try:
        with Deadline(seconds, deadline.cancellation).enforced():
            for each in findings(drafts, listed, parsed, refactored):
                found.append(each)
    except (NeovainError, OSError) as error:
        deadline.check()
        message = f"names were not checked: {_cause(error, waits)}"
        unchecked.append(Diagnostic("warning" if waits else "note", "unchecked", message))
    is_whole = not unchecked and all(has_resolver(each.language) for each in listed)
    return NamesCheck(as_diagnostics(found, refactored, drafts) + unchecked, is_whole)


def _is_large(diff: FileDiff) -> bool:
    return len(diff.new.lines) > MOST_LINES


def _language(diff: FileDiff, refactored: Refactored) -> "Language | None":
    """With no resolver, code is looked at only for what `:Delete` and `:RenameFile` leave."""
    language = language_of(diff.revision.name, diff.new.lines or diff.old.lines)
    if not language or language.is_data:
        return None
    is_wanted = has_resolver(language) or refactored.deleted or refactored.has_renamed_files
    return language if is_wanted else None


def _may_change_names(diff: FileDiff) -> bool:
    revision = diff.revision
    if revision.old_name or not (revision.before and revision.after):
        return True
    old, new = diff.old.lines, diff.new.lines
    return any(_code(old[a:b]) != _code(new[c:d]) for a, b, c, d in diff.edits)


def _code(lines: list[str]) -> list[str]:
    def blanked(found: re.Match[str]) -> str:
        """A string with no space may name a module or an export."""
        return found[0] if found[1] and " " not in found[0] else ""

    return [text for line in lines if (text := re.sub(_NO_NAMES, blanked, line).rstrip())]


def _cause(error: NeovainError | OSError, waits: bool) -> str:
    if isinstance(error, OSError):
        return f"cannot read {error.filename}: {error.strerror}"
    if error.kind in ("timeout", "slow_server") and not waits:
        return f"it takes over {SECONDS:g}s here, and --strict waits for it"
    return error.message
