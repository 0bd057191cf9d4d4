"""Where a new parameter goes in each signature, and its argument in each call."""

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


class Addition:
    """The changes for one new parameter, and the places that cannot take it."""

    def __init__(
        self, reader: SignatureReader, family: Family, new: Parameter, argument: Argument | None
    ) -> None:
        self._reader, self._family, self._new, self._argument = reader, family, new, argument
        self.index = self._shared_position() if reader.has_keywords else self._position()
        """Its position in every signature. None if it has to be passed by keyword."""
        self.changes: Changes = defaultdict(list)
        self.signatures: list[Signature] = []
        """Those that get it."""
        self.shorter: list[Signature] = []
        """Those that stay, as they ignore the arguments before it too."""
        self.given: list[Call] = []
        """The calls that get the argument."""
        self.passing_on: list[Call] = []
        """Those within the family, which get the parameter itself."""
        self.padded: list[Call] = []
        """Those that need a placeholder for it, before their other arguments."""
        self.lacking: list[Call] = []
        """Those that need an argument, where none was given."""
        self.obstacles = [
            each
            for each in family.obstacles
            if not (each.allows_optional and new.is_optional)
            or (argument and not each.allows_argument)
        ]
        self.unreached = [e.place for e in family.obstacles if argument and e not in self.obstacles]
        """The places whose calls keep working, but cannot be given the argument."""
        for signature in family.signatures:
            if problem := self._problem(signature):
                self._refuse(signature.name, problem)
            elif self._is_shorter(signature):
                self.shorter.append(signature)
            else:
                self._add_parameter(signature)
        for call in family.calls:
            self._add_argument(call)

    def _last_place(self, signature: Signature) -> int:
        return len(signature.positional) if self._new.is_optional else signature.required

    def _position(self) -> int:
        """Without keywords, all need the same. No optional one can precede a required one."""
        signatures = self._family.signatures
        if self._new.is_rest:
            return max(map(self._last_place, signatures))
        index = min(map(self._last_place, signatures))
        required = [each.required for each in signatures if self._new.is_optional]
        return max([index, *required])

    def _shared_position(self) -> int | None:
        signatures = self._family.signatures
        places = {*map(self._last_place, signatures)}
        if len(places) > 1 or not self._new.by_position or any(map(_ends_in_keywords, signatures)):
            return None
        index = places.pop()
        shifts = any(len(each.positional) > index for each in signatures)
        is_unknown = any(c.is_open and len(c.placed) < index for c in self._family.calls)
        return None if shifts and is_unknown else index

    def _is_shorter(self, signature: Signature) -> bool:
        return self.index is not None and self.index > len(signature.positional)

    def _problem(self, signature: Signature) -> str | None:
        new, rests = self._new, [each for each in signature.parameters if each.is_rest]
        if self._is_shorter(signature):
            return "its rest parameter would take the new argument" if rests else None
        if new.is_rest and any(each.by_position == new.by_position for each in rests):
            return "it has such a parameter already"
        if new.is_rest and new.by_position and self.index is None:
            return "a rest parameter cannot go last here"
        is_looked_up = any(f"{q}{new.name}{q}" in text_of(signature.body) for q in "'\"")
        if is_looked_up and any(each.by_keyword for each in rests):
            return f"it may look for {new.name} among its other keywords"
        if not self._reader.spelled(new, signature):
            return "the parameter needs a type here"
        return None

    def _add_parameter(self, signature: Signature) -> None:
        new, nodes = self._new, signature.items.nodes
        texts = [self._reader.spelled(new, signature)]
        if self.index is None:
            later = [each for each in signature.parameters if each.is_rest and each.by_keyword]
            everyone = self._family.signatures
            is_misplaced = any(self._last_place(each) < len(each.positional) for each in everyone)
            needs_star = is_misplaced or not (new.by_position or new.is_rest)
            texts[:0] = ["*"] if needs_star and not _ends_in_keywords(signature) else []
        else:
            later = signature.parameters[self.index :]
        at = nodes.index(later[0].node) if later else len(nodes)
        self.changes[signature.name.document] += signature.items.inserting(at, texts)
        self.signatures.append(signature)

    def _add_argument(self, call: Call) -> None:
        new, argument, omitted = self._new, self._argument, self._reader.omitted
        if new.name and any(each.keyword == new.name for each in call.arguments):
            self._refuse(call.name, f"it passes {new.name} already")
        elif self._can_pass_on(call):
            self._pass(call, self._reader.spread(new) if new.is_rest else new.name, self.passing_on)
        elif argument:
            self._pass(call, text_of(argument.node if new.is_rest else argument.value), self.given)
        elif not new.is_optional:
            self.lacking.append(call)
        elif omitted and not new.is_rest and self._reaches(call, self.index or 0):
            self._pass(call, omitted, self.padded)

    def _pass(self, call: Call, value: str, done: list[Call]) -> None:
        new, index, placed = self._new, self.index, len(call.placed)
        if index is not None and placed >= index and not self._is_by_keyword(call, index):
            at, texts = index, [value]
        elif new.by_keyword:
            spreads = [i for i, each in enumerate(call.arguments) if each.spreads == "keywords"]
            at = spreads[0] if spreads else len(call.arguments)
            texts = [value if new.is_rest else f"{new.name}={value}"]
        elif index is not None and self._reader.omitted and not (call.is_open or self.shorter):
            at, texts = placed, [*[self._reader.omitted] * (index - placed), value]
        else:
            self._refuse(call.name, "the position for the argument is not known")
            return
        self.changes[call.name.document] += call.items.inserting(call.item_at(at), texts)
        done.append(call)

    def _is_by_keyword(self, call: Call, index: int) -> bool:
        """As it was typed, unless the arguments after it need it in its place."""
        later = [p for each in self.signatures for p in each.positional[index : index + 1]]
        is_needed = self._reaches(call, index) or not all(each.by_keyword for each in later)
        return bool(self._argument and self._argument.keyword) and not is_needed

    def _reaches(self, call: Call, index: int) -> bool:
        """Whether an argument that it has now would land on the new parameter."""
        later = (p for each in self._family.signatures for p in each.parameters[index:])
        return len(call.placed) > index or (call.is_open and any(p.by_position for p in later))

    def _can_pass_on(self, call: Call) -> bool:
        """Whether it stands in a function that has the new parameter under a name."""
        around = next((each for each in self.signatures if each.holds(call.name)), None)
        spelled = around and self._reader.parameter(self._reader.spelled(self._new, around))
        return bool(spelled and spelled.name not in ("", "_"))

    def _refuse(self, place: Occurrence, reason: str) -> None:
        self.obstacles.append(Obstacle(place, reason))


def _ends_in_keywords(signature: Signature) -> bool:
    """Whether a parameter that goes last could only be passed by keyword."""
    return any(each.by_position == each.is_rest for each in signature.parameters)
