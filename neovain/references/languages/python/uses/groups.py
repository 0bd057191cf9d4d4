"""The members of one name, sorted into groups that must be renamed together."""

import os
import re
from collections import defaultdict
from functools import cached_property

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    class_of,
    is_assigned,
    last_word,
)
from neovain.references.languages.python.identifiers import enclosing, is_plain
from neovain.references.languages.python.origins import Origin, Outside
from neovain.references.languages.python.scopes import Variable, scope_of, variable_of
from neovain.references.languages.python.strings import (
    call_with,
    callee_of,
    is_format_field,
    reflected_on,
    string_of,
    whole_string,
)
from neovain.references.languages.python.uses.attributes import (
    Site,
    exact_meanings,
    inferred_meanings,
    partly_known,
    sites_of,
    start_ty_early,
    things_of,
)
from neovain.references.languages.python.uses.flows import flow_of
from neovain.references.languages.python.uses.library import has_member, is_plain_base
from neovain.references.languages.python.uses.other_files import in_other_python
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import Node, text_of

_FORMATTED = r"(?<![{$])\{[\w.\[\]]*\.$"
"""Before `name` in `"{job.name}"`, and not in a template's `{{job.name}}`."""


class Group:
    """Classes that define or use a member, joined by inheritance and by unions."""

    def __init__(self, name: str, classes: list[Class]) -> None:
        self.name, self.classes = name, classes
        self.definitions: list[Occurrence] = []
        self.uses: list[Occurrence] = []
        """Other than the definitions."""
        self.sites: list[Site] = []
        self.is_idle = False
        """Whether no code may use it."""

    @cached_property
    def functions(self) -> list[Function]:
        return [function for each in self.classes for function in each.functions(self.name)]

    @cached_property
    def methods(self) -> list[Function]:
        """Less the properties."""
        return [each for each in self.functions if not each.is_property]

    @property
    def label(self) -> str:
        return next((c for c in self.classes if c.definitions(self.name)), self.classes[0]).name


class Groups:
    def __init__(self, search: Search, name: str) -> None:
        self.search, self.name = search, name
        self.unknown: list[Site] = []
        self.proxied: set[Site] = set()
        """Those of the unknown ones whose receivers are of a class that has no such member."""
        self.given: set[Site] = set()
        """Strings from which a function makes an attribute. They may be mere data."""
        self.mixed: dict[Site, list[Class]] = {}
        """These mean a member of some classes, and something else as well."""
        self.is_outside_too = False
        """Whether some object from outside the project has such an attribute."""
        self._definitions: dict[Class, list[Occurrence]] = defaultdict(list)
        self._uses: dict[Class, list[Occurrence]] = defaultdict(list)
        self._sites: dict[Site, list[Class]] = {}
        start_ty_early(search, name)
        self._read_bodies()
        self._read_strings()
        self._read_sites()
        groups = self._joined()
        self.all = [each for each in groups if each.definitions]
        for each in groups:
            if not each.definitions and not self._is_inherited(each):
                self.unknown += each.sites
                self.proxied.update(each.sites)
        for each in self.all:
            each.is_idle = not (each.uses or self.unknown)

    def of(self, owner: Class) -> Group | None:
        related = self.search.hierarchy.are_related
        own = (each for each in self.all if owner in each.classes)
        near = (each for each in self.all if any(related(owner, c) for c in each.classes))
        return next(own, None) or next(near, None)

    def _read_bodies(self) -> None:
        for each in self.search.names(self.name):
            if each.node and is_plain(each.node):
                variable = variable_of(each.document, each.node)
                if variable.is_member:
                    is_definition = each in variable.bindings
                    (self._definitions if is_definition else self._uses)[class_of(variable)].append(
                        each
                    )

    def _read_strings(self) -> None:
        for each in self.search.texts(self.name):
            string = whole_string(each)
            if string and not reflected_on(string):
                self._read_string(each, string)
            elif string_of(each) and re.search(_FORMATTED, each.before) and is_format_field(each):
                self.unknown.append(Site(each, None))
        elsewhere = in_other_python(self.search, self.name)
        self.unknown += [Site(each, None) for each in elsewhere if each.before.endswith(".")]

    def _read_string(self, occurrence: Occurrence, string: Node) -> None:
        document = occurrence.document
        assignment = enclosing(string, "assignment", "augmented_assignment")
        table = text_of(assignment and assignment.child_by_field_name("left"))
        scope = scope_of(string)
        owner = Class(document, scope) if scope.type == "class_definition" else None
        if owner and table in ("__slots__", "__match_args__"):
            (self._definitions if table == "__slots__" else self._uses)[owner].append(occurrence)
            return
        objects = flow_of(self.search, document, string).objects
        if owner and any(text_of(node) in ("self", "cls") for _, node in objects):
            self._add(Site(occurrence, None), [owner.member(self.name)], is_exact=False)
        elif objects:
            callees = (last_word(callee_of(call_with(node))) for _, node in objects)
            if call_with(string) and "setattr" in callees:
                self.given.add(Site(occurrence, None))
            values = [value for each in objects for value in self.search.values.of(*each)]
            things = [things_of(self.search, each, self.name) for each in values]
            self._add(
                Site(occurrence, None),
                [e for t in things for e in t] if all(things) else [],
                is_exact=False,
            )

    def _read_sites(self) -> None:
        exact = {
            site: exact_meanings(self.search, site) for site in sites_of(self.search, self.name)
        }
        inferred = inferred_meanings(self.search, [site for site in exact if not exact[site]])
        if len(self._definitions) > 1 or self.search.is_common(self.name):
            ours = [s for s in inferred if any(isinstance(e, Variable) for e in inferred[s])]
            inferred |= {site: [] for site in partly_known(self.search, ours)}
        for site, meanings in (exact | inferred).items():
            self._add(site, meanings, is_exact=site not in inferred)

    def _add(self, site: Site, meanings: list[Origin], *, is_exact: bool) -> None:
        classes = [
            class_of(each) for each in meanings if isinstance(each, Variable) and each.is_member
        ]
        self.is_outside_too |= any(
            isinstance(e, Outside) and os.path.isabs(e.name) for e in meanings
        )
        node = site.occurrence.node
        if not meanings:
            self.unknown.append(site)
        elif classes and len(classes) < len(meanings):
            self.mixed[site] = classes
        elif classes:
            self._sites[site] = classes
            defines = is_exact and node and node.type == "identifier" and is_assigned(node)
            (self._definitions if defines else self._uses)[classes[0]].append(site.occurrence)

    def _joined(self) -> list[Group]:
        unions = [set(classes) for classes in self._sites.values() if len(classes) > 1]
        rest = [
            *dict.fromkeys(
                [*self._definitions, *self._uses, *(c for u in self._sites.values() for c in u)]
            )
        ]
        groups, group_of = [], dict[Class, Group]()
        while rest:
            classes, size = rest[:1], 0
            while size < len(classes):
                size = len(classes)
                tied = {c for union in unions if not union.isdisjoint(classes) for c in union}
                classes = self.search.hierarchy.family(
                    [*classes, *(c for c in rest if c in tied)], rest
                )
            groups.append(group := Group(self.name, classes))
            group_of |= dict.fromkeys(classes, group)
            rest = [each for each in rest if each not in group_of]
            group.definitions = [each for owner in classes for each in self._definitions[owner]]
            group.uses = [each for owner in classes for each in self._uses[owner]]
        for site, classes in self._sites.items():
            group_of[classes[0]].sites.append(site)
        return groups

    def _is_inherited(self, group: Group) -> bool:
        """Whether a member that no class of the project defines comes from a library's."""
        bases = {
            base for each in group.classes for base in self.search.hierarchy.outside_bases(each)
        }
        answers = {base: has_member(self.search, base, self.name) for base in bases}
        return any(
            has or (has is None and not is_plain_base(base)) for base, has in answers.items()
        )
