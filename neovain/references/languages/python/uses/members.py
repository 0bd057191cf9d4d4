"""The uses of a method or a field."""

import re
from functools import cache

from neovain.messages.wording import a_few
from neovain.references.languages.python.definitions import (
    Class,
    last_word,
)
from neovain.references.languages.python.identifiers import enclosing, kind_of, spelled
from neovain.references.languages.python.strings import string_of
from neovain.references.languages.python.uses.attributes import Site
from neovain.references.languages.python.uses.ducks import Ducks, are_alike
from neovain.references.languages.python.uses.fields import add_keywords, add_stripped_keywords
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.frameworks import outside_callers
from neovain.references.languages.python.uses.groups import Group, Groups
from neovain.references.languages.python.uses.member_strings import (
    add_member_strings,
)
from neovain.references.occurrences import receiver_of
from neovain.references.uses import place
from neovain.syntax.nodes import text_of


def add_member(found: Found, owner: Class | None) -> None:
    """With no owner, the start is an attribute of an unknown object."""
    if owner and found.name.startswith("__") and not found.name.endswith("__"):
        _add_private(found, owner)
        return
    search, groups = found.search, Groups(found.search, found.name)
    ours = (
        groups.of(owner)
        if owner
        else next(iter(groups.all[:1] if len(groups.all) == 1 else []), None)
    )
    if not ours:
        _add_ownerless(found, groups)
        return
    found.definitions, found.sure = [*ours.definitions], [*ours.uses]
    found.variables = dict.fromkeys(each.member(found.name) for each in ours.classes)
    definers = [each for each in ours.classes if each.definitions(found.name)]
    inherited = search.hierarchy.family([owner or ours.classes[0]], definers)
    _name_joined(found, [each for each in ours.classes if each not in inherited])
    found.doubts += outside_callers(found, ours)
    for site, classes in groups.mixed.items():
        if any(each in ours.classes for each in classes):
            found.doubt(f"{place(site.occurrence)} also means another thing", [site.occurrence])
    taken = _add_unknown(found, groups, ours)
    add_keywords(found, groups, taken)
    others = {
        e for group in groups.all if group not in taken for e in group.definitions + group.uses
    }
    add_member_strings(found, taken, others | {site.occurrence for site in groups.unknown})
    add_stripped_keywords(found, ours)


def _add_private(found: Found, owner: Class) -> None:
    """Python puts the class's name before `__name`, so each class has its own."""
    search, name = found.search, found.name
    found.variables[owner.member(name)] = None
    found.definitions = owner.definitions(name)
    for each in spelled(owner.document, name):
        is_slot = each.role == "text" and "__slots__" in text_of(enclosing(each.node, "assignment"))
        is_attribute = each.role == "name" and each.node and kind_of(each.node) == "attribute"
        if (is_slot or is_attribute) and enclosing(each.node, "class_definition") == owner.node:
            found.sure.append(each)
    mangled = f"_{owner.name.lstrip('_')}{name}"
    found.sure += owner.member(name).occurrences + search.names(mangled)
    found.sure += [each for each in search.texts(mangled) if string_of(each)]


def _name_joined(found: Found, classes: list[Class]) -> None:
    for each in classes:
        found.joined |= dict.fromkeys(each.definitions(found.name)[:1], each.name)


def _add_ownerless(found: Found, groups: Groups) -> None:
    """Such as an attribute that is put on a function, or on a library's object."""
    sites = [site.occurrence for site in groups.unknown]
    found.sure = [found.start]
    if found.start in sites:
        found.definitions = [each for each in sites if re.match(r" = ", each.after)][:1]
        found.doubt("no class is known to define it", sites)


def _add_unknown(found: Found, groups: Groups, ours: Group) -> list[Group]:
    """Settle the unknown receivers, and tell which groups that would rename."""
    ducks = Ducks(groups)
    pending = {site: ducks.judge(site) for site in groups.unknown}
    is_free = cache(lambda group: not outside_callers(found, group))

    def can_go(rival: Group) -> bool:
        is_kin = rival.methods or ducks.is_double(rival) or ducks.is_double(ours)
        return (
            are_alike(ours, rival)
            and bool(is_kin or ducks.are_siblings(ours, rival))
            and is_free(rival)
        )

    taken, doubted, offered = [ours], list[Group](), list[Group]()
    for group in taken:
        reached = [group]
        for other in reached:  # a protocol leads on to the other classes that implement it
            for rival in (each for each in groups.all if each not in (*taken, *doubted)):
                if ducks.stands_in(rival, other) or ducks.stands_in(other, rival):
                    is_likely = other is group and is_free(rival)
                    _take_along(found, rival, taken, likely=is_likely)
                    doubted += [] if is_likely else [rival]
                    reached += [] if is_likely else [rival]
        for site, verdict in [item for item in pending.items() if group in item[1].groups]:
            rivals = [each for each in verdict.groups if each not in taken]
            is_family = all(map(can_go, rivals))
            if verdict.chosen and not (is_family and ours.methods):
                if verdict.chosen not in taken:
                    continue
                rivals, is_family = [], True
            del pending[site]
            if verdict.may_be_foreign:
                found.doubt("objects from outside the project may have that attribute too")
            if not is_family:
                found.doubt(f"it is also a member of {a_few([each.label for each in rivals])}")
            is_settled = is_family and not verdict.may_be_foreign
            found.add_unsure(
                [site.occurrence], _receiver(site), likely=is_settled or verdict.favourite in taken
            )
            for rival in rivals if is_settled else []:
                _take_along(found, rival, taken, likely=True)
            offered += [] if is_settled else [each for each in rivals if is_free(each)]
    for rival in dict.fromkeys(each for each in offered if each not in (*taken, *doubted)):
        _offer(found, rival, likely=False)
    left = [site.occurrence for site, verdict in pending.items() if ours in verdict.groups]
    if left:
        places = a_few([*dict.fromkeys(map(place, left))])
        found.notes.append(f"left {places}: their other attributes show another class")
    return taken


def _take_along(found: Found, rival: Group, taken: list[Group], *, likely: bool) -> None:
    if likely:
        taken.append(rival)
    else:
        found.doubt(f"{rival.label} may stand in for {taken[0].label}")
    _offer(found, rival, likely=likely)


def _offer(found: Found, rival: Group, *, likely: bool) -> None:
    """The caller takes it, with its uses, by the name of its class."""
    found.add_unsure(rival.definitions + rival.uses, rival.label, likely=likely)
    found.optional += [each.member(found.name) for each in rival.classes]
    _name_joined(found, rival.classes)


def _receiver(site: Site) -> str:
    is_string = site.occurrence.role == "text"
    return (is_string and last_word(site.receiver)) or receiver_of(site.occurrence)
