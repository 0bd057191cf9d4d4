"""Which thing each attribute means: by the text alone if that is sure, else as ty says."""

import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from neovain.references.languages.python.definitions import (
    Class,
    Instance,
    last_identifier,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    identifiers,
    is_plain,
    kind_of,
    object_of,
    occurrence_at,
)
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.origins import Origin, Outside
from neovain.references.languages.python.scopes import global_variable, variable_of
from neovain.references.languages.python.strings import (
    arguments_of,
    call_with,
    callee_of,
    reflected_on,
    whole_string,
)
from neovain.references.languages.python.ty import PARTIAL_UNION
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.values import Value
from neovain.references.occurrences import Location, Occurrence
from neovain.syntax.nodes import Node

# These make an object that has whatever attributes it is given, or that stands for another.
_OPEN_TYPES = r"Mock|Namespace|Proxy|Type$|Unpickler|Var$|Stub"
_MAKE_THEIR_OWN = (
    r"builtins\.(open|str|bytes|int|list|dict|set|tuple|sorted)$|inspect\.signature"
    r"|(re|os|io|logging|datetime|hashlib|urllib|socket|subprocess|tempfile|codecs|gzip|sqlite3)\."
)


class Site(NamedTuple):
    """Where an attribute is named: after a dot, in a pattern, or in the string of a `getattr`."""

    occurrence: Occurrence
    receiver: Node | None


def sites_of(search: Search, name: str) -> list[Site]:
    found = []
    for each in search.names(name):
        kind = each.node and kind_of(each.node)
        if each.node and kind == "attribute":
            found.append(Site(each, object_of(each.node)))
        elif each.node and kind == "keyword":
            call = call_with(each.node)
            if last_word(callee_of(call)) == "multiple":  # of `mock.patch`
                found.append(Site(each, arguments_of(call)[0]))
    for each in search.texts(name):
        if (string := whole_string(each)) and (receiver := reflected_on(string)):
            found.append(Site(each, receiver))
    return found


def start_ty_early(search: Search, name: str) -> None:
    """It then loads while the files are parsed."""
    if search.matches(f".{name}", rf"(?<!self)(?<!cls)(?<!super\(\))\.{name}\b"):
        search.server  # noqa: B018


def exact_meanings(search: Search, site: Site) -> list[Origin]:
    values = search.exact.of(site.occurrence.document, site.receiver)
    found = [things_of(search, value, site.occurrence.word) for value in values]
    return [each for things in found for each in things] if all(found) else []


def inferred_meanings(search: Search, sites: list[Site]) -> dict[Site, list[Origin]]:
    """There is none where the receiver is unknown, and there are several for a union."""
    dotted = [each for each in sites if _is_dotted(each) and not _is_cast(each)]
    answers = search.server.definitions([each.occurrence for each in dotted]) if dotted else []
    found = {site: list[Origin]() for site in sites}
    for site, places in zip(dotted, answers, strict=True):
        found[site] = things_at(search, places, site.occurrence.word)
    for site in sites:
        document, name = site.occurrence.document, site.occurrence.word
        if not found[site]:
            values = search.values.of(document, site.receiver)
            things = [each for value in values for each in things_of(search, value, name)]
            is_open = None in values and all(isinstance(each, Outside) for each in things)
            found[site] = [] if is_open else things
    for site, values in _types(search, [s for s in sites if not (found[s] or _is_dotted(s))]):
        found[site] = [e for v in values for e in things_of(search, v, site.occurrence.word)]
    return found


def partly_known(search: Search, sites: list[Site]) -> set[Site]:
    """Those whose receiver is a union of which some type, other than None, lacks the attribute.

    ty then answers for the other types, though a subclass of that one may be meant.
    """
    documents = [*dict.fromkeys(each.occurrence.document for each in sites)]
    answers = search.server.diagnostics(documents) if documents else []
    rows = {
        (document, each["range"]["end"]["line"], found[1])
        for document, items in zip(documents, answers, strict=True)
        for each in items
        if each.get("code") == PARTIAL_UNION
        and (found := re.search(r"`(\w+)` is not defined on (?!`None` in)", each["message"]))
    }
    return {
        site
        for site in sites
        if (site.occurrence.document, site.occurrence.row, site.occurrence.word) in rows
        or re.search(r"# type: ignore\[.*union-attr", site.occurrence.after)
    }


def things_of(search: Search, owner: Value, name: str) -> list[Origin]:
    """What a name is as an attribute of a value."""
    if isinstance(owner, Module):
        own = [global_variable(each, name) for each in search.modules.documents(owner)]
        return search.origins.members(owner, name) or [*own]
    if isinstance(owner, Class | Instance):
        return [(owner if isinstance(owner, Class) else owner.of).member(name)]
    if isinstance(owner, Outside) and _is_surely_outside(owner):
        return [Outside(f"{owner.name}.{name}")]
    return []


def things_at(search: Search, places: Iterable[Location], name: str) -> list[Origin]:
    """Read ty's definitions of a name."""
    found: list[Origin] = []
    for place in places:
        node = definition_at(search, place, name)
        document = search.document_at(place.path)
        if not document:
            found.append(Outside(place.path))
        elif node and is_plain(node):
            found.append(variable_of(document, node))
        elif node:
            found += exact_meanings(search, Site(occurrence_at(document, node), object_of(node)))
    return [*dict.fromkeys(found)]


def definition_at(search: Search, place: Location, name: str) -> Node | None:
    """The nearest on its row, as ty has its own way to count columns in a file that is not open."""
    document = search.document_at(place.path)
    on_row = (
        [o for o in identifiers(document, name).values() if o.row == place.row] if document else []
    )
    return min(on_row, key=lambda each: abs(each.column - place.column)).node if on_row else None


def is_from_library(value: Value) -> bool:
    """Whether it comes of a package other than the standard library."""
    top = re.split(r"\W", value.name)[0] if isinstance(value, Outside) else "builtins"
    return top not in sys.stdlib_module_names and top not in ("pytest", "mock", "typing_extensions")


def _is_cast(site: Site) -> bool:
    """A cast may name any class that quiets the type checker."""
    return last_word(callee_of(site.receiver)) == "cast"


def _is_dotted(site: Site) -> bool:
    parent = site.occurrence.node and site.occurrence.node.parent
    return bool(parent and parent.type in ("attribute", "member_type", "dotted_name"))


def _is_surely_outside(value: Outside) -> bool:
    """What a library's function returns may be an object of the project's."""
    called, _, rest = value.name.partition("(")
    if not rest or value.name.endswith(".parse_args()"):
        return True
    is_class = called.rpartition(".")[2][:1].isupper() and not re.search(_OPEN_TYPES, called)
    return rest == ")" and (is_class or bool(re.match(_MAKE_THEIR_OWN, called)))


def _types(search: Search, sites: list[Site]) -> list[tuple[Site, list[Value]]]:
    """ty has no answer within a string, but it may know the type of the object."""
    asked = {
        site: occurrence_at(site.occurrence.document, node)
        for site in sites
        if (node := last_identifier(site.receiver))
    }
    if not asked:
        return []
    answers = search.server.locations("textDocument/typeDefinition", [*asked.values()])
    return [
        (s, [_type_at(search, p) for p in places]) for s, places in zip(asked, answers, strict=True)
    ]


def _type_at(search: Search, place: Location) -> Value:
    document = search.document_at(place.path)
    if not document or not document.lines:
        return None
    header = re.match(r"\s*class\s+(\w+)", document.lines[min(place.row, len(document.lines) - 1)])
    node = definition_at(search, place, header[1]) if header and place.column else None
    if node and node.parent:
        return Instance(Class(document, node.parent))
    return module_of(place.path) if place[1:] == (0, 0) else None
