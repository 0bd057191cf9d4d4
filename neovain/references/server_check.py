"""The check for dangling names, by a server's diagnostics before and after an edit."""

import os

from neovain.messages.wording import clip
from neovain.references.findings import FileEdit, Finding, ProjectEdit, words_on
from neovain.references.occurrences import occurrences
from neovain.references.resolver import Resolver
from neovain.references.servers.positions import point_of
from neovain.syntax.definitions import definitions
from neovain.syntax.document import Document


def server_findings(resolver: Resolver, edit: ProjectEdit) -> list[Finding]:
    """The state before is asked about only if there are faults after."""
    documents = [each.new for each in edit.files if each.new]
    for word in sorted({word for each in edit.files for word in changed_names(each)}):
        documents += resolver.spelling(word)
    return new_faults(resolver, edit, [*dict.fromkeys(documents)])


def with_leftovers(resolver: Resolver, edit: ProjectEdit, found: list[Finding]) -> list[Finding]:
    """Add what the cautious rule finds elsewhere, for a server that skips inactive code."""
    seen = {(each.document, each.row) for each in found}
    return found + [e for e in Resolver.findings(resolver, edit) if (e.document, e.row) not in seen]


def new_faults(resolver: Resolver, edit: ProjectEdit, documents: list[Document]) -> list[Finding]:
    if not (found := faults(resolver, documents)):
        return []
    earlier = edit.earlier([*dict.fromkeys(each.document for each in found)])
    return edit.new_among(found, faults(type(resolver)(edit.before, resolver.language), earlier))


def faults(resolver: Resolver, documents: list[Document]) -> list[Finding]:
    server, found = resolver.server, []
    for document, diagnostics in zip(documents, resolver.diagnostics(documents), strict=True):
        for each in diagnostics:
            if code := server.spec.code_of(each):
                start, end = (point_of(document.lines, each["range"][e]) for e in ("start", "end"))
                name = document.text(start, min(end, (start[0] + 1, 0))).strip()
                message = clip(each["message"].partition("\n")[0].rstrip("."), 120)
                found.append(Finding(code, document, start[0], name, message))
    return found


def changed_names(edit: FileEdit) -> set[str]:
    """What another file has to spell, if the edit can have broken it."""
    old, new = edit.old, edit.new
    names = _defined_on(old, {*edit.old_rows()}) if old else set()
    names |= _defined_on(new, {*edit.new_rows()}) if new else set()
    if old and not (new and new.path == old.path):
        folder, name = os.path.split(old.path)
        names |= {name.partition(".")[0], os.path.basename(folder)}
        names |= _defined_on(old, {*range(len(old.lines))})
    elif old and new:  # a word that has left the file may have been exported, or a member
        gone = words_on(old, edit.old_rows()) - words_on(new, edit.new_rows())
        names |= {word for word in gone if not new.rows_with(word, as_word=True)} & _names(
            old, gone
        )
    return names


def _defined_on(document: Document, rows: set[int]) -> set[str]:
    """The blocks outside functions whose heads are on some rows."""
    names: set[str] = set()
    for block in definitions(document) if rows else ():
        bodies = block.bodies if block.is_function or block.role == "type" else []
        last = bodies[-1].opener_end[0] if bodies else block.start[0]
        if not (block.body.is_local or rows.isdisjoint(range(block.start[0], last + 1))):
            names.update(block.path[-2:])  # with its type, which may no longer fit an interface
    return names


def _names(document: Document, words: set[str]) -> set[str]:
    return {w for w in words if any(each.role == "name" for each in occurrences(document, w))}
