"""The check for dangling names: what an edit has newly broken, in any file of its project."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from neovain.messages.diagnostics import Diagnostic, Severity
from neovain.messages.wording import a_few
from neovain.references.drafts import ProjectDrafts
from neovain.references.findings import FileEdit, Finding, ProjectEdit
from neovain.references.languages import resolver_for
from neovain.references.project import Project, root_of
from neovain.references.refactored import Refactored
from neovain.references.snapshot import Snapshot
from neovain.syntax.document import Document
from neovain.syntax.language import Language
from neovain.text.lines import Region


class ChangedFile(NamedTuple):
    """A file whose names may mean something else now. The paths differ if it was renamed."""

    old_path: str
    new_path: str
    language: Language
    regions: list[Region]


def findings(
    drafts: ProjectDrafts,
    files: list[ChangedFile],
    parsed: Iterable[Document],
    refactored: Refactored,
) -> Iterator[Finding]:
    """`parsed` are the documents that steps have left, which saves parsing them again."""
    documents = {(each.path, id(each.lines)): each for each in parsed}
    before = Snapshot(drafts, lambda draft: draft.old, documents)
    after = Snapshot(drafts, lambda draft: draft.new, documents)
    groups: defaultdict[tuple[str, str], list[ChangedFile]] = defaultdict(list)
    for file in files:
        groups[root_of(file.new_path, drafts.workspace), file.language.family[0]].append(file)
    for (root, _), its_files in groups.items():
        old, new = Project(root, before), Project(root, after)
        edits = [
            FileEdit(old.document(each.old_path), new.document(each.new_path), each.regions)
            for each in its_files
        ]
        yield from resolver_for(new, its_files[0].language).findings(
            ProjectEdit(old, new, edits, refactored)
        )


def as_diagnostics(
    found: list[Finding], refactored: Refactored, drafts: ProjectDrafts
) -> list[Diagnostic]:
    """One for each message in a file. It names the file, which the edit may have left alone."""
    groups: defaultdict[tuple[Document, str], list[Finding]] = defaultdict(list)
    for each in sorted(found, key=lambda each: (each.document.name, each.row)):
        is_readable = drafts.workspace.holds(each.document.path)
        groups[each.document, each.message if is_readable else "the edit breaks it"].append(each)
    diagnostics = []
    for (document, message), (first, *others) in groups.items():
        rows = [str(row + 1) for row in dict.fromkeys(e.row for e in others) if row != first.row]
        also = f" (also at {a_few(rows)})" if rows else ""
        text = f"line {first.row + 1}: {message}{also}"
        severity = _severity(first, refactored)
        diagnostics.append(Diagnostic(severity, first.code, text, document.name, first.row + 1))
    return diagnostics


def _severity(finding: Finding, refactored: Refactored) -> Severity:
    if finding.code == "unused_import":
        return "note"
    if finding.code == "still_used":
        return "warning"
    if finding.code == "broken_import" and refactored.has_renamed_files:
        return "error"
    if finding.code == "bad_call" and refactored.has_changed_calls:
        return "error"
    quoted = re.findall(r"(?<=['`])[\w$]+(?=['`])", finding.message)[:1]
    is_ours = not refactored.names.isdisjoint([*re.findall(r"[\w$]+", finding.name), *quoted])
    return "error" if is_ours else "warning"
