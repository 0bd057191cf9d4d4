"""The changes that give one thing a new name, unless another thing would be in the way."""

from collections import defaultdict
from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.languages.javascript.nodes import ancestors, kind, parts
from neovain.references.languages.javascript.scopes import Binding, binding_at, variables
from neovain.references.languages.javascript.statements import exports, statements
from neovain.references.occurrences import Changes, Location, Occurrence, names
from neovain.references.resolver import Resolver
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.language import words
from neovain.syntax.nodes import Node
from neovain.syntax.points import shifted

_RESERVED = words(
    "arguments eval undefined implements interface package private protected public static"
)


def changes_for(uses: LinkedUses, taken: list[Occurrence], new: str) -> Changes:
    _refuse_foreign(uses, new)
    changes = defaultdict(list)
    as_variables = [each for each in taken if Sense(each.location, False) in uses.senses]
    as_keys = [each for each in taken if Sense(each.location, True) in uses.senses]
    _refuse_bad_name(as_variables, new)
    if clashes := [*_captured(as_variables, new), *_duplicated(as_keys, new)]:
        raise _taken(new, clashes)
    for each in taken:
        changes[each.document].append(uses.edit(each, new, uses.senses))
    return changes


def _taken(new: str, found: list[Occurrence]) -> EditFailed:
    cause = "these would clash or change their meaning" if found else "a library's type has it"
    message = f"{new} is taken: {cause}"
    return EditFailed("collision", message, *listed(found), "pick another name")


def _refuse_foreign(uses: LinkedUses, new: str) -> None:
    if not (uses.foreign or uses.links.refusal):
        return
    where = uses.foreign[0].path.rpartition("node_modules")[2] if uses.foreign else ""
    where = where.rpartition("/")[2] if "/lib." in where else where.lstrip("/\\")
    cause = f"it implements a member that {where} declares" if where else uses.links.refusal
    hint = f"`:Rename! {uses.name} {new}` changes the word in the FILEs all the same"
    raise EditFailed("foreign", f"cannot rename {uses.name}: {cause}", hint)


def _refuse_bad_name(found: list[Occurrence], new: str) -> None:
    if found and new in _RESERVED:
        raise EditFailed("bad_step", f"{new} is reserved, and can name no variable")
    tags = [each for each in found if each.node and kind(each.node.parent).endswith("_element")]
    tags = [each for each in tags if each.before.endswith("<")]
    if tags and new[0].islower():
        message = f"<{new}> would be an HTML tag, and no component"
        raise EditFailed("bad_step", message, *listed(tags), "start the name with a capital")


def _captured(found: list[Occurrence], new: str) -> Iterator[Occurrence]:
    """The variables of the new name that would hide ours, or that ours would hide."""
    by_document: defaultdict[Document, list[Occurrence]] = defaultdict(list)
    for each in found:
        by_document[each.document].append(each)
    for document, own in by_document.items():
        if not (others := variables(document, new)):
            continue
        ours: set[Node] = set()
        for each in own:
            if each.node and each.role == "name":
                binding, rival = (binding_at(document, each.node, n) for n in (each.word, new))
                ours |= {binding.scope} if binding else {document.root}
                if rival and _is_within(rival, binding.scope if binding else document.root):
                    yield rival.declarations[0]
        for each in others:
            scope = next((one for one in ancestors(each.node) if one in ours), None)
            rival = binding_at(document, each.node) if each.node else None
            if scope and not (rival and _is_within(rival, scope) and rival.scope != scope):
                yield each


def _is_within(binding: Binding, scope: Node) -> bool:
    return scope in (binding.scope, *ancestors(binding.scope))


def _duplicated(found: list[Occurrence], new: str) -> Iterator[Occurrence]:
    """The members and exports of the new name that stand beside ours."""
    lists = {keys.declaring_list(each.node) for each in found if each.node} - {None}
    for each in names(dict.fromkeys(each.document for each in found), new):
        if each.node and keys.declaring_list(each.node) in lists:
            yield each
    for document in dict.fromkeys(each.document for each in found):
        passed = [name for s in statements(document) if s.form == "export" for name in s.names]
        exported = {name.alias: parts(name.node)[-1] for name in passed if name.alias}
        exported |= {name: each.node for name, each in exports(document).items()}
        if new in exported and any(exported.get(each.word) == each.node for each in found):
            yield from (each for each in names([document], new) if each.node == exported[new])


def check_member(resolver: Resolver, uses: LinkedUses, changes: Changes, new: str) -> None:
    """A member must not have become one with a member of a base class, or of a subclass."""
    if not uses.is_member:
        return
    written = set()
    for document, edits in changes.items():
        ends = shifted(sorted(end for _, end, _ in edits), edits)
        for (row, end), (_, _, text) in zip(ends, sorted(edits), strict=True):
            column = end - len(text if text.startswith(new + ":") else new)
            written.add(Location(document.path, row, column))
    modules, server = uses.links.modules, resolver.server
    links = Links(modules, new, modules.spelling(new))
    if all(each.location in written for each in links.found) and not uses.may_inherit:
        return
    links.ask_definitions(server)
    for start in sorted(
        each for each in links.declared if each.is_key and each.location in written
    ):
        links.ask_family(server, start)
        others = sorted(each for each in links.group(start) if each.location not in written)
        others = [e for e in others if e not in links.found or links.found[e].role == "name"]
        if others:
            raise _taken(new, [links.found[each] for each in others if each in links.found])
