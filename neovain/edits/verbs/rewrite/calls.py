"""The calls of the name that a pattern calls, so that those it misses can be listed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from neovain.edits.verbs.rewrite.pattern import Token, outermost
from neovain.syntax.identifiers import role_of
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, text_of

_DOT = rb"(?:[?&]?\.|\??->|::|:)"


class Callee(NamedTuple):
    """What a pattern calls."""

    name: bytes
    receiver: bytes | None
    """Its last word; empty if any will do, and None for a bare call."""


def callee_of(pattern: list[Token]) -> Callee | None:
    """The first literal name that is called outside brackets."""
    outline = b"".join(
        token.space + (b"$" if token.is_variable or token.is_quoted else token.text)
        for token in (pattern[index] for index in outermost(pattern))
    )
    found = re.search(rb"(?:(\w*)%b)?(?<![\w$])(\w+[!?]?)(?:(?:::)?<.*?>)?\(" % _DOT, outline)
    return Callee(found[2], found[1]) if found else None


def calls(callee: Callee | None, root: Node, source: bytes, language: Language) -> Iterator[int]:
    """Where the name starts in each call that has the same kind of receiver."""
    if not callee:
        return
    name = callee.name.removesuffix(language.macro_mark)
    for hit in re.finditer(rb"(?<![\w$])%b(?![\w!])" % re.escape(callee.name), source):
        start, end = hit.start(), hit.start() + len(name)
        node = root.descendant_for_byte_range(start, end) or root
        if role_of(node, start, end, source, language) != "name":
            continue
        if node.type == "preproc_arg":
            is_call = source[end : node.end_byte].lstrip().startswith(b"(")
            is_dotted = source.endswith((b".", b"->", b"::"), 0, start)
        else:
            is_call = name != callee.name or _is_called(node, language)
            is_dotted = _is_dotted(node, language)
        if not is_call or is_dotted != (callee.receiver is not None):
            continue
        before = source[max(start - 200, 0) : start]
        if not callee.receiver or re.search(rb"\b%b\s*%b\s*\Z" % (callee.receiver, _DOT), before):
            yield start


def _is_generic(node: Node, language: Language) -> bool:
    return node.type.startswith("generic_") or node.type in language.generics


def _is_dotted(name: Node, language: Language) -> bool:
    outer = name.parent or name
    if not name.prev_sibling and _is_generic(outer, language):
        name, outer = outer, outer.parent or outer
    before = text_of(name.prev_sibling)
    # Elsewhere these two end a label or a lambda's parameters.
    if before in (":", "->"):
        return outer.type.startswith("member_") or outer.type in language.accessors
    return before in (".", "?.", "&.", "?->", "::")


def _is_called(node: Node, language: Language) -> bool:
    if language.is_unparsed_call(node):
        return True
    while outer := node.parent:
        after = node.next_named_sibling
        if any(kind in outer.type for kind in language.calls):
            if outer.child_by_field_name("method"):
                return node == outer.child_by_field_name("method")
            # Java and PHP put the receiver beside the name; Swift's subscripts are calls.
            is_receiver = after and after == outer.child_by_field_name("name")
            return bool(after) and not is_receiver and not text_of(after).startswith("[")
        is_generic = _is_generic(outer, language) and node == outer.child(0)
        if node.end_byte != outer.end_byte and not is_generic:
            return False
        node = outer
    return False
