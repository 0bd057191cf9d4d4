"""Sort every occurrence of a name into ours, another's and unsure."""

import re
from collections import defaultdict
from collections.abc import Iterable

from neovain.references.cautious import arguments, unsure
from neovain.references.cautious.doubts import doubts_about, foreign_override
from neovain.references.cautious.lookup import Lookup
from neovain.references.cautious.names import Name, names_in
from neovain.references.occurrences import Occurrence, as_receiver
from neovain.references.project import Project
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of

_PROTOTYPES = ("parameter_list", "function_type")


class CautiousUses(Uses):
    """A shorthand is one occurrence with two roles, of which one or both are meant."""

    def __init__(self, start: Occurrence) -> None:
        super().__init__(start)
        self.roles: defaultdict[Occurrence, list[Name]] = defaultdict(list)
        self.is_local = False
        self.obstacle = ""
        """Why it cannot be renamed at all."""

    def add(self, names: Iterable[Name], receiver: str = "") -> None:
        """With a receiver they are unsure."""
        for name in names:
            if name.occurrence not in self.roles:
                found = self.unsure[as_receiver(receiver)] if receiver else self.sure
                found.append(name.occurrence)
            if name not in self.roles[name.occurrence]:
                self.roles[name.occurrence].append(name)


def declarations(project: Project, document: Document, word: str) -> list[Occurrence]:
    """Keys, assigned members and the parameters of prototypes count only if nothing else does."""
    assert document.language
    lookup = Lookup(project, document.language)
    found = [each for each in names_in(document, word) if lookup.is_declaration(each)]
    plain = [
        e
        for e in found
        if not (_is_of_any_object(e) or e.is_in_shape or e.scope.type in _PROTOTYPES)
    ]
    return [*dict.fromkeys(each.occurrence for each in plain or found)]


def uses_at(lookup: Lookup, start: Occurrence) -> CautiousUses:
    uses, names = CautiousUses(start), names_in(start.document, start.word)
    own = next((each for each in names if each.occurrence == start), None)
    ours = dict.fromkeys(lookup.meaning(own) or [own] * _is_of_any_object(own) if own else [])
    if not ours:
        return _foreign(lookup, uses)
    sure = _sure(lookup, names, ours)
    uses.is_local = all(each.level == "local" and not each.is_misread for each in ours)
    if not uses.is_local:
        names = lookup.names(start.word)
        sure = _sure(lookup, names, ours)
    uses.add(sure)
    uses.definitions = [*dict.fromkeys(each.occurrence for each in ours)]
    for parameter in [each for each in ours if each.is_parameter][:1]:
        _add_arguments(lookup, uses, parameter)
    _add_unsure(lookup, uses, [*ours], [name for name in names if name not in sure])
    uses.obstacle = foreign_override(lookup, [*ours])
    uses.doubts = [] if uses.obstacle else [*doubts_about(lookup, [*ours], [*sure]), *uses.doubts]
    return uses


def _foreign(lookup: Lookup, uses: CautiousUses) -> CautiousUses:
    uses.sure.append(uses.start)
    for name in lookup.names(uses.name):
        if name.occurrence != uses.start and not lookup.meaning(name):
            uses.add([name], _receiver(name))
    return uses


def _sure(lookup: Lookup, names: list[Name], ours: dict[Name, None]) -> dict[Name, None]:
    """Each use may bring declarations, such as overrides, which are added to `ours`."""
    sure, count = dict[Name, None](), 0
    places: set[Occurrence] = set()
    while count < len(ours):
        count, spaces = len(ours), {each.spaces for each in ours}
        is_local = all(each.level == "local" for each in ours)
        for name in names:
            # As the field that `constructor(private size)` declares along with the parameter.
            is_second_role = bool(name.level) and name.occurrence in places
            is_apart = is_local and name.role in ("member", "key")
            if not is_second_role and (is_apart or not any(map(name.meets, spaces))):
                continue
            meaning = lookup.meaning(name) or []
            if is_second_role or name in ours or not ours.keys().isdisjoint(meaning):
                sure[name] = None
                places.update([] if name.is_shorthand else [name.occurrence])
                ours.update(dict.fromkeys(meaning))
    return sure


def _add_arguments(lookup: Lookup, uses: CautiousUses, parameter: Name) -> None:
    """Those that callers pass by name, with the same parameter of overrides."""
    function = arguments.function_of(parameter) if arguments.can_be_named(parameter) else None
    names = lookup.names(parameter.word) if function else []
    passed = [name for name in names if name.role == "argument"]
    if not (function and passed):
        return
    calls = uses_at(lookup, function.occurrence)
    sure, possible = set(calls.sure), set(calls.taking(calls.unsure))
    for name in passed:
        callee = arguments.callee_of(name)
        if callee and callee.occurrence in sure:
            uses.add([name])
        elif not callee or callee.occurrence in possible or callee.word in arguments.INDIRECT:
            uses.add([name], callee.word if callee else name.document.name)
    for name in names:
        other = arguments.function_of(name) if name.is_parameter else None
        if other and other.occurrence in sure:
            peers = names_in(name.document, name.word)
            uses.add(each for each in peers if name in (lookup.meaning(each) or ()))


def _add_unsure(lookup: Lookup, uses: CautiousUses, ours: list[Name], rest: list[Name]) -> None:
    first = ours[0]
    possible = [name for name in rest if unsure.may_be_ours(lookup, name, ours)]
    for name in possible:
        uses.add([name], _receiver(name))
    for each in unsure.strings(lookup, first):
        uses.unsure[f'"{first.word}"'].append(each)
    is_plain = all(each.role == "member" and not each.is_misread for each in possible)
    if uses.unsure and not (is_plain and _has_no_namesake(lookup, ours)):
        uses.doubts.append("the grammar alone cannot tell what these mean")
    for owner, name in unsure.rivals(lookup, first, rest):
        uses.add([name], owner)
        uses.doubts = uses.doubts or [f"{first.word} is declared more than once"]


def _has_no_namesake(lookup: Lookup, ours: list[Name]) -> bool:
    """Neither in the project nor in a library, so that it can be no other object's member."""
    mark = ours[0].language.own_mark
    if not (mark and ours[0].level == "member" and re.search(mark, ours[0].head)):
        return False
    return all(each in ours or each.level == "top" for each in lookup.declarations(ours[0].word))


def _is_of_any_object(name: Name) -> bool:
    """As in `{ size: 1 }` and `a.size = 1`, which declare a member only if nothing else does."""
    return name.role == "key" or (name.level == "member" and bool(name.dot))


def _receiver(name: Name) -> str:
    return text_of(name.receiver) if name.dot and name.receiver else name.document.name
