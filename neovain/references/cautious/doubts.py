"""Whether code outside the project, or code that is generated, may know a thing by its name."""

import re
from collections.abc import Iterator

from neovain.references.cautious.lookup import Lookup
from neovain.references.cautious.member_types import FOREIGN
from neovain.references.cautious.names import Name
from neovain.references.occurrences import occurrences
from neovain.references.uses import place


def foreign_override(lookup: Lookup, ours: list[Name]) -> str:
    """Say which declaration is marked as overriding one that the project lacks."""
    members = [each for each in ours if each.level == "member"]
    owners = {lookup.types.owner(each) for each in members}
    for name in filter(_is_marked, members):
        owner = lookup.types.owner(name)
        if owners.isdisjoint(lookup.types.lineage(owner)[1:] if owner else []):
            where = place(name.occurrence)
            return f"{name.word} at {where} overrides a member from outside the project"
    return ""


def doubts_about(lookup: Lookup, ours: list[Name], sure: list[Name]) -> Iterator[str]:
    first, language = ours[0], ours[0].language
    exposed = language.exposed.replace("NAME", re.escape(first.word))
    for name in sure if exposed else ():
        if re.search(exposed, name.document.lines[name.occurrence.row]):
            yield f"by {place(name.occurrence)}, code outside the project may know it"
            break
    if misread := [each for each in sure if each.is_misread]:
        yield f"the grammar cannot read the code around {place(misread[0].occurrence)}"
    if all(each.level == "local" for each in ours):
        return
    if is_well_known(first):
        yield f"{language.name} or its library may call it by that name"
    elif _may_fit_foreign_interface(first) and len(sure) == len(ours):
        yield "nothing in the project calls it, so a library may"
    yield from _other_spellings(lookup, first)
    yield from _templates(lookup, first)
    yield from dict.fromkeys(filter(None, (_foreign_owner(lookup, each) for each in ours)))
    if language.has_macros and all(map(_is_prototype, ours)):
        yield "the project declares it, but does not define it"


def is_well_known(name: Name) -> bool:
    if name.level == "local" or name.top.type in name.language.types:
        return False
    if name.language.method_receiver and name.top.type not in name.language.functions:
        return False
    patterns = name.language.well_known.replace("?", r"\?").split()
    return any(re.fullmatch(each, name.word) for each in patterns)


def _is_marked(name: Name) -> bool:
    """The mark stands in the member's head, or in that of the block which adds it to a type."""
    block = name.scope.parent or name.scope
    outer = " ".join(name.source(block.start_byte, name.scope.start_byte).split())
    own = name.head + name.occurrence.after.partition("{")[0]
    is_extension = name.language.extension and outer.startswith(name.language.extension)
    return bool(re.search(name.language.override_mark, f"{outer} {own}" if is_extension else own))


def _may_fit_foreign_interface(name: Name) -> bool:
    """Go's methods do that without a word."""
    return bool(name.language.method_receiver and name.receiver) and not name.is_private


def _foreign_owner(lookup: Lookup, name: Name) -> str:
    where = place(name.occurrence)
    if name.role == "key":
        return f"code outside the project may read the key at {where}"
    if name.level != "member":
        return ""
    if name.is_in_shape:
        return f"values from outside the project may have to fit the type at {where}"
    owner = lookup.types.owner(name)
    if owner is None or owner is FOREIGN:
        return f"the object at {where} may be from outside the project" if name.dot else ""
    foreign = lookup.types.foreign_supertypes(owner) if _may_override_unmarked(name) else []
    return f"{foreign[0]}, a supertype from outside the project, may declare it" if foreign else ""


def _may_override_unmarked(name: Name) -> bool:
    """C++ can override with a private method, and only a dynamic language can with a static one."""
    language, kind = name.language, name.top.type
    if language.always_marks_overrides or kind in language.types:
        return False
    if name.is_private and not language.has_macros:
        return False
    if language.is_nominal and re.search(r"\bstatic\b", name.head):
        return False
    return kind in language.functions or "property" in kind or not language.has_exact_types


def _other_spellings(lookup: Lookup, name: Name) -> Iterator[str]:
    for word in name.language.other_spellings(name.word):
        uses = (each for each in lookup.names(word) if not each.level)
        if use := next((each for each in uses if _may_spell(lookup, each, name)), None):
            yield f"{place(use.occurrence)} may use it as {word}, which would stay"


def _may_spell(lookup: Lookup, use: Name, declaration: Name) -> bool:
    if lookup.meaning(use):
        return False
    if declaration.spaces == ("type",):
        return use.spaces == ("type",)
    is_other_language = use.language is not declaration.language
    owner = lookup.types.of(use.document, use.receiver) if use.receiver else None
    if owner and declaration.level == "member":
        return lookup.types.owner(declaration) in lookup.types.lineage(owner)
    return is_other_language


def _templates(lookup: Lookup, name: Name) -> Iterator[str]:
    """These hold code of the family, which its grammar cannot read."""
    project, suffixes = lookup.project, name.language.templates.split()
    paths = project.paths(f".{suffix}" for suffix in suffixes) if suffixes else []
    for document in project.spelling(name.word, paths):
        if use := next(occurrences(document, name.word), None):
            yield f"{place(use)} may use it too, and would stay"
            return


def _is_prototype(name: Name) -> bool:
    is_function = name.around.nodes[1].type == "function_declarator"
    return name.top.type == "declaration" and (is_function or name.head.startswith("extern "))
