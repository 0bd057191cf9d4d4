"""What a move, a deletion or a new path may leave dangling, where nothing repairs imports."""

import os
import re
from collections.abc import Collection, Iterator

from neovain.messages.wording import a_few
from neovain.references.cautious.lookup import Lookup
from neovain.references.cautious.modules import is_file_own
from neovain.references.cautious.names import Name, names_in
from neovain.references.cautious.sorting import uses_at
from neovain.references.findings import FileEdit, Finding, ProjectEdit, words_on
from neovain.references.occurrences import Occurrence
from neovain.references.project import Project
from neovain.references.uses import place
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.language import Language
from neovain.syntax.nodes import COMMENT


def after_move(
    project: Project, blocks: list[Block], destination: Document, *, keeps_original: bool
) -> Iterator[str]:
    """Warnings, worked out before any text has moved."""
    source, lookup = blocks[0].document, Lookup(project, blocks[0].language)
    rows = {row for block in blocks for row in range(block.first, block.last + 1)}
    stays_in_package = _is_same_package(lookup, source, destination)

    def is_moved(each: Occurrence) -> bool:
        return each.document is source and each.row in rows

    def is_in_sight(name: Name) -> bool:
        return name.level == "top" and stays_in_package and not is_file_own(name)

    for word in dict.fromkeys([] if keeps_original else [b.path[-1] for b in blocks if b.name]):
        declared = [each for each in _declared(lookup, source, word) if is_moved(each.occurrence)]
        if declared and not is_in_sight(declared[0]):
            uses = uses_at(lookup, declared[0].occurrence)
            if left := [each for each in uses.taking(uses.unsure) if not is_moved(each)]:
                places = a_few([*dict.fromkeys(map(place, left))])
                yield f"only the text of {word} moved; check its uses at {places}"
    needed = [
        word
        for word in sorted(words_on(source, iter(rows)))
        if any(is_moved(each.occurrence) and each.role == "bare" for each in names_in(source, word))
        if any(
            not is_moved(each.occurrence) and (each.role == "import" or not is_in_sight(each))
            for each in _needs(lookup, source, word, rows)
        )
        if not any(each.level == "top" for each in names_in(destination, word))
    ]
    imports = [line for line in _unnamed_imports(source, rows) if line not in destination.lines]
    if needs := needed + [line.strip() for line in imports]:
        yield f"in {destination.name}, the text may lack what it had here: {a_few(needs)}"


def after_edit(edit: ProjectEdit, language: Language) -> Iterator[Finding]:
    """The uses that remain of what a call has deleted, and of the paths that it has changed."""
    before, after = Lookup(edit.before, language), Lookup(edit.after, language)
    for file in edit.files:
        yield from _of_deleted(edit, file, before, after, edit.refactored.deleted)
        old, new = file.old, file.new
        if edit.refactored.has_renamed_files and old and new and old.path != new.path:
            yield from _of_renamed(after, old, new)


def _declared(lookup: Lookup, document: Document, word: str) -> list[Name]:
    """Less the variables of functions."""
    found = [each for each in names_in(document, word) if lookup.is_declaration(each)]
    return [each for each in found if each.level != "local" or each.scope == document.root]


def _needs(lookup: Lookup, source: Document, word: str, rows: set[int]) -> Iterator[Name]:
    """The imports and the declarations that a word leans on in some rows."""
    for name in names_in(source, word):
        if name.role == "bare" and name.occurrence.row in rows:
            meaning = lookup.meaning(name) or []
            if not meaning or meaning[0].document is not source:
                yield from (each for each in names_in(source, word) if each.role == "import")
            yield from meaning


def _unnamed_imports(source: Document, rows: set[int]) -> Iterator[str]:
    """Go's imports spell a path, whose last word the code then uses."""
    if source.language and source.language.modules == "folders":
        text = "\n".join(source.lines[row] for row in rows)
        for line in source.lines:
            found = re.fullmatch(r'(?:import)?\s+"(?:\S*/)?(\w+)"', line)
            if found and re.search(rf"\b{found[1]}\.", text):
                yield line


def _is_same_package(lookup: Lookup, source: Document, destination: Document) -> bool:
    """A new file takes over the package of its neighbour."""
    if not destination.lines:
        is_neighbour = os.path.dirname(source.path) == os.path.dirname(destination.path)
        is_global = not lookup.modules.package_of(source)
        return is_global or (
            is_neighbour and lookup.language.opening_names_folder and bool(lookup.language.opening)
        )
    return lookup.modules.package_of(source) == lookup.modules.package_of(destination)


def _of_deleted(
    edit: ProjectEdit, file: FileEdit, before: Lookup, after: Lookup, deleted: Collection[str]
) -> Iterator[Finding]:
    if not (file.old and deleted):
        return
    rows, edits = set(file.old_rows()), {each.new: each for each in edit.files}
    for word in sorted(words_on(file.old, iter(rows)).intersection(deleted)):
        dangling = [each for each in after.names(word) if not after.meaning(each)]
        gone = (
            [e for e in _declared(before, file.old, word) if e.occurrence.row in rows]
            if dangling
            else []
        )
        if not gone:
            continue
        uses = uses_at(before, gone[0].occurrence)
        sure = {(each.document.path, each.row) for each in uses.sure}
        used = {(each.document.path, each.row) for each in uses.taking(uses.unsure)}
        for name in dangling:
            its, row = edits.get(name.document), name.occurrence.row
            path = its.old.path if its and its.old else name.document.path
            was_at = {(path, old) for old in (its.was_at(row) if its else [row])}
            if was_at & used:
                verb = "is" if was_at & sure else "may be"
                message = f"{word} was deleted, but {verb} still used"
                yield Finding("still_used", name.document, row, word, message)


def _of_renamed(lookup: Lookup, old: Document, new: Document) -> Iterator[Finding]:
    language = lookup.language
    (folder, file), (new_folder, new_file) = os.path.split(old.path), os.path.split(new.path)
    stem = os.path.splitext(file)[0]
    if language.modules == "folders" or stem in language.index_files.split():
        stem = os.path.basename(folder) if folder != new_folder else ""
    if language.file_names_class and file != new_file:
        for name in _declared(lookup, new, stem):
            message = f"{stem} may have to be in a file of its name"
            yield Finding("still_used", new, name.occurrence.row, stem, message)
    for row, line in enumerate(new.lines if folder != new_folder else []):
        is_relative = re.search(r"""["']\.\.?/|require_relative|include\s*\"""", line)
        is_package = language.package and re.match(language.package, line)
        if (is_relative or is_package) and line in old.lines and language.modules != "folders":
            yield Finding("still_used", new, row, "", "this was written for the file's old folder")
    for document in lookup.spelling(stem) if stem else ():
        for row in document.rows_with(stem):
            line = document.lines[row]
            if _names_file(line, stem, language) and not _is_updated(line, old, new):
                yield Finding("still_used", document, row, stem, f"this may mean {old.name}")


def _names_file(line: str, stem: str, language: Language) -> bool:
    name = re.escape(stem)
    is_import = re.match(rf"\s*(?:{language.header})", line) or re.search(
        r"\b(from|require|import|mod)\b", line
    )
    if re.match(COMMENT, line) or (language.file_names_class and f"{stem}.php" not in line):
        return False
    as_path = (
        rf"""[/"'<]{name}\.({"|".join(map(re.escape, language.suffixes))}|js|c)\b|/{name}["']"""
    )
    return bool(
        re.search(as_path, line)
        or (is_import and re.search(rf"""(["'./]|mod ){name}["';/]|\s{name}\.\w+$""", line))
    )


def _is_updated(line: str, old: Document, new: Document) -> bool:
    """Whether it spells the new folder before a name that has stayed the same."""
    folder, file = os.path.split(os.path.splitext(new.path)[0])
    is_same = file == os.path.splitext(os.path.basename(old.path))[0]
    return is_same and bool(
        re.search(rf"\b{re.escape(os.path.basename(folder))}[./]{re.escape(file)}\b", line)
    )
