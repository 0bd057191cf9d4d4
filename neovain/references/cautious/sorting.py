"""Sort every occurrence of a name into ours, another's and unsure."""

import re
from collections import defaultdict
from collections.abc import Iterable

from neovain.references.cautious.doubts import doubts_about, foreign_override, is_in_shape
from neovain.references.cautious.lookup import Lookup, is_extension
from neovain.references.cautious.member_types import FOREIGN, last_name
from neovain.references.cautious.modules import is_exported, is_file_own, is_private
from neovain.references.cautious.names import Name, name_at, names_in
from neovain.references.occurrences import Occurrence, as_receiver, occurrences
from neovain.references.owners import block_around
from neovain.references.project import Project
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.nodes import is_comment, text_of


class CautiousUses(Uses):
    """A shorthand is one occurrence with two roles, of which one or both are meant."""

    def __init__(self, start: Occurrence) -> None:
        super().__init__(start)
        self.roles: defaultdict[Occurrence, list[Name]] = defaultdict(list)
        self.is_local = False
        self.obstacle = ""
        """Why it cannot be renamed at all."""

    def add(self, names: Iterable[Name], receiver: str | None = None) -> None:
        """With a receiver they are unsure."""
        for name in names:
            if name.occurrence not in self.roles:
                (self.unsure[receiver] if receiver else self.sure).append(name.occurrence)
            self.roles[name.occurrence].append(name)


def declarations(project: Project, document: Document, word: str) -> list[Occurrence]:
    """Keys, assigned members and the parameters of prototypes count only if nothing else does."""
    assert document.language
    lookup = Lookup(project, document.language)
    found = [each for each in names_in(document, word) if lookup.is_declaration(each)]
    plain = [each for each in found if each.role != "key" and not _is_assigned(each)]
    plain = [each for each in plain if each.scope.type not in ("parameter_list", "function_type")]
    return [*dict.fromkeys(each.occurrence for each in plain or found)]


def uses_at(lookup: Lookup, start: Occurrence) -> CautiousUses:
    return _Sorter(lookup, start).uses


class _Sorter:
    def __init__(self, lookup: Lookup, start: Occurrence) -> None:
        self._lookup, self.uses = lookup, CautiousUses(start)
        own = [each for each in names_in(start.document, start.word) if each.occurrence == start]
        found = (lookup.meaning(own[0]) or []) if own else []
        if own and not found and (own[0].role == "key" or _is_assigned(own[0])):
            found = own[:1]
        self._ours = dict.fromkeys(found)
        """The declarations."""
        if found:
            self._sort(start)
        else:
            self._sort_foreign(start)

    def _sort_foreign(self, start: Occurrence) -> None:
        self.uses.sure.append(start)
        for name in self._lookup.names(start.word):
            if name.occurrence != start and not self._lookup.meaning(name):
                self.uses.add([name], _receiver(name))

    def _sort(self, start: Occurrence) -> None:
        lookup, uses = self._lookup, self.uses
        names = names_in(start.document, start.word)
        sure = self._grow(names)
        uses.is_local = all(each.level == "local" for each in self._ours)
        if not uses.is_local:
            names = lookup.names(start.word)
            sure = self._grow(names)
        uses.add(sure)
        ours = [*self._ours]
        uses.definitions = [*dict.fromkeys(each.occurrence for each in ours)]
        rest = [name for name in names if name not in sure]
        for name in rest:
            if self._may_be_ours(name):
                uses.add([name], _receiver(name))
        if parameters := [each for each in ours if each.is_parameter]:
            self._add_arguments(parameters[0])
        self._add_strings(ours[0])
        if uses.unsure and not self._has_no_namesake(ours[0]):
            uses.doubts.append("the grammar alone cannot tell what these mean")
        self._add_rivals(rest)
        uses.obstacle = foreign_override(lookup, ours)
        uses.doubts = [] if uses.obstacle else [*doubts_about(lookup, ours, sure), *uses.doubts]

    def _grow(self, names: list[Name]) -> dict[Name, None]:
        """Find the sure uses. Each may bring declarations, such as overrides, and those more."""
        sure, count = dict[Name, None](), 0
        while count < len(self._ours):
            count, places = len(self._ours), {e.occurrence for e in sure if not e.is_shorthand}
            spaces = {each.spaces for each in self._ours}
            is_local = all(each.level == "local" for each in self._ours)
            for name in names:
                if name.occurrence not in places and not any(map(name.meets, spaces)):
                    continue
                if is_local and name.role in ("member", "key"):
                    continue
                meaning = self._lookup.meaning(name) or []
                is_same_word = name.level and name.occurrence in places
                if is_same_word or name in self._ours or not self._ours.keys().isdisjoint(meaning):
                    sure[name] = None
                    places |= set() if name.is_shorthand else {name.occurrence}
                    self._ours.update(dict.fromkeys(meaning))
        return sure

    def _has_no_namesake(self, declaration: Name) -> bool:
        mark = declaration.language.own_mark
        if not (mark and declaration.level == "member" and re.search(mark, declaration.head)):
            return False
        found = self._lookup.declarations(declaration.word)
        are_members = all(
            each.role != "key"
            for roles in self.uses.roles.values()
            for each in roles
            if each.occurrence not in self.uses.sure
        )
        return are_members and all(each in self._ours or each.level == "top" for each in found)

    def _may_be_ours(self, name: Name) -> bool:
        lookup, language = self._lookup, name.language
        ours = [each for each in self._ours if name.meets(each.spaces)]
        if not ours or name.role == "argument":
            return False
        if name.role == "key" and language.has_variable_keys and not lookup.meaning(name):
            is_same = re.match(rf"\s*:\s*{re.escape(name.word)}\b", name.occurrence.after)
            if not is_same and not self._ours.keys().isdisjoint(lookup.in_scope(name) or ()):
                return True
        if self.uses.is_local:
            return language.has_dynamic_scope and self._is_in_callee(name, ours[0])
        if name.level == "local" or lookup.meaning(name) is not None:
            return _is_type_and_variable(lookup, name, ours)
        return any(self._can_reach(name, each) for each in ours if each.level != "local")

    def _can_reach(self, name: Name, declaration: Name) -> bool:
        """Whether a name of unknown meaning stands where it could mean a declaration."""
        language, is_near = declaration.language, name.document is declaration.document
        if language.modules == "folders":
            is_near = self._lookup.modules.are_one_scope(name, declaration)
        if declaration.level != "top":
            is_hidden = is_private(declaration) and not (
                language.has_macros or language.has_open_types
            )
            if is_hidden and not is_near:
                return False
            return name.role != "bare" or language.has_implicit_self or bool(language.own_roots)
        if name.role in ("bare", "import", "aliased") and not language.exported:
            return is_near or language.has_file_scope or not is_file_own(declaration)
        if language.modules == "files":
            is_module = any(re.match(language.header, line) for line in declaration.document.lines)
            if name.role == "bare":
                return not is_module and not is_exported(declaration)
            return is_exported(declaration) if language.exported else "_G" in text_of(name.receiver)
        is_static = text_of(name.dot) in ("::", "\\") or "type" in declaration.spaces
        return name.role == "member" and (is_static or is_extension(declaration))

    def _is_in_callee(self, name: Name, variable: Name) -> bool:
        """Whether it stands in a shell function or a macro that may see the variable."""
        meaning, block = self._lookup.meaning(name), block_around(name.occurrence)
        if name.role in ("member", "key") or not block or (meaning and meaning[0].level == "local"):
            return False
        if name.language.has_macros:
            return name.node.type == "preproc_arg" and block.path[-1] in text_of(variable.scope)
        is_outside = name.node.start_byte not in range(*variable.scope.byte_range)
        return is_outside and any(
            each.type in name.language.functions for each in name.around.nodes
        )

    def _add_arguments(self, parameter: Name) -> None:
        """Those that callers pass by name, with the same parameter of overrides."""
        language, lookup = parameter.language, self._lookup
        is_keyword = not language.has_bare_calls or parameter.occurrence.after.startswith(":")
        if not (language.named_arguments and is_keyword):
            return
        if not any(
            _is_passed(document, parameter.word) for document in lookup.spelling(parameter.word)
        ):
            return
        function = _function_of(parameter)
        calls = _Sorter(lookup, function.occurrence).uses if function else None
        sure = set(calls.sure) if calls else set()
        unsure = {each for found in calls.unsure.values() for each in found} if calls else set()
        for name in lookup.names(parameter.word):
            if name.role == "argument":
                callee = _callee(name)
                is_known = callee and function and lookup.meaning(callee)
                if callee and callee.occurrence in sure:
                    self.uses.add([name])
                elif (callee and callee.occurrence in unsure) or (
                    not is_known and _may_call(callee, function, parameter)
                ):
                    self.uses.add([name], as_receiver(callee.word) if callee else _receiver(name))
            elif name.is_parameter and name not in self._ours:
                other = _function_of(name)
                if other and other is not function and other.occurrence in sure:
                    peers = names_in(name.document, name.word)
                    self.uses.add(each for each in peers if name in (lookup.meaning(each) or ()))

    def _add_strings(self, declaration: Name) -> None:
        """A string that holds just the name may be passed to `send`, `compact` or `xargs`."""
        language, word = declaration.language, declaration.word
        if not language.has_names_in_strings:
            return
        if "variable" in declaration.spaces and self.uses.is_local:
            rows = range(declaration.scope.start_point[0], declaration.scope.end_point[0] + 1)
            found = [
                o for o in occurrences(declaration.document, word, rows) if "compact(" in o.before
            ]
        elif declaration.level == "member" or "method" in declaration.spaces:
            found = [o for each in self._lookup.spelling(word) for o in occurrences(each, word)]
        else:
            return
        for each in found:
            is_whole = each.role == "text" and text_of(each.node).strip("\"'") == word
            if is_whole and each.node and not is_comment(each.node):
                self.uses.unsure[as_receiver(f"'{word}'").replace("'", '"')].append(each)

    def _add_rivals(self, names: list[Name]) -> None:
        """Where types go by their shape, a like-named member may have to be renamed too."""
        lookup, first = self._lookup, next(iter(self._ours))
        if (
            first.language.is_nominal
            or self.uses.is_local
            or (all(map(is_private, self._ours)) and first.language.modules != "folders")
        ):
            return
        is_shared = first.level == "top" and first.language.has_dynamic_scope
        for name in names:
            meaning = lookup.meaning(name) if name.level != "local" else None
            rival = meaning[0] if meaning else None
            if not (rival and rival.meets(first.spaces) and rival.level != "local"):
                continue
            are_members = "top" not in (rival.level, first.level) and "type" not in first.spaces
            if (are_members and self._can_stand_in(rival, first)) or (
                is_shared and _sources(rival, first)
            ):
                owner = lookup.types.owner(rival) if are_members else None
                label = owner.name if owner and owner is not FOREIGN else ""
                self.uses.add([name], as_receiver(label or rival.document.name))
                if not self.uses.doubts:
                    self.uses.doubts.append(f"{first.word} is declared more than once")

    def _can_stand_in(self, rival: Name, ours: Name) -> bool:
        """With exact types, only through an interface."""
        if not ours.language.has_exact_types:
            return "field" not in ours.spaces[:1]
        found = [each for each in self._lookup.declarations(ours.word) if each.level == "member"]
        is_method = (
            rival.top.type in rival.language.functions and ours.top.type in ours.language.functions
        )
        return is_method and any(map(is_in_shape, found))


def _is_assigned(name: Name) -> bool:
    """As in `a.size = 1`, which declares a member only if nothing else does."""
    return name.level == "member" and bool(name.dot)


def _is_type_and_variable(lookup: Lookup, name: Name, ours: list[Name]) -> bool:
    """With C#'s `Color Color`, `Color.Red` means the type."""
    meaning = lookup.meaning(name) if name.role == "bare" else None
    is_receiver = name.occurrence.after.startswith(".") and ours[0].spaces == ("type",)
    return bool(meaning and is_receiver and meaning[0].head.split()[-2:] == [name.word] * 2)


def _sources(one: Name, other: Name) -> bool:
    """Whether either script may load another."""
    lines = (line for each in (one, other) for line in each.document.lines)
    return any(re.match(r"\s*(source|\.) ", line) for line in lines)


def _receiver(name: Name) -> str:
    return as_receiver(text_of(name.receiver) if name.dot and name.receiver else name.document.name)


def _is_passed(document: Document, word: str) -> bool:
    return any(each.role == "argument" for each in names_in(document, word))


def _function_of(parameter: Name) -> Name | None:
    """The name by which its function is called. A constructor goes by that of its type."""
    language = parameter.language
    for node in parameter.around.nodes[parameter.around.nodes.index(parameter.scope) :]:
        named = node.child_by_field_name("name")
        if named and not re.fullmatch(language.constructors, text_of(named)):
            return name_at(parameter.document, named)
        if not named and node == parameter.scope and "constructor" not in node.type:
            break
    return None


def _callee(argument: Name) -> Name | None:
    """For `Job.new` it is `Job`."""
    document, nodes = argument.document, argument.around.nodes
    index = next(
        (i for i, each in enumerate(nodes[:4]) if re.search("arguments|argument_list", each.type)),
        0,
    )
    call = nodes[index + 1]
    spelled = call.child_by_field_name("type") or call.named_children[0]
    callee = last_name(document, call if re.search("call|invocation_", call.type) else spelled)
    if callee and callee.word == "new" and callee.receiver:
        return last_name(document, callee.receiver)
    return callee if index else None


def _may_call(callee: Name | None, function: Name | None, parameter: Name) -> bool:
    """Whether a call that cannot be followed, such as `super(size: 1)`, may get there."""
    if not function:
        return False
    return not callee or callee.word in ("copy", "this", "super", "self", "static", "__construct")
