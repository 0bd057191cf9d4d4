"""What may be a use of a thing, although it cannot be followed there."""

import re
from collections.abc import Iterator

from neovain.references.cautious.lookup import Lookup
from neovain.references.cautious.modules import is_exported, is_file_own, is_in_header
from neovain.references.cautious.names import Name
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.owners import block_around
from neovain.syntax.nodes import is_comment, text_of

_GLOBAL_OBJECTS = ("window", "globalThis", "self", "global", "_G")


def may_be_ours(lookup: Lookup, name: Name, ours: list[Name]) -> bool:
    """Judge a name that does not lead to any of our declarations."""
    is_local = all(each.level == "local" for each in ours)
    if any(each.is_misread for each in ours):
        return name.is_misread or not lookup.meaning(name)
    if name.is_misread:
        return not is_local or any(name.node.start_byte in each.seen for each in ours)
    ours = [each for each in ours if name.meets(each.spaces)]
    if not ours or name.role == "argument":
        return False
    if _may_be_variable_key(lookup, name, ours):
        return True
    if is_local:
        return name.language.has_dynamic_scope and _is_in_callee(lookup, name, ours[0])
    if (meaning := lookup.meaning(name)) is not None:
        return bool(meaning) and (meaning[0].is_misread or _may_be_type(name, meaning[0], ours[0]))
    return any(_can_reach(lookup, name, each) for each in ours if each.level != "local")


def strings(lookup: Lookup, declaration: Name) -> Iterator[Occurrence]:
    """One that holds just the name may be passed to `send`, `compact` or `xargs`."""
    word, document = declaration.word, declaration.document
    if not declaration.language.has_names_in_strings:
        return
    if declaration.level == "member" or "method" in declaration.spaces:
        found = [each for holder in lookup.spelling(word) for each in occurrences(holder, word)]
    else:
        rows = range(declaration.scope.start_point[0], declaration.scope.end_point[0] + 1)
        found = [each for each in occurrences(document, word, rows) if "compact(" in each.before]
    for each in found:
        is_text = each.role == "text" and each.node and not is_comment(each.node)
        if is_text and text_of(each.node).strip("\"'") == word:
            yield each


def rivals(lookup: Lookup, ours: Name, names: list[Name]) -> Iterator[tuple[str, Name]]:
    """The uses of like-named things that may have to be renamed too, each with its owner."""
    if ours.language.is_nominal or ours.level == "local":
        return
    for name in names:
        meaning = lookup.meaning(name) if name.level != "local" else None
        rival = meaning[0] if meaning else None
        if not (rival and rival.meets(ours.spaces) and rival.level != "local"):
            continue
        if "top" not in (rival.level, ours.level) and _can_stand_in(lookup, rival, ours):
            owner = lookup.types.owner(rival)
            yield (owner and owner.name) or rival.document.name, name
        elif ours.language.has_dynamic_scope and _may_load_another(rival, ours):
            yield rival.document.name, name


def _can_stand_in(lookup: Lookup, rival: Name, ours: Name) -> bool:
    """Where types go by their shape. With exact types it takes an interface."""
    if "type" in ours.spaces:
        return False
    if ours.language.has_exact_types:
        are_methods = all(each.top.type in each.language.functions for each in (rival, ours))
        return are_methods and any(each.is_in_shape for each in lookup.declarations(ours.word))
    owners = [lookup.types.owner(each) for each in (rival, ours)]
    are_classes = all(each and each.name and "class" in each.node.type for each in owners)
    return not (ours.is_private or (are_classes and ours.spaces[0] == "field"))


def _may_load_another(one: Name, other: Name) -> bool:
    lines = (line for each in (one, other) for line in each.document.lines)
    return any(re.match(r"\s*(source|\.) ", line) for line in lines)


def _may_be_variable_key(lookup: Lookup, name: Name, ours: list[Name]) -> bool:
    """As in `Header{key: value}`, where the type may be a map. `{size: size}` has a field."""
    if not (name.role == "key" and name.language.has_variable_keys) or lookup.meaning(name):
        return False
    is_same = re.match(rf"\s*:\s*{re.escape(name.word)}\b", name.occurrence.after)
    return not is_same and any(each in ours for each in lookup.in_scope(name) or ())


def _may_be_type(name: Name, variable: Name, ours: Name) -> bool:
    """With C#'s `Color Color`, `Color.Red` means the type."""
    is_receiver = name.role == "bare" and name.occurrence.after.startswith(".")
    return (
        is_receiver and ours.spaces == ("type",) and variable.head.split()[-2:] == [name.word] * 2
    )


def _is_in_callee(lookup: Lookup, name: Name, variable: Name) -> bool:
    """Whether it stands in a shell function or a macro that may see a variable."""
    meaning, block = lookup.meaning(name), block_around(name.occurrence)
    if name.role in ("member", "key") or not block or (meaning and meaning[0].level == "local"):
        return False
    if name.language.has_macros:
        return name.is_in_macro and block.path[-1] in text_of(variable.scope)
    nodes = name.around.nodes
    return variable.scope not in nodes and any(n.type in name.language.functions for n in nodes)


def _can_reach(lookup: Lookup, name: Name, declaration: Name) -> bool:
    """Whether a name of unknown meaning stands where it could mean a declaration."""
    language, is_near = declaration.language, name.document is declaration.document
    if language.modules == "folders":
        is_near = lookup.modules.are_one_scope(name, declaration)
    if declaration.level != "top":
        is_open = language.has_macros or language.has_open_types
        if declaration.is_private and not (is_near or is_open):
            return False
        return name.role != "bare" or language.has_implicit_self or bool(language.own_roots)
    if language.exported:
        return _can_reach_export(name, declaration)
    if name.role == "bare" and language.own_roots:
        return "macro" in name.spaces or name.document.holds("::*")
    if name.role in ("bare", "import", "aliased"):
        # A header sees what the file that includes it has defined.
        is_near = is_near or is_in_header(name)
        return is_near or language.has_file_scope or not is_file_own(declaration)
    is_static = text_of(name.dot) in ("::", "\\") or "type" in declaration.spaces
    is_global = declaration.is_in_file_class(name) or text_of(name.receiver) in _GLOBAL_OBJECTS
    return name.role != "key" and (is_static or is_global or declaration.is_extension)


def _can_reach_export(name: Name, declaration: Name) -> bool:
    """A file with no imports or exports is a script, and its names are global."""
    if is_exported(declaration):
        return name.role != "bare"
    start = rf"{declaration.language.header}|export\b|module\.exports\b"
    is_script = not any(re.match(start, line) for line in declaration.document.lines)
    return is_script and (name.role == "bare" or text_of(name.receiver) in _GLOBAL_OBJECTS)
