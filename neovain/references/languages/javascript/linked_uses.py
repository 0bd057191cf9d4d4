"""The uses of one thing, with the links that they were found by."""

from neovain.references.languages.javascript.keys import is_shorthand
from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.languages.javascript.nodes import TYPED, parent_if
from neovain.references.languages.javascript.specifiers import declarations_beside, split_suffix
from neovain.references.occurrences import Occurrence, receiver_of
from neovain.references.uses import Uses, place
from neovain.syntax.points import TextEdit


def _is_declaration_file(occurrence: Occurrence) -> bool:
    return split_suffix(occurrence.document.name)[1].startswith(".d.")


class LinkedUses(Uses):
    """Also in which sense each occurrence is the thing's."""

    def __init__(self, start: Occurrence, sense: Sense, links: Links) -> None:
        super().__init__(start)
        self.sense, self.links = sense, links
        self.is_member = self.may_inherit = False
        self.namesakes: dict[Occurrence, str] = {}
        """The members of other types that may be renamed with it, and those types' names."""
        self.senses = links.group(sense)
        """The sure ones, and then the unsure ones too."""
        self.foreign = sorted(each.location for each in self.senses if each not in links.found)
        """Where a library declares it."""
        own = sorted(self.senses & links.found.keys())
        self.sure = [*dict.fromkeys(links.found[each] for each in own)] or [start]
        self.declared = [each for each in own if each in links.declared]
        self.definitions = [*dict.fromkeys(links.found[each] for each in self.declared)]

    def edit(self, use: Occurrence, new: str, senses: set[Sense]) -> TextEdit:
        """A shorthand keeps the sense that is not among those that are renamed."""
        if is_shorthand(use.node) and Sense(use.location, True) not in senses:
            return use.replaced(f"{self.name}: {new}")
        if is_shorthand(use.node) and Sense(use.location, False) not in senses:
            return use.replaced(f"{new}: {self.name}")
        return use.replaced(new)

    def suspect(self, receiver: str, sense: Sense) -> None:
        """Make it unsure, with all that is linked to it."""
        group = self.links.group(sense) & self.links.found.keys()
        new = sorted(
            e for e in group if self.senses.isdisjoint([e, Sense(e.location, not e.is_key)])
        )
        self.senses.update(new)
        if new:
            self.unsure[receiver] += dict.fromkeys(self.links.found[each] for each in new)

    def suspect_declarations(self) -> None:
        """A .d.ts file may describe the JavaScript, and the server then leads its users there."""
        if all(each.document.name.endswith(TYPED) for each in self.definitions):
            is_described = any(map(_is_declaration_file, self.definitions))
            own = {each.document.path for each in self.definitions} if is_described else set()
            others = [e for e in self.links.declared if declarations_beside(e.location.path) in own]
        else:
            others = [e for e in self.links.declared if _is_declaration_file(self.links.found[e])]
        for sense in sorted(set(others) - self.senses):
            each = self.links.found[sense]
            is_parameter = parent_if(each.node, "required_parameter optional_parameter")
            if sense.is_key == self.is_member and not is_parameter:
                self.suspect(name := receiver_of(each._replace(node=None)), sense)
                self.likely.append(name)
                self.doubt(f"{place(each)} may declare the same thing")

    def doubt(self, reason: str) -> None:
        self.doubts += [] if reason in self.doubts else [reason]
