"""The uses of one thing while they are gathered, with what a rename must know of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.scopes import Variable
from neovain.references.languages.python.uses.examples import Example
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence, receiver_of
from neovain.references.owners import owner_of
from neovain.references.uses import Uses


class Found(Uses):
    def __init__(self, start: Occurrence, search: Search) -> None:
        super().__init__(start)
        self.search = search
        self.variables: dict[Variable, None] = {}
        """Those that get the new name: plain ones, parameters and members."""
        self.module: Module | None = None
        """Set if the thing is one of the project's modules."""
        self.spelling: Callable[[str], str] = str
        """How the methods that are named after a class spell it."""
        self._likely: list[Occurrence] = []
        self.optional: list[Variable] = []
        """Those that get it if their unsure occurrences are taken."""
        self.joined: dict[Occurrence, str] = {}
        """The definitions that go with it for another reason than inheritance, and their names."""
        self.printed: list[Occurrence] = []
        """The unsure ones in the output that a test expects."""

    @property
    def target(self) -> str:
        """How a step names it."""
        owner = owner_of(self.start)
        return f"{self.start.document.name}:{'.'.join([*(owner.path if owner else ()), self.name])}"

    def add_unsure(self, found: Iterable[Occurrence], receiver: str = "", *, likely: bool) -> None:
        """Those that are not likely must come with a doubt."""
        for each in found:
            self.unsure[re.sub(r"[\s,`]", "_", receiver) or receiver_of(each)].append(each)
            self._likely += [each] if likely else []

    def doubt(self, reason: str, found: Iterable[Occurrence] = (), *, likely: bool = False) -> None:
        if reason not in self.doubts:
            self.doubts.append(reason)
        self.add_unsure(found, likely=likely)

    def doubt_any(self, reason: str, found: Iterable[Occurrence], *, likely: bool = False) -> None:
        """There is a doubt only if some of these are not yet accounted for."""
        known = {
            *self.sure,
            *self.definitions,
            *(each for others in self.unsure.values() for each in others),
        }
        if rest := [each for each in found if each not in known]:
            self.doubt(reason, rest, likely=likely)

    def adopt(self, other: "Found", label: str) -> None:
        """Offer to rename another thing along with this one."""
        self.add_unsure(other.sure, label, likely=True)
        self._likely += other._likely
        self.doubts += [each for each in other.doubts if each not in self.doubts]
        self.optional += [*other.variables, *other.optional]
        self.joined |= other.joined

    def finish(self) -> None:
        """Put each in its file, once and in order."""
        self.definitions = _in_files(self.definitions)
        self.sure = _in_files([*self.sure, *self.definitions])
        seen, likely, unsure = set(self.sure), set(_in_files(self._likely)), self.unsure
        self.unsure = defaultdict(list)
        for receiver, found in unsure.items():
            rest = [each for each in _in_files(found) if each not in seen]
            seen.update(rest)
            is_mixed = not (likely.isdisjoint(rest) or likely.issuperset(rest))
            for each in rest:  # one spelling may stand for objects of several kinds
                self.unsure[
                    f"{receiver}#2" if is_mixed and each not in likely else receiver
                ].append(each)
        self.likely = [receiver for receiver, found in self.unsure.items() if found[0] in likely]


def _in_files(found: list[Occurrence]) -> list[Occurrence]:
    moved = (e.document.in_host(e) if isinstance(e.document, Example) else e for e in found)
    by_place = {each.location: each for each in moved if each}
    return [by_place[location] for location in sorted(by_place)]
