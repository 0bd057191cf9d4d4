"""Whether code outside the project, or code that is generated, may know a thing by its name."""

import re
from collections.abc import Iterable, Iterator

from neovain.references.cautious.lookup import Lookup
from neovain.references.cautious.modules import is_private
from neovain.references.cautious.names import Name
from neovain.references.uses import place


def foreign_override(lookup: Lookup, ours: list[Name]) -> str:
    """Say which declaration is marked as overriding one that the project lacks."""
    members = [each for each in ours if each.level == "member"]
    marked = [each for each in members if _is_marked(each)]
    for name in marked:
        owner = lookup.types.owner(name)
        above = lookup.types.lineage(owner)[1:] if owner else []
        if not any(lookup.types.owner(each) in above for each in members):
            where = place(name.occurrence)
            return f"{name.word} at {where} overrides a member from outside the project"
    return ""


def doubts_about(lookup: Lookup, ours: list[Name], sure: Iterable[Name]) -> Iterator[str]:
    first = ours[0]
    word, language = first.word, first.language
    exposed = language.exposed.replace("NAME", re.escape(word))
    for name in sure:
        if exposed and re.search(exposed, name.document.lines[name.occurrence.row]):
            yield f"by {place(name.occurrence)}, code outside the project may know it"
            break
        if any(node.is_error for node in name.around.nodes):
            yield f"the grammar cannot read the code around {place(name.occurrence)}"
            break
    if all(each.level == "local" for each in ours):
        return
    if is_well_known(first):
        yield f"{language.name} or its library may call it by that name"
    yield from _other_spellings(lookup, first)
    yield from dict.fromkeys(filter(None, (_foreign_owner(lookup, each) for each in ours)))
    if language.has_macros and all(map(_is_prototype, ours)):
        yield "the project declares it, but does not define it"


def is_well_known(name: Name) -> bool:
    is_variable = name.level == "local" or name.top.type in name.language.types
    if name.language.has_exact_types and name.top.type == "field_declaration":
        is_variable = not name.word.startswith("serial")
    patterns = name.language.well_known.replace("?", r"\?").split()
    return not is_variable and any(re.fullmatch(each, name.word) for each in patterns)


def is_in_shape(name: Name) -> bool:
    return name.scope.type in name.language.shapes.split()


def _is_marked(name: Name) -> bool:
    """The mark may stand on the member's line, or on the first of the block that holds it."""
    block = name.scope.parent or name.scope
    heads = name.head + name.occurrence.after.partition("{")[0]
    if name.language.always_marks_overrides and block.type == "impl_item":
        heads = " ".join(name.source(block.start_byte, name.scope.start_byte).split())
    return bool(re.search(name.language.override_mark, heads))


def _foreign_owner(lookup: Lookup, name: Name) -> str:
    language, where = name.language, place(name.occurrence)
    if name.role == "key":
        return f"code outside the project may read the key at {where}" if language.exported else ""
    if name.level != "member":
        return ""
    if is_in_shape(name):
        return f"values from outside the project may have to fit the type at {where}"
    owner = lookup.types.owner(name)
    if not owner or not owner.node:
        return f"the object at {where} may be from outside the project" if name.dot else ""
    is_method = name.top.type in language.functions
    is_free = (is_private(name) and not language.has_macros) or re.search(r"\bstatic\b", name.head)
    if language.always_marks_overrides or is_free or name.top.type in language.types:
        return ""
    if not is_method and language.has_exact_types and "property" not in name.top.type:
        return ""
    if foreign := lookup.types.foreign_supertypes(owner):
        return f"{foreign[0]}, a supertype from outside the project, may declare it too"
    return ""


def _other_spellings(lookup: Lookup, name: Name) -> Iterator[str]:
    for word in name.language.other_spellings(name.word):
        is_declared = bool(lookup.declarations(word))
        for use in lookup.names(word):
            is_other_language = use.language is not name.language
            if (
                not use.level
                and (is_other_language or not is_declared)
                and _may_be(lookup, use, name)
            ):
                yield f"{place(use.occurrence)} may use it as {word}, which would stay"
                return


def _may_be(lookup: Lookup, use: Name, declaration: Name) -> bool:
    if declaration.spaces == ("type",):
        return use.spaces == ("type",) and not lookup.meaning(use)
    if declaration.level != "member" or lookup.meaning(use):
        return False
    owner = lookup.types.of(use.document, use.receiver) if use.receiver else None
    if owner:
        return bool(owner.node) and lookup.types.owner(declaration) in lookup.types.lineage(owner)
    return use.language is not declaration.language


def _is_prototype(name: Name) -> bool:
    is_function = any(each.type == "function_declarator" for each in name.around.nodes[1:2])
    return name.top.type == "declaration" and (is_function or name.head.startswith("extern "))
