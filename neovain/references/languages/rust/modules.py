"""The files that `mod name;` lines stand for."""

import os
import re
from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.references.findings import Finding
from neovain.references.languages.rust.shapes import ancestors, attributes_of, item_named
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.project import Project
from neovain.store.paths import is_under
from neovain.store.projects import folders_up_to_checkout
from neovain.syntax.document import Document
from neovain.syntax.nodes import follow, text_of


def declares_file(occurrence: Occurrence) -> bool:
    item = item_named(occurrence)
    return bool(item and item.type == "mod_item" and not follow(item, "body"))


def missing_modules(project: Project, document: Document) -> Iterator[Finding]:
    """rust-analyzer cannot tell, since it still finds a removed file on disk."""
    for row in document.rows_with("mod", as_word=True):
        for name in re.findall(r"\bmod (\w+);", document.lines[row]):
            for each in filter(declares_file, occurrences(document, name, [row])):
                paths = _possible_files(each)
                if paths and not any(map(project.exists, paths)):
                    yield Finding("broken_import", document, row, name, f"mod {name} has no file")


def move_files(project: Project, declaration: Occurrence, new: str) -> None:
    """Give a module's file and folder its new name."""
    item, old = item_named(declaration), declaration.word
    path = next(filter(project.exists, _possible_files(declaration)), None)
    if not (item and path) or re.search(r"\bpath\s*=", attributes_of(item)):
        return
    folder = path.removesuffix(".rs").removesuffix(f"{os.sep}mod")
    for each in project.paths():
        if each == path or is_under(each, folder):
            renamed = folder[: -len(old)] + new + each[len(folder) :]
            if project.exists(renamed):
                message = f"{project.name_of(renamed)} exists already"
                raise EditFailed("exists", message, "pick another name")
            project.files.rename_path(each, renamed)
            above = folders_up_to_checkout(os.path.dirname(each))
            project.files.drafts.emptied.update(f for f in above if is_under(f, folder))


def _possible_files(declaration: Occurrence) -> list[str]:
    """None, where only the compiler can tell."""
    item, *outer = ancestors(declaration, "mod_item")
    path, attributes = declaration.document.path, attributes_of(item)
    folder = os.path.dirname(path)
    if "cfg" in attributes and "path" in attributes:
        return []
    if given := re.search(r'\bpath\s*=\s*"([^"]*)"', attributes):
        return [] if outer else [os.path.normpath(os.path.join(folder, given[1]))]
    if any("path" in attributes_of(each) for each in outer):
        return []
    names = [text_of(follow(each, "name")) for each in [*reversed(outer), item]]
    # The second place is that for a crate's root and for a mod.rs.
    stems = [os.path.join(each, *names) for each in (path.removesuffix(".rs"), folder)]
    return [each for stem in stems for each in (f"{stem}.rs", os.path.join(stem, "mod.rs"))]
