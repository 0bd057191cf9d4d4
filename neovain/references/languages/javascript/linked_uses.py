"""The uses of one thing, with the links that they were found by."""

from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.occurrences import Occurrence
from neovain.references.uses import Uses


class LinkedUses(Uses):
    """Also in which sense each occurrence is the thing's."""

    def __init__(self, start: Occurrence, sense: Sense, links: Links) -> None:
        super().__init__(start)
        self.sense, self.links = sense, links
        self.is_member = self.may_inherit = False
        self.namesakes: dict[Occurrence, str] = {}
        """The like-named members among the unsure, with their owners."""
        self.senses = links.group(sense)
        """The sure ones, and then the unsure ones too."""
        self.foreign = sorted(each.location for each in self.senses if each not in links.found)
        """Where a library declares it."""
        own = sorted(self.senses & links.found.keys())
        self.sure = [*dict.fromkeys(links.found[each] for each in own)] or [start]
        self.declared = [each for each in own if each in links.declared]
        self.definitions = [*dict.fromkeys(links.found[each] for each in self.declared)]

    def suspect(self, receiver: str, sense: Sense) -> None:
        """Make it unsure, with all that is linked to it."""
        group = self.links.group(sense) & self.links.found.keys()
        new = sorted(
            e for e in group if self.senses.isdisjoint([e, Sense(e.location, not e.is_key)])
        )
        self.senses.update(new)
        if new:
            self.unsure[receiver] += dict.fromkeys(self.links.found[each] for each in new)

    def doubt(self, reason: str) -> None:
        self.doubts += [] if reason in self.doubts else [reason]
