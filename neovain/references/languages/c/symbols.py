"""Which occurrences of a word name the same thing, going by clang's USR for each.

A USR is a symbol's unique name. One that starts with `c:@` holds in the whole program, and any
other starts with the name of its file.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from neovain.references.languages.c.directives import macro_around
from neovain.references.languages.c.flags import HEADERS
from neovain.references.occurrences import Location, Occurrence
from neovain.references.servers.connection import Message
from neovain.references.servers.server import Server

_LOCAL = re.compile(r"c:[^@]+@\d+(@.*F[@T]|$)|c:@F@\w+#?.*@\w+$")
_MEMBER = r"@FI@\w+$|@[SU][TP]?[@>].*@F[@T].*#[\w&]*$"


class Symbol(NamedTuple):
    usr: str
    key: str
    """Overloads share one. So do a class, its constructors and its specializations."""
    declaration: Location | None = None
    definition: Location | None = None
    """Only if the file that was asked can see it."""

    @property
    def is_macro(self) -> bool:
        return "@macro@" in self.usr

    @property
    def is_local(self) -> bool:
        return not self.is_macro and bool(_LOCAL.match(self.usr))

    @property
    def is_global(self) -> bool:
        return self.usr.startswith("c:@") and not self.is_macro and not self.is_local


class Thing:
    """The occurrences that are known to belong together."""

    def __init__(self) -> None:
        self.occurrences: list[Occurrence] = []
        self.symbols: set[Symbol] = set()
        self.bases: set[Location] = set()
        """The methods that it overrides."""

    def take(self, other: "Thing") -> None:
        self.occurrences += other.occurrences
        self.symbols |= other.symbols
        self.bases |= other.bases

    @property
    def places(self) -> set[Location]:
        both = (place for each in self.symbols for place in (each.declaration, each.definition))
        return {*filter(None, both), *self.bases}

    @property
    def global_keys(self) -> set[str]:
        return {each.key for each in self.symbols if each.is_global}

    @property
    def is_defined(self) -> bool:
        return any(each.definition for each in self.symbols)

    @property
    def is_local(self) -> bool:
        return all(each.is_local for each in self.symbols)

    @property
    def is_macro(self) -> bool:
        return any(each.is_macro for each in self.symbols)

    @property
    def is_member(self) -> bool:
        """A class is none, although its constructors are."""
        return all(re.search(_MEMBER, each.usr) for each in self.symbols)

    @property
    def paths(self) -> set[str]:
        return {each.document.path for each in self.occurrences}


def things_among(server: Server, found: list[Occurrence]) -> list[Thing]:
    """An occurrence that clangd cannot place, as in inactive code, is in none of them."""
    answers = server.ask_at("textDocument/symbolInfo", found)
    known = {
        each: symbols
        for each, answer in zip(found, answers, strict=True)
        if (symbols := _symbols(server, each, answer.get("result") or []))
    }
    bases = _bases(server, [*known])
    macros = [each for each, symbols in known.items() if symbols[0].is_macro]
    is_shared = any(each.document.path.endswith(HEADERS) for each in macros)
    parts = []
    for each, symbols in known.items():
        thing = Thing()
        thing.occurrences, thing.symbols, thing.bases = [each], {*symbols}, bases[each.location]
        links: set[Hashable] = {each.location, *thing.places}
        for symbol in symbols:
            places = filter(None, [symbol.declaration, symbol.definition])
            links.update((symbol.key, place.path) for place in places if symbol.key)
        if thing.is_macro:  # it is one thing, however often it is defined
            links.add("" if is_shared else each.document.path)
        parts.append((thing, links))
    things = _joined(parts)
    contested = _defined_twice(things)
    return _joined([(each, {*each.global_keys - contested}) for each in things])


def _symbols(server: Server, occurrence: Occurrence, answer: list[Message]) -> list[Symbol]:
    """clangd may also answer with what stands around the word."""
    macro = macro_around(occurrence)
    if macro and occurrence.word in macro.parameters and not macro.is_named_by(occurrence):
        place = Location(occurrence.document.path, macro.row, -1)
        return [Symbol("c:macro@0", "", place)]
    named = [each for each in answer if re.sub(r"^~|<.*", "", each["name"]) == occurrence.word]
    symbols = [_symbol(server, each, occurrence.word) for each in named]
    return [each for each in symbols if each.is_macro] or symbols


def _symbol(server: Server, info: Message, word: str) -> Symbol:
    ranges = info.get("declarationRange"), info.get("definitionRange")
    places = [server.location(each["uri"], each["range"]) if each else None for each in ranges]
    key = usr = info.get("usr") or ""
    is_class = re.search(r"@(S|U|ST>[^@]*)@[^@]+$", usr)
    if usr and (is_class or not usr.endswith(f"@{word}")) and not _LOCAL.fullmatch(usr):
        scopes = re.sub(r"<.*>", "", info.get("containerName") or "").split("::")
        key = "::".join([each for each in scopes if each not in ("", word)] + [word])
    return Symbol(usr, key, *places)


def _bases(server: Server, found: list[Occurrence]) -> defaultdict[Location, set[Location]]:
    """What each declaration of a method overrides."""
    bases: defaultdict[Location, set[Location]] = defaultdict(set)
    documents = [*dict.fromkeys(each.document for each in found)]
    for document, diagnostics in zip(documents, server.diagnostics(documents), strict=True):
        for warning in diagnostics:
            if warning.get("code") == "-Wsuggest-override":
                notes = (note["location"] for note in warning.get("relatedInformation") or [])
                place = server.location(server.uri(document.path), warning["range"])
                bases[place].update(server.location(n["uri"], n["range"]) for n in notes)
    marked = [(each, mark) for each in found for mark in _override_marks(each)]
    answers = server.definitions([mark for _, mark in marked])
    for (each, _), places in zip(marked, answers, strict=True):
        bases[each.location].update(places)
    # The warning names only the first of several bases.
    virtual = [each for each in found if "virtual" in each.before]
    answers = server.locations("textDocument/implementation", virtual)
    for each, places in zip(virtual, answers, strict=True):
        for place in places:
            bases[place].add(each.location)
    return bases


def _override_marks(occurrence: Occurrence) -> Iterator[Occurrence]:
    declarator = occurrence.node and occurrence.node.parent
    for node in declarator.children if declarator else ():
        if node.type == "virtual_specifier":
            row, column = occurrence.document.point(node.start_point)
            yield occurrence._replace(row=row, column=column)


def _defined_twice(things: list[Thing]) -> set[str]:
    """The global keys that several programs in one project each use for something of their own."""
    owners: dict[str, Thing] = {}
    defined = ((thing, each) for thing in things for each in thing.symbols if each.definition)
    return {each.key for thing, each in defined if owners.setdefault(each.usr, thing) is not thing}


def _joined(parts: list[tuple[Thing, set[Hashable]]]) -> list[Thing]:
    """Merge the things that share a link."""
    by_link: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, (_, links) in enumerate(parts):
        for link in links:
            by_link[link].append(index)
    things, seen = [], set[int]()
    for first in range(len(parts)):
        whole, waiting = Thing(), [first]
        while waiting:
            if (index := waiting.pop()) not in seen:
                seen.add(index)
                whole.take(parts[index][0])
                waiting += [other for link in parts[index][1] for other in by_link.pop(link, [])]
        things += [whole] if whole.occurrences else []
    return things
