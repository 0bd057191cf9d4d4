"""What each occurrence of a word is, as far as the nodes around it tell."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Literal

from neovain.references.cautious.patterns import Ancestors
from neovain.references.occurrences import Occurrence, names
from neovain.syntax.document import Document, per_text
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, is_comment, text_of

Role = Literal[
    "declaration", "implicit", "captured", "import", "aliased", "bare", "member", "key", "argument"
]
Level = Literal["local", "member", "top"]

_DECLARING = """aliased imports captured parameters loop_variables function_wide hoisted initialized
    declared implicit globals"""
_ROLES: dict[str, Role] = {
    "aliased": "aliased",
    "imports": "import",
    "captured": "captured",
    "implicit": "implicit",
    "globals": "implicit",
}


class Name:
    """An occurrence in one role. A shorthand has two, as has a parameter that is a field too."""

    def __init__(self, occurrence: Occurrence, around: Ancestors, role: Role) -> None:
        assert occurrence.document.language
        self.occurrence, self.around, self.role = occurrence, around, role
        self.document, self.language = occurrence.document, occurrence.document.language
        self.word, self.node = occurrence.word, around.nodes[0]
        self.level: Level | None = None
        """None if it declares nothing."""
        self.top = self.node
        """The node that declares it."""
        self.scope = around.nodes[-1]
        self.seen = range(0)
        """The bytes in which it is visible."""
        self.is_shorthand = False
        self.dot = _dot(around, self.language)

    @cached_property
    def spaces(self) -> tuple[str, ...]:
        """Empty for all."""
        if self.role in ("import", "aliased") or (self.is_shorthand and self.role == "key"):
            return ()
        for spaces, patterns in self.language.spaces.items():
            if self.around.has(patterns):
                return tuple(spaces.split())
        if self.level:
            return ("value",)
        return ("value", "method" if self.language.has_bare_calls else "type")

    @cached_property
    def receiver(self) -> Node | None:
        """What precedes its dot. The grammar may have that beside the dot's parent."""
        if not self.dot:
            return follow(self.top, self.language.method_receiver or "none")
        outer = self.dot.parent or self.dot
        is_suffix = outer.type.endswith(("_suffix", "_binding_expression"))
        return self.dot.prev_sibling or (outer.prev_named_sibling if is_suffix else None)

    @property
    def head(self) -> str:
        """The text of its declaration, up to and with the name."""
        return self.source(self.top.start_byte, self.node.end_byte)

    @property
    def is_parameter(self) -> bool:
        outer = self.around.nodes[1:3]
        return self.level == "local" and any("parameter" in each.type for each in outer)

    @property
    def is_private(self) -> bool:
        mark = self.language.private_mark
        return bool(mark and re.search(mark, self.head))

    @property
    def is_in_shape(self) -> bool:
        return self.scope.type in self.language.shapes.split()

    @property
    def is_extension(self) -> bool:
        """Whether it is called like a member of another type than its own."""
        takes_this = re.match(r"(<.*>)?\(\s*this ", self.occurrence.after)
        return bool((self.level == "top" and self.dot) or takes_this)

    @property
    def is_in_macro(self) -> bool:
        """Grammars leave a macro's body as one token."""
        return self.language.has_macros and text_of(self.node) != self.word

    @cached_property
    def is_misread(self) -> bool:
        """Whether the grammar failed near it, so that its role is a guess."""
        nodes, bodies = self.around.nodes, self.language.bodies
        near = takewhile(lambda node: node.type not in bodies, nodes[1:5])
        has_error = any(c.has_error for node in near for c in node.children if c.type not in bodies)
        indexes, patterns = range(len(nodes)), self.language.misreadings
        return has_error or any(
            nodes[i].is_error or self.around.is_kind(i, patterns) for i in indexes
        )

    def is_in_file_class(self, user: "Name") -> bool:
        """Whether a user in another language takes it for a member of an undeclared class."""
        is_other = self.language.has_file_classes and user.language is not self.language
        return is_other and "type" not in self.spaces

    def source(self, start: int, end: int) -> str:
        return self.document.parsed().source[start:end].decode(errors="replace")

    def meets(self, spaces: tuple[str, ...]) -> bool:
        return not (spaces and self.spaces) or any(each in self.spaces for each in spaces)

    def is_member_list(self, index: int) -> bool:
        return self.around.is_kind(index, self.language.member_lists)


@per_text
def names_in(document: Document, word: str) -> list[Name]:
    return [name for each in names([document], word) if each.node for name in _sorted(each)]


def variables(document: Document, word: str) -> list[Occurrence]:
    """Where a word is no member, key or label of an argument."""
    found = names_in(document, word)
    plain = [each for each in found if each.role not in ("member", "key", "argument")]
    return [each.occurrence for each in plain if each.level != "member"]


def name_at(document: Document, node: Node) -> Name | None:
    """The first role of a leaf."""
    return _by_node(document, text_of(node).lstrip("$@:#")).get(node)


@per_text
def _by_node(document: Document, word: str) -> dict[Node, Name]:
    return {name.node: name for name in reversed(names_in(document, word))} if word else {}


def _sorted(occurrence: Occurrence) -> Iterator[Name]:
    language, node = occurrence.document.language, occurrence.node
    assert language and node
    around = Ancestors(node, occurrence.document.root, language.nested)
    if around.has(language.unrelated):
        return
    name, judged = Name(occurrence, around, "bare"), language.key_role(node)
    is_field = judged == "field" or around.has(language.fields)
    if not is_field and (judged == "key" or around.has(language.literal_keys)):
        name.role = "key"
    elif judged == "shorthand" or around.has(language.shorthands):
        key = Name(
            occurrence, around, "argument" if around.has(language.named_arguments) else "key"
        )
        name.is_shorthand = key.is_shorthand = True
        _declare(name)
        yield from (name, key)
        return
    elif around.has(language.named_arguments):
        name.role = "argument"
    elif not _declare(name) and (name.dot or _follows_dot_in_macro(name)):
        name.role = "member"
    if not is_field or name.level or node.type == "type_identifier":
        yield name
    if is_field:
        yield _field(occurrence, around)


def _field(occurrence: Occurrence, around: Ancestors) -> Name:
    field = Name(occurrence, around, "declaration")
    field.level, field.top = "member", around.nodes[1]
    if field.node.type == "type_identifier":  # an embedded type, whose package is no receiver
        field.dot = None
    return field


def _declare(name: Name) -> bool:
    """Give a name its scope, if it declares something."""
    language, nodes = name.language, name.around.nodes
    for how in _DECLARING.split():
        patterns = getattr(language, how) or (_outlined(language) if how == "hoisted" else "")
        if (index := name.around.top(patterns)) is not None:
            break
    else:
        return False
    is_self = name.word in language.self_names.split()  # Lua's may be assigned to
    if (how == "implicit" and name.dot) or (how == "globals" and is_self):
        return False
    name.role, name.top = _ROLES.get(how, "declaration"), nodes[index]
    if how == "aliased":
        return True
    if how not in ("parameters", "loop_variables"):
        index = _scope_above(name, index, how)
    name.scope, name.level = nodes[index], "local"
    is_ordered = how in ("initialized", "declared", "implicit")
    if how not in ("parameters", "loop_variables", "implicit") and name.is_member_list(index):
        name.level = "member"
    elif index == len(nodes) - 1 and not (is_ordered and language.has_local_top):
        name.level = "top"
    elif index + 1 < len(nodes) and name.scope != name.top:
        # A function and its body are one scope.
        name.scope = nodes[index + 1] if _is_body(nodes[index + 1], name) else name.scope
    name.seen = range(_first_seen(name, how), _last_seen(name))
    return True


def _scope_above(name: Name, top: int, how: str) -> int:
    language, nodes = name.language, name.around.nodes
    kinds = [] if how == "function_wide" else language.scopes.split()
    for index in range(top + (not name.is_member_list(top)), len(nodes) if how != "globals" else 0):
        kind = nodes[index].type
        # In a class's body, Ruby's variables are no members.
        is_list = name.is_member_list(index) and how != "implicit"
        if is_list or kind in kinds or kind in language.functions:
            return index
    return len(nodes) - 1


def _is_body(outer: Node, name: Name) -> bool:
    functions = name.language.functions
    is_one = outer.type in functions or outer.type in name.language.one_with_body.split()
    return is_one and name.scope.type not in functions


def _first_seen(name: Name, how: str) -> int:
    if name.level != "local" or how in ("parameters", "function_wide", "hoisted"):
        return name.scope.start_byte
    if how not in ("initialized", "loop_variables"):
        return name.node.start_byte
    siblings = name.top.children
    after = [each for each in siblings if each.start_byte >= name.node.end_byte]
    for token, value in pairwise(after):
        if token.type in ("=", ":="):
            return value.end_byte
    if how == "initialized":
        return name.top.end_byte
    body = [each for each in after if each.is_named and not is_comment(each)][-1:]
    return body[0].start_byte if body else name.top.end_byte


def _last_seen(name: Name) -> int:
    closers = name.language.scope_closers.split()
    children = name.scope.children if closers and name.level == "local" else []
    return next((each.start_byte for each in children if each.type in closers), name.scope.end_byte)


def _outlined(language: Language) -> str:
    if language.scopes:
        return ""
    kinds = language.functions | language.types | language.values
    return " ".join(f"{kind}.{path}" for kind, path in kinds.items() if path.isidentifier())


def _dot(around: Ancestors, language: Language) -> Node | None:
    node = around.nodes[around.is_kind(1, language.name_wrappers)]
    before = node.prev_sibling
    return before if before and before.type in language.dots.split() else None


def _follows_dot_in_macro(name: Name) -> bool:
    return name.is_in_macro and name.occurrence.before.rstrip().endswith((".", "->"))
