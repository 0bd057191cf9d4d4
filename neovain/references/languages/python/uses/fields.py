"""Keyword arguments that set a field: those of a dataclass, a model or a mock."""

import re

from neovain.references.languages.python.definitions import (
    Class,
    class_of,
    decorator_names,
    last_word,
)
from neovain.references.languages.python.identifiers import kind_of
from neovain.references.languages.python.scopes import Variable
from neovain.references.languages.python.strings import call_with, callee_of
from neovain.references.languages.python.uses.calls import Calls, Taker
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.groups import Group, Groups
from neovain.references.languages.python.uses.keys import add_keys
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.nodes import text_of

_TAKE_ATTRIBUTES = r"\w*Mock|\w*Namespace|configure_mock|create_autospec|Bunch|patch|object|Values"


def add_keywords(found: Found, groups: Groups, taken: list[Group]) -> None:
    """A constructor's keywords, where they are fields, and those that set a mock's attributes."""
    search, name = found.search, found.name
    keywords = [
        each for each in search.names(name) if each.node and kind_of(each.node) == "keyword"
    ]
    mocked = [
        e
        for e in keywords
        if e.node and re.fullmatch(_TAKE_ATTRIBUTES, last_word(callee_of(call_with(e.node))))
    ]
    if (
        len(groups.all) == len(taken)
        and not groups.is_outside_too
        and name not in ("name", "spec", "new", "wraps", "target")
    ):
        found.add_unsure(mocked, likely=True)
    elif name not in ("name", "spec", "new", "wraps"):
        found.doubt_any("a mock may stand in for it", mocked)
    if not any(_takes_keywords(found, each) for group in taken for each in group.classes):
        return
    calls = Calls(search, name)
    takers = calls.of_keywords({*found.variables, *found.optional})
    unknown: list[Occurrence] = []
    for keyword, its in takers.items():
        members = [t for t in its if isinstance(t.thing, Variable) and t.thing.is_member]
        reached = {groups.of(class_of(t.thing)) for t in members if isinstance(t.thing, Variable)}
        if taken[0] in reached and all(each.is_sure for each in members):
            found.sure.append(keyword)
        elif reached.intersection(taken):
            found.add_unsure([keyword], likely=True)
        elif not any(isinstance(t.thing, Variable) for t in its) and _may_build(
            found, keyword, its, taken
        ):
            unknown.append(keyword)
    if len(groups.all) == len(taken) and not search.matches(
        name, rf"def .*\b{name}\b[^(]|^\s+{name}\b.*,$"
    ):
        found.add_unsure(unknown, likely=True)
    else:
        found.doubt_any("a keyword of an unknown function may set it", unknown)
    add_keys(found, calls, takers)


def _takes_keywords(found: Found, owner: Class) -> bool:
    search = found.search
    if any(
        "**" in (text := text_of(each.node))
        and re.search(r"setattr\(self|self\.__dict__|vars\(self", text)
        for each in search.values.ancestors(owner)
    ):
        return True
    if not owner.member(found.name).bindings or owner.functions(found.name):
        return False
    bases = [
        each
        for each in search.hierarchy.outside_bases(owner)
        if not each.name.startswith(("builtins.", "abc."))
    ]
    return bool(bases or decorator_names(owner.node) or None in search.values.bases(owner))


def _may_build(found: Found, keyword: Occurrence, takers: list[Taker], taken: list[Group]) -> bool:
    """A callee that is unknown, or a library's that is reached through one of our classes."""
    call = keyword.node and call_with(keyword.node)
    callee = callee_of(call)
    names = [each.name for group in taken for each in group.classes]
    if any(each.thing is None for each in takers):
        return True
    is_query = last_word(callee) in (
        "filter",
        "exclude",
        "get",
        "create",
        "update",
        "filter_by",
        "get_or_create",
        "values",
    )
    is_model = any(
        not base.name.startswith(("typing", "builtins"))
        for g in taken
        for c in g.classes
        for base in found.search.hierarchy.outside_bases(c)
    )
    return is_model and (is_query or any(name in text_of(call) for name in names))


def add_stripped_keywords(found: Found, ours: Group) -> None:
    """attrs takes a field `_name` by the keyword `name`."""
    search, name = found.search, found.name
    attrs = ("define", "frozen", "mutable", "s", "attrs")
    owners = [
        c for c in ours.classes if {*decorator_names(c.node)} & {*attrs} and c.member(name).bindings
    ]
    if name.startswith("_") and owners:
        for keyword in search.names(name.lstrip("_")):
            call = keyword.node and kind_of(keyword.node) == "keyword" and call_with(keyword.node)
            values = search.values.of(keyword.document, callee_of(call)) if call else []
            if any(
                isinstance(v, Class) and {*search.values.ancestors(v)} & {*owners} for v in values
            ):
                found.sure.append(keyword)
            elif call and last_word(callee_of(call)) == "evolve":
                found.doubt(f"{place(keyword)} may set it", [keyword], likely=True)
