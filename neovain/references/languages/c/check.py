"""The check for dangling names in C and C++.

clangd may lack a header, a macro that the build defines, or what a header's includer supplies.
It then misses names that exist, so not every new fault that it finds is one.
"""

import os
import re
from collections.abc import Iterator

from neovain.references.findings import Finding, ProjectEdit, words_on
from neovain.references.languages.c.directives import whole_names
from neovain.references.languages.c.flags import HEADERS, build_spells
from neovain.references.languages.c.renamed import errors_in
from neovain.references.languages.c.symbols import things_among
from neovain.references.resolver import Resolver
from neovain.references.server_check import changed_names, server_findings
from neovain.syntax.document import Document

_INCLUDED = "In included file"


def findings(resolver: Resolver, edit: ProjectEdit) -> list[Finding]:
    found = [e for e in server_findings(resolver, edit) if not e.message.startswith(_INCLUDED)]
    if not found:
        return []
    changed = {name for each in edit.files for name in changed_names(each)}
    old_words = {word for each in edit.files for word in words_on(each.old, each.old_rows())}
    includes = [each for each in found if each.code == "broken_import"]
    names = [e for e in found if e not in includes and not _comes_from_build(resolver, e, changed)]
    is_whole = {d: _is_seen_whole(resolver, edit, d) for d in {each.document for each in names}}
    return [each for each in includes if _is_missing(resolver, edit, each)] + [
        each
        for each in names
        if is_whole[each.document] or not (changed & old_words).isdisjoint(_quoted(each))
    ]


def undefined_functions(resolver: Resolver, deleted: set[str]) -> Iterator[Finding]:
    """While a deleted function is still declared, only the linker would miss it."""
    for name in sorted(deleted):
        for thing in things_among(resolver.server, whole_names(resolver.spelling(name), name)):
            is_function = any(re.search(rf"@F@{name}(#|$)", each.usr) for each in thing.symbols)
            is_own = all(resolver.project.document(place.path) for place in thing.places)
            if is_function and is_own and not thing.is_defined and len(thing.occurrences) > 1:
                message = f"{name} was deleted, but is still declared or used"
                for each in thing.occurrences:
                    yield Finding("still_used", each.document, each.row, name, message)


def _quoted(finding: Finding) -> list[str]:
    """The name at fault. In a macro's expansion, only the message has it."""
    return [finding.name, *re.findall(r"'(\w+)'", finding.message)[:1]]


def _comes_from_build(resolver: Resolver, finding: Finding, changed: set[str]) -> bool:
    """As `-DVERSION=1` in a Makefile does."""
    name = _quoted(finding)[-1]
    if finding.code != "undefined_name" or name in changed:
        return False
    return name.isupper() and build_spells(resolver.project, name)


def _is_missing(resolver: Resolver, edit: ProjectEdit, finding: Finding) -> bool:
    """A library's header may not be installed here, and the build may write one of its own."""
    name = os.path.basename(finding.name.strip('<>"'))
    if any(each.old and os.path.basename(each.old.path) == name for each in edit.files):
        return True
    if not finding.name.startswith('"') or build_spells(
        resolver.project, name.partition(".")[0] + "."
    ):
        return False
    return not edit.before.spelling(finding.name, edit.before.sources(resolver.language))


def _is_seen_whole(resolver: Resolver, edit: ProjectEdit, document: Document) -> bool:
    """Whether clangd has all that the compiler will have for a file."""
    errors = errors_in(resolver.server, [document])[document]
    if any(code == "pp_file_not_found" for _, code, _ in errors):
        return False
    if document.path.endswith(HEADERS) and (includer := _includer(resolver, document)):
        errors = errors_in(resolver.server, [includer])[includer]
        if not any(message.startswith(_INCLUDED) for _, _, message in errors):
            return False
    edited = {each.new: each.old for each in edit.files}
    old = edited[document] if document in edited else edit.before.document(document.path)
    earlier = type(resolver)(edit.before, resolver.language)
    return not (old and errors_in(earlier.server, [old])[old])


def _includer(resolver: Resolver, header: Document) -> Document | None:
    name = os.path.basename(header.path)
    line = re.compile(rf'\s*#\s*include\s*["<](.*/)?{re.escape(name)}[">]')
    found = [d for d in resolver.spelling(name) if any(map(line.match, d.lines))]
    return min(found, key=lambda each: each.path.endswith(HEADERS), default=None)
