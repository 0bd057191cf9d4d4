"""Which parameter leaves each signature, and which arguments leave each call."""

from collections import defaultdict

from neovain.references.occurrences import Changes, Occurrence
from neovain.references.signatures.family import (
    Argument,
    Call,
    Family,
    Obstacle,
    Parameter,
    Signature,
)
from neovain.references.signatures.reader import SignatureReader
from neovain.syntax.nodes import text_of
from neovain.syntax.points import TextEdit


class Removal:
    """The changes that take one parameter out, and the places that stand in the way."""

    def __init__(
        self, reader: SignatureReader, family: Family, own: Signature, old: Parameter
    ) -> None:
        self._reader, self._family, self._own, self._old = reader, family, own, old
        self._index = _position(own, old)
        self.changes: Changes = defaultdict(list)
        self.parameters: list[tuple[Signature, Parameter]] = []
        self.arguments: list[tuple[Call, Argument]] = []
        self.obstacles = [*family.obstacles]
        self._forwarding: set[Occurrence] = set()
        for signature in family.signatures:
            self._remove_parameter(signature)
        self._keywords = {each.name for _, each in self.parameters if each.by_keyword}
        self._positions = {_position(*each) for each in self.parameters}
        for call in family.calls:
            self._remove_arguments(call)
        self.changes = {each: _outermost(edits) for each, edits in self.changes.items()}

    def is_removed(self, occurrence: Occurrence) -> bool:
        point = occurrence.row, occurrence.column
        return any(start <= point < end for start, end, _ in self.changes[occurrence.document])

    def _remove_parameter(self, signature: Signature) -> None:
        if parameter := self._counterpart(signature):
            self.parameters.append((signature, parameter))
            self.changes[signature.name.document] += self._reader.removing(signature, parameter)
            return
        for rest in [each for each in signature.parameters if each.is_rest]:
            if self._old.by_position if rest.by_position else self._old.by_keyword:
                self._check_forwarded(signature, rest)

    def _counterpart(self, signature: Signature) -> Parameter | None:
        """An override may give it another name, or ignore it."""
        old, index = self._old, self._index
        same = signature.named(old.name)
        if same and self._reader.has_keywords and same.is_rest == old.is_rest:
            return same
        if old.is_rest:
            rests = (p for p in signature.parameters if p.is_rest)
            found = next((p for p in rests if p.by_position == old.by_position), None)
            is_elsewhere = len(signature.positional) != len(self._own.positional)
            if old.by_position and is_elsewhere and (found or signature.positional[index:]):
                self._refuse(signature.name, "its parameters are in other positions")
            return found
        if index is None or index >= len(signature.positional):
            return None
        found = signature.positional[index]
        if found != same and (same or (found.name != "_" and self._own.named(found.name))):
            self._refuse(signature.name, "its parameters are in other positions")
            return None
        if found != same and self._is_read(signature, found):
            self._refuse(signature.name, f"it has {found.name} there, and uses that")
            return None
        return found

    def _is_read(self, signature: Signature, parameter: Parameter) -> bool:
        """Other than by a call of the family, which loses that argument."""
        document, calls = signature.name.document, self._family.calls
        passed = {each.value for call in calls for each in call.arguments}
        reads = self._reader.variables(document, parameter.name) if parameter.name else []
        return any(signature.holds(each) and each.node not in passed for each in reads)

    def _check_forwarded(self, signature: Signature, rest: Parameter) -> None:
        """A rest parameter takes the argument here. That does no harm if it is only passed on."""
        spread = self._reader.spread(rest)
        calls = [
            call
            for call in self._family.calls
            if signature.holds(call.name)
            and len(call.placed) == len(signature.positional)
            and spread in (text_of(each.node) for each in call.arguments)
        ]
        reads = [
            *filter(signature.holds, self._reader.variables(signature.name.document, rest.name))
        ]
        if len(reads) > len(calls):
            self._refuse(signature.name, f"{rest.name} may hold the argument")
        self._forwarding.update(call.name for call in calls)

    def _remove_arguments(self, call: Call) -> None:
        index, placed = self._index, call.placed
        if self._old.is_rest:
            found = self._surplus(call)
        elif index is not None and index < len(placed):
            found = [placed[index]]
        else:
            found = [each for each in call.arguments if each.keyword in self._keywords]
        if self._has_unclear_position(call):
            self._refuse(call.name, "the overrides have it in different positions")
        elif self._may_be_spread(call, bool(found)):
            self._refuse(call.name, "it may get the argument from a spread, or later")
        elif found:
            self.arguments += [(call, each) for each in found]
            nodes = [each.node for each in found + self._left_omitted(call, found)]
            self.changes[call.name.document] += call.items.removing(nodes)

    def _has_unclear_position(self, call: Call) -> bool:
        if len(self._positions) < 2:
            return False
        return len(call.placed) > min(each for each in self._positions if each is not None)

    def _surplus(self, call: Call) -> list[Argument]:
        """What a rest parameter takes."""
        if self._old.by_position:
            by_position = [a for a in call.arguments if not (a.keyword or a.spreads == "keywords")]
            return by_position[self._index :]
        named = {p.name for each in self._family.signatures for p in each.parameters}
        own = self._family.around(call.name) and self._reader.spread(self._old)
        return [
            a
            for a in call.arguments
            if (a.keyword and a.keyword not in named) or text_of(a.node) == own
        ]

    def _may_be_spread(self, call: Call, is_found: bool) -> bool:
        old, index = self._old, self._index
        if call.name in self._forwarding:
            return False
        if old.is_rest and index is not None:
            return call.is_partial or (call.is_open and len(call.placed) < index)
        has_keywords = call.is_partial or any(a.spreads == "keywords" for a in call.arguments)
        is_covered = is_found and (not old.is_rest or bool(self._family.around(call.name)))
        return not is_covered and (
            (old.by_position and call.is_open) or (old.by_keyword and has_keywords)
        )

    def _left_omitted(self, call: Call, removed: list[Argument]) -> list[Argument]:
        """The placeholders that only the last argument needed."""
        if not self._reader.omitted or removed[-1] != call.arguments[-1]:
            return []
        kept = count = len(call.arguments) - len(removed)
        before = enumerate(self._own.positional[:kept], 1)
        least = max((n for n, p in before if not self._reader.may_omit(self._own, p)), default=0)
        while count > least and text_of(call.arguments[count - 1].node) == self._reader.omitted:
            count -= 1
        return call.arguments[count:kept]

    def _refuse(self, place: Occurrence, reason: str) -> None:
        self.obstacles.append(Obstacle(place, reason))


def _position(signature: Signature, parameter: Parameter) -> int | None:
    return signature.parameters.index(parameter) if parameter.by_position else None


def _outermost(changes: list[TextEdit]) -> list[TextEdit]:
    """A call within an argument goes with that argument."""
    kept: list[TextEdit] = []
    for change in sorted(changes):
        if not kept or change[0] >= kept[-1][1]:
            kept.append(change)
    return kept
