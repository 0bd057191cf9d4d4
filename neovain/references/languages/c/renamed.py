"""After a rename, names must mean what they did, and no file may have a new error."""

from collections import Counter

from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip
from neovain.references.languages.c.directives import macro_around, names_macro, whole_names
from neovain.references.languages.c.sorting import CUses, is_accessed
from neovain.references.languages.c.symbols import Thing, things_among
from neovain.references.occurrences import Occurrence
from neovain.references.owners import function_rows
from neovain.references.resolver import Resolver
from neovain.references.servers.server import Server
from neovain.references.uses import listed
from neovain.syntax.document import Document

Errors = dict[Document, list[tuple[int, str, str]]]
"""The row, the code and the message of each."""


def errors_in(server: Server, documents: list[Document]) -> Errors:
    return {
        document: [
            (
                each["range"]["start"]["line"],
                each.get("code", ""),
                each["message"].partition("\n")[0],
            )
            for each in diagnostics
            if each.get("severity") == 1 or server.spec.code_of(each)
        ]
        for document, diagnostics in zip(documents, server.diagnostics(documents), strict=True)
    }


def refuse_new_errors(server: Server, before: Errors, old: str, new: str) -> None:
    """Of any kind, since a rename keeps the code's meaning and its rows."""
    rows = []
    for document, errors in errors_in(server, [*before]).items():
        known = Counter(row for row, _, _ in before[document])
        for row, _, message in errors:
            known[row] -= 1
            if known[row] < 0:
                # What an included file says may come from outside the workspace.
                text = "an included file breaks" if "ncluded file" in message else message
                rows.append(f"  {document.name}:{row + 1}: {clip(text, 120)}")
    if rows:
        hint = f"`:Rename! {old} {new}` changes the word in the FILEs all the same"
        raise EditFailed("still_used", f"renaming {old} would break the build", *rows[:5], hint)


def refuse_collisions(resolver: Resolver, uses: CUses, ours: list[Occurrence], new: str) -> None:
    """`ours` are the renamed occurrences, as they now stand."""
    is_local = bool(uses.thing and uses.thing.is_local)
    found = whole_names([uses.start.document] if is_local else resolver.spelling(new), new)
    things, renamed = things_among(resolver.server, found), set(ours)
    own = [each for each in things if not renamed.isdisjoint(each.occurrences)]
    keys = {key for each in own for key in each.global_keys}
    joined = [each for each in things if each in own or each.global_keys & keys]
    mixed = [each for thing in joined for each in thing.occurrences if each not in renamed]
    if any(_is_foreign(resolver, each) for each in own):
        mixed = ours
    placed = {each for thing in things for each in thing.occurrences}
    others = [each for each in found if each not in renamed]
    is_member = bool(uses.thing and uses.thing.is_member)
    mixed += [each for each in others if _may_clash(each, ours, placed, is_member)]
    if mixed:
        message = f"{new} is taken: these would change their meaning"
        raise EditFailed("collision", message, *listed(mixed), "pick another name")


def _is_foreign(resolver: Resolver, thing: Thing) -> bool:
    if thing.is_macro:
        return not any(map(names_macro, thing.occurrences))
    return not all(resolver.project.document(place.path) for place in thing.places)


def _may_clash(
    other: Occurrence, ours: list[Occurrence], placed: set[Occurrence], is_member: bool
) -> bool:
    """Where clangd cannot place one of two names, they must not share a scope."""
    if is_accessed(other):
        return False
    if not (rows := function_rows(other)):
        macro = macro_around(other)
        is_declared = macro.is_named_by(other) if macro else not is_member
        return is_declared and other not in placed
    near = (e for e in ours if e.document is other.document and e.row in rows)
    return any(not is_accessed(e) and not {e, other} <= placed for e in near)
