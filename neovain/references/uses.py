"""What was found out about every occurrence of one thing's name."""

from collections import defaultdict
from collections.abc import Iterable

from neovain.messages.wording import clip, counted
from neovain.references.occurrences import Occurrence


class Uses:
    """An occurrence that is in neither `sure` nor `unsure` is another thing's, or plain text."""

    def __init__(self, start: Occurrence) -> None:
        self.start = start
        self.definitions: list[Occurrence] = []
        """Where it is declared, with its overrides. None, for a thing from outside the project."""
        self.sure: list[Occurrence] = []
        """The definitions too."""
        self.unsure: dict[str, list[Occurrence]] = defaultdict(list)
        """By receiver, as `receiver_of` spells it. A like-named thing that would have to be renamed
        along with them goes under the name of its owner, with its own sure uses."""
        self.doubts: list[str] = []
        """Why the caller has to settle what is unsure. With no doubt, a rename takes all of it."""
        self.advice = ""
        """How the caller could spare itself such doubts."""
        self.likely: list[str] = []
        """The receivers to suggest first, if some are likelier than others."""
        self.notes: list[str] = []
        """What the caller could not know of a rename that takes all that is unsure."""

    @property
    def name(self) -> str:
        return self.start.word

    def taking(self, receivers: Iterable[str]) -> list[Occurrence]:
        """The sure uses, and the unsure ones of some receivers, in order."""
        found = [*self.sure, *(each for name in receivers for each in self.unsure[name])]
        return sorted(set(found), key=lambda each: each.location)


def place(occurrence: Occurrence) -> str:
    return f"{occurrence.document.name}:{occurrence.row + 1}"


def listed(found: Iterable[Occurrence], most: int = 5) -> list[str]:
    """Show the first few lines, each once, then a count."""
    lines = {place(each): each.document.lines[each.row] for each in found}
    shown = [f"  {where}: {clip(line.strip(), 100)}" for where, line in [*lines.items()][:most]]
    rest = len(lines) - most
    return [*shown, f"  and {counted(rest, 'more line')}"] if rest > 0 else shown
