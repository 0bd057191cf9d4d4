"""A function with its overrides and its calls, in terms that suit every language."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Literal, NamedTuple

from neovain.references.occurrences import Occurrence
from neovain.references.signatures.lists import Items
from neovain.syntax.nodes import Node


class Parameter(NamedTuple):
    node: Node
    """Its item in the list."""
    name: str
    """Empty for a pattern, or a type alone."""
    is_optional: bool = False
    is_rest: bool = False
    """It takes all other arguments, by position or by keyword, and so is optional too."""
    by_position: bool = True
    by_keyword: bool = False


class Signature(NamedTuple):
    name: Occurrence
    items: Items
    parameters: list[Parameter]
    """Less the receiver, such as `self`."""
    function: Node

    @property
    def body(self) -> Node | None:
        return self.function.child_by_field_name("body")

    @property
    def positional(self) -> list[Parameter]:
        return [each for each in self.parameters if each.by_position and not each.is_rest]

    @property
    def required(self) -> int:
        """How many come before its last run of optional ones."""
        numbered = enumerate(self.positional, 1)
        return max((number for number, each in numbered if not each.is_optional), default=0)

    def named(self, name: str) -> Parameter | None:
        return next((each for each in self.parameters if each.name == name), None)

    def holds(self, occurrence: Occurrence) -> bool:
        """Whether something stands in its body."""
        return self._is_in(self.body, occurrence)

    def spans(self, occurrence: Occurrence) -> bool:
        """The same for all that follows its name."""
        return occurrence != self.name and self._is_in(self.function, occurrence)

    def _is_in(self, outer: Node | None, occurrence: Occurrence) -> bool:
        if not (outer and occurrence.node and occurrence.document is self.name.document):
            return False
        return outer.start_byte <= occurrence.node.start_byte < outer.end_byte


class Argument(NamedTuple):
    node: Node
    keyword: str = ""
    spreads: Literal["", "positions", "keywords"] = ""

    @property
    def value(self) -> Node:
        return (self.node.child_by_field_name("value") if self.keyword else None) or self.node


class Call(NamedTuple):
    name: Occurrence
    items: Items
    arguments: list[Argument]
    """Less the first items that are for no parameter, as the `x` of `A.method(x)`."""
    is_partial: bool = False
    """More arguments come later."""

    @property
    def placed(self) -> list[Argument]:
        """Those whose positions are known."""
        return [*takewhile(lambda each: not (each.keyword or each.spreads), self.arguments)]

    @property
    def is_open(self) -> bool:
        """Whether others may follow those by position."""
        return self.is_partial or any(each.spreads == "positions" for each in self.arguments)

    def item_at(self, index: int) -> int:
        return len(self.items.nodes) - len(self.arguments) + index


class Obstacle(NamedTuple):
    """A place that cannot be made to fit."""

    place: Occurrence
    reason: str
    allows_optional: bool = False
    """It keeps working if an optional parameter is added."""
    allows_argument: bool = True
    """The other calls may then pass that."""


Part = Signature | Call | Obstacle


class Family:
    def __init__(self, parts: Iterable[Part]) -> None:
        """The first signature is the one that the caller named."""
        found = [*parts]
        signatures = [each for each in found if isinstance(each, Signature)]
        # A function may have two names, as in `const f = function g() {}`.
        firsts = {each.function: each for each in reversed(signatures)}
        self.signatures = [each for each in signatures if firsts[each.function] is each]
        self.calls = [each for each in found if isinstance(each, Call)]
        self.obstacles = [each for each in found if isinstance(each, Obstacle)]

    def around(self, occurrence: Occurrence) -> Signature | None:
        return next((each for each in self.signatures if each.holds(occurrence)), None)
