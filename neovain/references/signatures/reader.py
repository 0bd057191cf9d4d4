"""What a language says of its functions and calls. `Resolver.signatures` gives its subclass."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.references.cautious.names import variables
from neovain.references.occurrences import Location, Occurrence
from neovain.references.signatures.family import Argument, Parameter, Part, Signature
from neovain.references.uses import Uses, listed
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.syntax.points import TextEdit

if TYPE_CHECKING:
    from neovain.references.resolver import Resolver

AS_VALUE = "used as a value, so its calls cannot be seen"
OVERRIDES = "overrides a method from outside the project"


class SignatureReader(ABC):
    """It serves one step, for one function."""

    has_keywords = False
    omitted = ""
    """What stands for an argument that is left out before another."""
    effects: frozenset[str] = frozenset()
    """The types of the expressions that may have side effects."""

    def __init__(self, resolver: "Resolver") -> None:
        self.resolver = resolver

    @abstractmethod
    def widened(self, uses: Uses) -> Uses:
        """With the other ways to call it, such as aliases and subclasses. Raises EditFailed.

        The result starts at the name of a function, where `uses` may start at that of a class.
        """

    @abstractmethod
    def parts_at(self, occurrence: Occurrence) -> Iterator[Part]:
        """What one of those uses is. Nothing, if the parameters do not matter to it."""

    @abstractmethod
    def parameter(self, text: str) -> Parameter | None:
        """Read what the caller typed. None unless it is one parameter."""

    @abstractmethod
    def argument(self, text: str) -> Argument | None:
        """The same for an argument."""

    @abstractmethod
    def spread(self, rest: Parameter) -> str:
        """The argument that passes on all that a rest parameter took."""

    def spelled(self, new: Parameter, signature: Signature) -> str:
        """How a signature has to write a new parameter. Empty if it cannot."""
        return text_of(new.node)

    def may_omit(self, signature: Signature, parameter: Parameter) -> bool:
        return parameter.is_optional

    def removing(self, signature: Signature, parameter: Parameter) -> list[TextEdit]:
        return signature.items.removing([parameter.node])

    def variables(self, document: Document, name: str) -> list[Occurrence]:
        """Where a word stands for a variable, and not for a member or a key."""
        return variables(document, name)

    def declared_at(self, found: list[Occurrence]) -> list[list[Location]]:
        """For each of some variables. There is no place for one that is undefined."""
        return self.resolver.server.definitions(found) if found else []

    def import_for(self, home: Document, document: Document, name: str) -> str | None:
        """The statement that gives a file what a name means in `home`, if the file lacks it."""
        return None

    def has_effects(self, node: Node) -> bool:
        """Whether evaluating it may do more than give a value."""
        if node.type in self.effects:
            return True
        is_deferred = node.type in self.resolver.language.functions
        return not is_deferred and any(map(self.has_effects, node.named_children))

    def parsed(self, template: str, text: str, suffix: str) -> Node | None:
        """The list in parentheses that a text makes in place of the `()` of a template."""
        head, _, tail = template.rpartition("()")
        root = Document(f"typed.{suffix}", [f"{head}({text}){tail}"]).root
        start, end = len(head), len(f"{head}({text})".encode(errors="replace"))
        node = root.descendant_for_byte_range(start, end)
        is_whole = node and node.byte_range == (start, end) and not root.has_error
        return node if is_whole else None


def merge(uses: Uses, other: Uses) -> None:
    """Take in the uses of another name."""
    known = {*uses.sure}
    uses.sure += [each for each in other.sure if each not in known]
    for receiver, found in other.unsure.items():
        uses.unsure[receiver] += found
    uses.doubts += [each for each in other.doubts if each not in uses.doubts]
    uses.likely += [each for each in other.likely if each not in uses.likely]


def not_a_function(uses: Uses) -> EditFailed:
    if not uses.definitions:
        return EditFailed("foreign", f"the project does not define this {uses.name}")
    return EditFailed("bad_target", f"{uses.name} is not a function", *listed(uses.definitions))
