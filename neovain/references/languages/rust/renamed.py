"""After a rename, names must mean what they did. rust-analyzer reports no duplicates."""

from neovain.messages.errors import EditFailed
from neovain.references.languages.rust import shapes
from neovain.references.occurrences import Occurrence
from neovain.references.owners import function_rows
from neovain.references.servers.server import Server
from neovain.references.uses import listed


def refuse_collisions(server: Server, found: list[Occurrence], ours: list[Occurrence]) -> None:
    """`found` are all occurrences of the new name, and `ours` those that the rename wrote."""
    renamed = set(ours)
    places = {each.location for each in ours}
    declared = {each.location for each in found} - places
    scopes = {*filter(None, map(shapes.scope_of, ours))}
    mixed, unplaced = [], set()
    for each, definitions in zip(found, server.definitions(found), strict=True):
        # A module is defined at the start of its file, and a trait's method perhaps in std.
        named = [place for place in definitions if place[1:] != (0, 0)]
        if not definitions:
            unplaced.add(each)
        if each in renamed:
            is_mixed = bool(named) and places.isdisjoint(named)
            is_mixed &= not (shapes.is_inside(each, "token_tree") and declared.isdisjoint(named))
        else:
            is_mixed = not places.isdisjoint(named) or shapes.scope_of(each) in scopes
        mixed += [each] if is_mixed else []
    mixed += [each for each in found if each not in renamed and _may_clash(each, ours, unplaced)]
    if mixed:
        message = f"{mixed[0].word} is taken: these would change their meaning"
        raise EditFailed("collision", message, *listed(mixed), "pick another name")


def _may_clash(other: Occurrence, ours: list[Occurrence], unplaced: set[Occurrence]) -> bool:
    """Where rust-analyzer cannot place one of two bare names, they must not share a function."""
    if not _is_bare(other) or not (unplaced and (rows := function_rows(other))):
        return False
    near = (e for e in ours if e.document is other.document and e.row in rows and _is_bare(e))
    return any(other in unplaced or each in unplaced for each in near)


def _is_bare(occurrence: Occurrence) -> bool:
    is_qualified = shapes.is_accessed(occurrence) or occurrence.before.endswith("::")
    return not (is_qualified or shapes.declares_member(occurrence))
