"""Match the patterns by which a language says where a name stands. See syntax/scope_traits.py."""

import re
from functools import cache
from typing import NamedTuple

from neovain.syntax.nodes import Node, text_of

_STEP = r"([\w|*]+)(?:\[(.+?)\])?(?:\.(\w+))?(?:([$^<>])(.*))?"


class _Step(NamedTuple):
    kinds: frozenset[str]
    has: str | None
    field: str | None
    relation: str | None
    token: str | None

    def fits(self, node: Node, child: Node | None) -> bool:
        if node.type not in self.kinds and "*" not in self.kinds:
            return False
        if self.has and not _has(node, self.has):
            return False
        if self.field and child not in node.children_by_field_name(self.field):
            return False
        if child and self.relation in ("<", ">"):
            neighbour = child.prev_sibling if self.relation == "<" else child.next_sibling
            return bool(neighbour and neighbour.type == self.token)
        if child and self.relation:
            return not (
                child.prev_named_sibling if self.relation == "^" else child.next_named_sibling
            )
        return True


class Ancestors:
    """A node and those above it, innermost first."""

    def __init__(self, node: Node, root: Node, nested: str) -> None:
        # From the root down, as asking a node for its parent starts at the root each time.
        self.nodes = [root]
        while self.nodes[-1] != node and (child := self.nodes[-1].child_with_descendant(node)):
            self.nodes.append(child)
        self.nodes.reverse()
        self._nested = nested

    def top(self, patterns: str) -> int | None:
        """The index of the top of the first pattern that matches."""
        for steps in _parsed(patterns):
            if (index := self._match(steps, 1)) is not None:
                return index
        return None

    def has(self, patterns: str) -> bool:
        return self.top(patterns) is not None

    def is_kind(self, index: int, patterns: str) -> bool:
        """Whether a pattern ends in the node at an index."""
        return any(self._match(steps, index) is not None for steps in _parsed(patterns))

    def _match(self, steps: tuple[str, ...], index: int) -> int | None:
        """`steps` are innermost first, and `index` is that of the node for the first of them."""
        for done, step in enumerate(steps):
            if step == "**":
                return self._match_nested(steps[done + 1 :], index)
            if step[0] == "=":
                is_met = self.nodes[0].type in step[1:].split("|")
            elif step[0] == "~":
                is_met = bool(re.match(step[1:], text_of(self.nodes[0])))
            else:
                is_met, index = self._fits(step, index), index + 1
            if not is_met:
                return None
        return index - 1

    def _match_nested(self, steps: tuple[str, ...], index: int) -> int | None:
        while (top := self._match(steps, index)) is None:
            if not any(self._fits(step, index) for step in self._nested.split()):
                return None
            index += 1
        return top

    def _fits(self, step: str, index: int) -> bool:
        if index >= len(self.nodes):
            return False
        return _step(step).fits(self.nodes[index], self.nodes[index - 1] if index else None)


@cache
def _parsed(patterns: str) -> list[tuple[str, ...]]:
    return [tuple(reversed(pattern.split("/"))) for pattern in patterns.split()]


@cache
def _step(text: str) -> _Step:
    parts = re.fullmatch(_STEP, text)
    assert parts, text
    return _Step(frozenset(parts[1].split("|")), parts[2], parts[3], parts[4], parts[5])


def _has(node: Node, wanted: str) -> bool:
    if wanted.startswith("~"):
        return text_of(node.child(0)) in wanted[1:].split("|")
    kinds = wanted.split("|")
    return any(map(node.child_by_field_name, kinds)) or any(c.type in kinds for c in node.children)
