"""Sort every occurrence of a name in C or C++ into ours, another's or unsure."""

import os
import re
from collections.abc import Callable

from neovain.references.languages.c.directives import macro_around, names_macro, whole_names
from neovain.references.languages.c.flags import HEADERS, build_spells
from neovain.references.languages.c.symbols import Thing
from neovain.references.occurrences import Occurrence, receiver_of
from neovain.references.owners import function_rows, owner_of
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses
from neovain.syntax.document import Document

# These hold C too, but no compiler reads one by itself.
_FRAGMENTS = ".inc .inl .ipp .tcc .tpp .def .x .h.in .c.in .h.cmake .y .l .m .mm .cu .cuh .S .s"


class CUses(Uses):
    def __init__(self, start: Occurrence) -> None:
        super().__init__(start)
        self.thing: Thing | None = None
        """None if clangd cannot tell what it is."""
        self.documents: list[Document] = []
        """Those in which clangd was asked about it."""

    def doubt(self, reason: str) -> None:
        if reason not in self.doubts:
            self.doubts.append(reason)


def find_uses(
    resolver: Resolver, start: Occurrence, things_of: Callable[..., list[Thing]]
) -> CUses:
    uses = CUses(start)
    own = whole_names([start.document], start.word)
    thing = _holding(things_of(*own), start)
    uses.documents = _reach(resolver, start, thing)
    found = whole_names(uses.documents, start.word)
    things = things_of(*found)
    placed = {each for thing in things for each in thing.occurrences}
    unplaced = [each for each in found if each not in placed]
    uses.thing = thing = _holding(things, start) or _counterpart(things, start)
    if names_macro(start) and build_spells(resolver.project, start.word):
        uses.doubt("a file of the build has that name too, and stays as it is")
    if not thing:
        _add_unknown(uses, found, things)
        return uses
    uses.sure = [*dict.fromkeys([start, *thing.occurrences])]
    rivals = [each for each in things if each is not thing]
    if thing.is_local:
        _add_local(resolver, uses, unplaced, rivals)
    else:
        _add_unplaced(uses, thing, unplaced, rivals)
        _add_twins(uses, thing, rivals)
        _add_copies(uses, thing, rivals)
        _add_fragments(resolver, uses, thing)
    uses.definitions = _definitions(resolver, uses, thing)
    return uses


def is_accessed(occurrence: Occurrence) -> bool:
    """Whether it follows `.` or `->`."""
    return bool(re.search(r"((?<!\.)\.|(?<!-)->)\s*$", occurrence.before))


def _holding(things: list[Thing], occurrence: Occurrence) -> Thing | None:
    return next((each for each in things if occurrence in each.occurrences), None)


def _counterpart(things: list[Thing], start: Occurrence) -> Thing | None:
    """What is declared in an inactive branch is the thing that the active code knows."""
    candidates = [each for each in things if not each.is_local]
    if owner_of(start) or len(candidates) != 1 or candidates[0].is_member:
        return None
    return candidates[0]


def _reach(resolver: Resolver, start: Occurrence, thing: Thing | None) -> list[Document]:
    """The files that can name it."""
    if thing and thing.is_local:
        return [start.document]
    documents = resolver.spelling(start.word)
    if not (thing and _is_private(thing)):
        return documents
    name = os.path.basename(start.document.path)
    return [
        d for d in documents if d is start.document or d.path.endswith(HEADERS) or d.holds(name)
    ]


def _is_private(thing: Thing) -> bool:
    """As a static function is, unless a header declares it."""
    is_in_one_file = {place.path for place in thing.places} == thing.paths and len(thing.paths) == 1
    is_in_header = any(path.endswith(HEADERS) for path in thing.paths)
    return is_in_one_file and not is_in_header and not thing.global_keys


def _add(uses: CUses, found: list[Occurrence], doubt: str = "") -> None:
    for each in found:
        if each != uses.start:
            uses.unsure[receiver_of(each)].append(each)
            if doubt:
                uses.doubt(doubt)


def _add_unknown(uses: CUses, found: list[Occurrence], rivals: list[Thing]) -> None:
    """clangd cannot see what it is, as in code under an inactive `#if`."""
    start = uses.start
    uses.definitions = uses.sure = [start]
    if (rows := function_rows(start)) and _declares_variable(start):
        near = (each for each in found if each.document is start.document and each.row in rows)
        found = [each for each in near if not is_accessed(each)]
        is_plain = sum(map(_declares_variable, found)) == 1
    else:
        is_plain = names_macro(start) and not rivals
    _add(uses, found, "" if is_plain else "clangd cannot see what it is, as under an inactive #if")


def _add_local(
    resolver: Resolver, uses: CUses, unplaced: list[Occurrence], rivals: list[Thing]
) -> None:
    start = uses.start
    if macro_around(start):  # a macro's parameter
        return
    rows = function_rows(start) or range(len(start.document.lines))

    def is_alike(each: Occurrence) -> bool:
        """A field is local too, if its struct is."""
        return not is_accessed(each) or bool(uses.thing and uses.thing.is_member)

    near = [each for each in unplaced if each.row in rows and is_alike(each)]
    others = (each for rival in rivals for each in rival.occurrences if is_alike(each))
    _add(uses, near, "another thing has that name" if any(e.row in rows for e in others) else "")
    # clangd puts a use in a macro's body where the macro is expanded.
    (answer,) = resolver.server.ask_at("textDocument/documentHighlight", [start])
    uri, spelled = resolver.server.uri(start.document.path), {e.location for e in uses.sure}
    if any(
        resolver.server.location(uri, e["range"]) not in spelled for e in answer.get("result") or []
    ):
        found = whole_names(resolver.spelling(start.word), start.word)
        free = [e for e in found if (m := macro_around(e)) and e.word not in m.parameters]
        _add(uses, [*filter(is_alike, free)], "a macro uses it without being given it")


def _add_unplaced(
    uses: CUses, thing: Thing, unplaced: list[Occurrence], rivals: list[Thing]
) -> None:
    receivers = {receiver_of(each) for each in thing.occurrences if is_accessed(each)}
    for each in unplaced:
        if is_accessed(each) and not (thing.is_member or thing.is_macro):
            continue
        _add(uses, [each], _doubt_about(each, thing, rivals, receivers))


def _doubt_about(
    occurrence: Occurrence, thing: Thing, rivals: list[Thing], receivers: set[str]
) -> str:
    """`receivers` are those of the sure uses."""
    if any(_could_be(rival, occurrence) for rival in rivals):
        return "another thing has that name"
    is_familiar = is_accessed(occurrence) and receiver_of(occurrence) in receivers
    if thing.is_member and not (is_familiar or macro_around(occurrence)):
        return "clangd cannot tell whose member it is"
    is_argument = re.search(r"\b[A-Z][A-Z\d_]+\(([^()]*,)?\s*$", occurrence.before)
    if is_argument and re.match(r"\s*[,)]", occurrence.after) and not macro_around(occurrence):
        return "a macro may make a string or another name of it"
    if not (thing.is_member or thing.is_macro) and _declares_variable(occurrence):
        return "inactive code declares that name"
    return ""


def _could_be(rival: Thing, occurrence: Occurrence) -> bool:
    if is_accessed(occurrence):
        return rival.is_member or rival.is_macro
    if not rival.is_local:
        return True
    if macro_around(occurrence):  # it may mean a variable of the function that expands it
        return not all(map(macro_around, rival.occurrences))
    rows = function_rows(occurrence) or ()
    return any(e.document is occurrence.document and e.row in rows for e in rival.occurrences)


def _declares_variable(occurrence: Occurrence) -> bool:
    """As a parameter, a local variable or a field."""
    node = occurrence.node
    outer = node and node.parent
    if not outer or outer.child_by_field_name("declarator") != node:
        return False
    return outer.type != "function_declarator" and bool(owner_of(occurrence))


def _add_twins(uses: CUses, thing: Thing, rivals: list[Thing]) -> None:
    """Where a project defines a global name twice, only the linker knows which one is meant."""
    for rival in rivals:
        are_apart = (
            thing.is_defined and rival.is_defined and 1 in (len(thing.paths), len(rival.paths))
        )
        if rival.global_keys & thing.global_keys and not are_apart:
            _add(uses, rival.occurrences, "the project defines it more than once")


def _add_copies(uses: CUses, thing: Thing, rivals: list[Thing]) -> None:
    """An `#include` may have led clangd to another copy of a header, such as an installed one."""
    paths = {place.path for place in thing.places if place.path.endswith(HEADERS)}
    names = {*map(os.path.basename, paths)}
    for rival in rivals:
        others = {place.path for place in rival.places} - paths
        if not names.isdisjoint(map(os.path.basename, others)) and not rival.is_local:
            _add(uses, rival.occurrences, "there are two headers of one name")


def _add_fragments(resolver: Resolver, uses: CUses, thing: Thing) -> None:
    project = resolver.project
    documents = project.spelling(uses.name, project.paths(_FRAGMENTS.split()))
    if _is_private(thing):
        documents = [d for d in documents if uses.start.document.holds(os.path.basename(d.path))]
    _add(uses, whole_names(documents, uses.name), "clangd does not read every file that has it")


def _definitions(resolver: Resolver, uses: CUses, thing: Thing) -> list[Occurrence]:
    """None, if it is a library's: declared or overridden there, or only declared here."""
    if thing.is_macro:
        return [*filter(names_macro, uses.taking(uses.unsure))]
    if macro_around(uses.start) and thing.is_local:
        return [min(uses.sure, key=lambda each: each.location)]
    places = thing.places
    if not all(resolver.project.document(place.path) for place in places):
        return []
    is_c_function = any(each.usr == f"c:@F@{uses.name}" for each in thing.symbols)
    if is_c_function and not thing.is_defined:
        uses.doubt("clangd finds no definition of it, so a library may supply it")
    return [each for each in uses.sure if each.location in places] or [uses.start]
