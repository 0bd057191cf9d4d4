"""The changes of a rename, and the look at its result."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.references.cautious.doubts import is_well_known
from neovain.references.cautious.lookup import Lookup
from neovain.references.cautious.names import Name, names_in
from neovain.references.cautious.sorting import CautiousUses
from neovain.references.occurrences import Changes, Location, Occurrence, replacing
from neovain.references.project import Project
from neovain.references.uses import Uses, listed
from neovain.syntax.points import TextEdit


def changes_for(uses: Uses, taken: list[Occurrence], new: str) -> Changes:
    if not isinstance(uses, CautiousUses):
        return replacing(taken, new)
    if uses.obstacle:
        hint = f"`:Rename! {uses.name} {new}` changes the word in the FILEs all the same"
        raise EditFailed("foreign", uses.obstacle, hint)
    changes: Changes = defaultdict(list)
    for each in taken:
        roles = uses.roles.get(each, [])
        is_half = len(roles) == 1 and roles[0].is_shorthand
        changes[each.document].append(spelled_out(roles[0], new) if is_half else each.replaced(new))
    return changes


def spelled_out(name: Name, new: str) -> TextEdit:
    """Change the key or the variable of a shorthand, and keep the other."""
    each, language = name.occurrence, name.language
    key, variable = (new, name.word) if name.role in ("key", "argument") else (name.word, new)
    start = name.document.point(language.shorthand_start(name.node).start_point)
    start = min(start, (each.row, each.column))
    modifiers = name.document.text(start, (each.row, each.column))
    has_colon = language.key_separator == ": " and each.after.startswith(":")  # Ruby's `f(size:)`
    end = each.row, each.column + len(name.word) + has_colon
    return start, end, key + language.key_separator + modifiers + variable


def finish(project: Project, uses: Uses, changes: Changes, new: str) -> list[str]:
    """Call this once the changes are made. It gives lines for the report, or raises EditFailed."""
    if not isinstance(uses, CautiousUses):
        return []
    _refuse_collisions(project, uses, changes, new)
    return _rename_class_file(project, uses, new)


def _refuse_collisions(project: Project, uses: CautiousUses, changes: Changes, new: str) -> None:
    """No name that was changed may mean a declaration that was not, or the other way round."""
    assert uses.start.document.language
    lookup, changed = Lookup(project, uses.start.document.language), set(_places(changes, new))
    documents = [*changes] if uses.is_local else lookup.spelling(new)
    names = [name for document in documents for name in names_in(document, new)]
    ours = [name for name in names if name.occurrence.location in changed]
    declared = [each for each in ours if each.level and each.level != "member"]
    for name in names:
        is_changed = name.occurrence.location in changed
        meaning = lookup.meaning(name) if name.role != "key" or not uses.is_local else None
        others = [e for e in meaning or () if (e.occurrence.location in changed) != is_changed]
        if not is_changed:
            others += [each for each in declared if _overlap(name, each)]
        if others:
            pair = [name, others[0]] if not is_changed else [others[0], name]
            message = f"{new} is in use there, and the two would collide or capture each other"
            raise EditFailed(
                "collision", message, *listed([pair[0].occurrence]), "pick another name"
            )
    _refuse_other_meaning(uses, ours, new)


def _refuse_other_meaning(uses: CautiousUses, ours: list[Name], new: str) -> None:
    """A first letter can make a name a tag, a constant or private, and some names are called."""
    language = next(iter(uses.roles.values()))[0].language
    before = {(each.level, each.spaces) for found in uses.roles.values() for each in found}
    is_same = all((each.level, each.spaces) in before for each in ours)
    is_same = is_same and len({each.occurrence for each in ours}) >= len(uses.sure)
    if language.modules == "folders" and any(each.level and each.is_private for each in ours):
        is_same = is_same and len({os.path.dirname(each.document.path) for each in ours}) == 1
    if uses.name[0].isupper() != new[0].isupper() and not is_same:
        message = f"in {language.name}, the case of its first letter would change what {new} means"
        raise EditFailed("collision", message, "pick another name")
    if language.is_nominal and any(each.level == "member" and is_well_known(each) for each in ours):
        message = f"{language.name} gives a member named {new} a meaning of its own"
        raise EditFailed("collision", message, "pick another name")


def _rename_class_file(project: Project, uses: CautiousUses, new: str) -> list[str]:
    """Where a class is found by its file's name, keep the two alike."""
    for each in uses.definitions:
        name, (folder, file) = uses.roles[each][0], os.path.split(each.document.path)
        stem, suffix = os.path.splitext(file)
        is_class = name.level == "top" and name.spaces == ("type",)
        if not (is_class and name.language.file_names_class and stem == uses.name):
            continue
        old, path = each.document.name, os.path.join(folder, new + suffix)
        if not name.language.has_exact_types and project.spelling(
            file, project.sources(name.language)
        ):
            return [f"{old} keeps its name, as other files spell it"]
        if project.exists(path):
            raise EditFailed(
                "exists", f"{project.name_of(path)} exists already", "pick another name"
            )
        project.files.rename_path(each.document.path, path)
    return []


def _overlap(other: Name, ours: Name) -> bool:
    """Whether two declarations may not have one name, even if no use is in doubt."""
    if other.document is not ours.document or not other.meets(ours.spaces):
        return False
    if other.level == ours.level and other.scope == ours.scope:
        return True
    if ours.language.forbids_shadowing and other.level == ours.level == "local":
        return other.node.start_byte in ours.seen or ours.node.start_byte in other.seen
    return False


def _places(changes: Changes, new: str) -> Iterator[Location]:
    """Where the new name stands, now that the changes are made."""
    for document, edits in changes.items():
        shifts: defaultdict[int, int] = defaultdict(int)
        for (row, start), (_, end), text in sorted(edits):
            found = re.search(rf"(?<![\w$]){re.escape(new)}(?![\w$])", text)
            yield Location(
                document.path, row, start + shifts[row] + (found.start() if found else 0)
            )
            shifts[row] += len(text) - (end - start)
