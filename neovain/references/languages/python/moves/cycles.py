"""Keep an edit from making an import cycle that breaks."""

import os
from collections.abc import Callable, Iterator

from neovain.references.languages.python.imports import Import, imports
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.moves.deferring import bodies_around, can_defer, defer
from neovain.references.languages.python.moves.layout.specs import spec_of
from neovain.references.languages.python.moves.load_order import Fault, LoadOrder
from neovain.references.languages.python.moves.reads import uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import function_around, load_places

FaultKey = tuple[Module, Module, str]
"""The module that was imported first, the one that asks for a name, and the name."""


def resolve_cycles(
    repair: Repair, starts: set[Module], old_faults: Callable[[], set[FaultKey]]
) -> Fault | None:
    """Put off imports until no new fault is left, or else give one."""
    known = None
    while True:
        order = LoadOrder(repair.modules, repair.project.document)
        changed = {module_of(each.path) for each in repair.before}
        faults = order.faults(changed, starts, _lazy_imports(repair))
        if faults and known is None:
            known = old_faults()
        fault = next((each for each in faults if key_of(each) not in (known or ())), None)
        if not fault:
            return None
        choices = [its for its in _choices(fault) if all(can_defer(repair, each) for each in its)]
        if not choices:
            return fault
        defer(repair, min(choices, key=_cost), "to avoid an import cycle")


def key_of(fault: Fault) -> FaultKey:
    return fault.entry, module_of(fault.steps[-1].item.document.path), fault.name


def described(repair: Repair, fault: Fault) -> list[str]:
    """The imports of the cycle, and what is missing at its end."""
    lines = [
        f"  {repair.project.name_of(step.item.document.path)}: {spec_of(step.item)}"
        for step in fault.steps
    ]
    owner = os.path.basename(fault.module.path)
    missing = "has not finished" if fault.name in ("*", owner) else f"has no {fault.name} yet"
    return [*lines[:-1], f"{lines[-1]} (but {owner} {missing})"]


def _lazy_imports(repair: Repair) -> list[Import]:
    return [
        item
        for document in dict.fromkeys(document for document, _ in repair.written)
        for item in imports(document)
        if (document, spec_of(item)) in repair.written and function_around(item.statement)
    ]


def _choices(fault: Fault) -> Iterator[list[Import]]:
    """Each is all that one module of the cycle imports from the next."""
    for step in fault.steps:
        item, document = step.item, step.item.document
        items = [each for each in imports(document) if each.statement.parent == document.root]
        if step.submodule or not item.name:
            yield [item]
        elif item in items:
            yield [each for each in items if (each.level, each.module) == (item.level, item.module)]
    yield [fault.steps[-1].item]


def _cost(items: list[Import]) -> tuple[bool, int]:
    """Little is gained by putting an import into a function that is called at once."""
    document = items[0].document
    uses = [uses_of(document, item.bound) for item in items]
    inner = [each for its in uses for each in its if each.node and function_around(each.node)]
    return bool(load_places(inner, [document])), sum(len(bodies_around(each)) for each in uses)
