"""Move or copy Python code to another file."""

import os
from functools import cache, partial

from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.moves import guards, state
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.arrival import Arrival
from neovain.references.languages.python.moves.belongings import Code, with_belongings
from neovain.references.languages.python.moves.cycles import (
    FaultKey,
    described,
    key_of,
    resolve_cycles,
)
from neovain.references.languages.python.moves.departure import Departure
from neovain.references.languages.python.moves.helpers import with_helpers
from neovain.references.languages.python.moves.load_order import LoadOrder
from neovain.references.languages.python.moves.optional import keep_optional_apart
from neovain.references.languages.python.moves.packages import check_name, make_packages
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.stubs import move_stubs
from neovain.references.languages.python.scopes import global_variable
from neovain.references.resolver import Move, Resolver
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document


class PythonMove(Move):
    def __init__(
        self,
        resolver: Resolver,
        blocks: list[Block],
        destination: Document,
        *,
        keeps_original: bool,
        to_top: bool,
    ) -> None:
        code = with_belongings(blocks)
        super().__init__(code.blocks, destination)
        is_new = not destination.lines and not os.path.exists(destination.path)
        if is_new:
            make_packages(resolver.project, [destination.path])
        self._repair = repair = Repair(resolver, self.source, destination)
        if is_new:
            coming = [global_variable(self.source, name) for name in code.names]
            check_name(repair, module_of(destination.path), coming=coming)
        asked = code.names if code.blocks == blocks else Code(blocks).names
        if along := [name for name in code.names if name not in asked]:
            repair.note(f"{', '.join(along)} came along from {self.source.name}, in one statement")
        self._advice = Advice(repair, blocks, destination, "Copy" if keeps_original else "Move")
        if to_top and not keeps_original and all(each.body.owner is None for each in blocks):
            code = with_helpers(repair, self._advice, code)
            self.blocks = code.blocks
        guards.check_module_meaning(repair, self._advice, code, destination)
        state.check_bindings(self._advice, code, [] if keeps_original else code.names)
        self._why_in_place = state.check_changes(
            self._advice, code, [] if keeps_original else code.names
        )
        if not keeps_original:
            guards.check_script(repair, self._advice, code)
        self._names = names = code.names if to_top else []
        guards.check_namesakes(
            repair, self._advice, code, destination, names, keeps_original=keeps_original
        )
        self._departure = (
            None
            if keeps_original
            else Departure(repair, code, destination, names, stays=self._why_in_place)
        )
        guards.warn_of_listing(repair, destination)
        patched = self._departure.patched if self._departure else {}
        self._arrival = Arrival(repair, self._advice, code, destination, names, patched)

    def above(self) -> Block | None:
        return self._arrival.first_user()

    def finish(self) -> None:
        self._arrival.supply()
        if self._departure:
            self._departure.relist()
            move_stubs(self._repair, self._advice, self.source, self.destination, self._names)
            self._departure.leave()
        self._arrival.tidy()
        self._arrival.check()
        keep_optional_apart(self._repair, self._advice, self.source, self.destination)
        if self._departure and self._why_in_place:
            self._departure.import_in_place()
        self._resolve_cycles()
        if self._departure:
            if self._departure.keep_registering():
                self._resolve_cycles()
            self._departure.follow_in_text()

    def _resolve_cycles(self) -> None:
        """As a last resort the source imports the code where it stood. That works only where a
        package always loads the source first."""
        starts = {module_of(self.source.path), module_of(self.destination.path)}
        resolve = partial(
            resolve_cycles, self._repair, starts, cache(lambda: self._old_faults(starts))
        )
        fault = resolve()
        if fault and not (self._departure and self._departure.import_in_place() and not resolve()):
            lines = [*described(self._repair, fault), *self._advice.without_cycle()]
            raise self._advice.refusal("import_cycle", "an import cycle would break", *lines)

    def _old_faults(self, starts: set[Module]) -> set[FaultKey]:
        """A new module may fail where its source did."""
        repair = self._repair
        order = LoadOrder(repair.modules, repair.old_document)
        faults = order.faults({module_of(each.path) for each in repair.before}, starts, [])
        keys = {*map(key_of, faults)}
        if repair.before[self.destination]:
            return keys
        source, destination = module_of(self.source.path), module_of(self.destination.path)
        return keys | {(destination, asker, name) for entry, asker, name in keys if entry == source}
