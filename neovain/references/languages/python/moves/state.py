"""Refuse a move that would part code from the state that it shares, or reorder its changes."""

from neovain.references.languages.python.identifiers import enclosing, kind_of
from neovain.references.languages.python.imports import import_at
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.deferring import is_in_def
from neovain.references.languages.python.moves.effects import MUTATORS, amends
from neovain.references.languages.python.moves.reads import (
    global_writes,
    names_in,
    path_from,
    reads_of,
    undeleted,
)
from neovain.references.languages.python.moves.timing import (
    is_at_load,
    is_for_scripts,
    load_places,
)
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.references.uses import listed

_CONSTRUCTORS = ("__new__", "__init__", "__init_subclass__", "__call__")


def check_bindings(advice: Advice, code: Code, names: list[str]) -> None:
    """An imported name is a copy: it does not follow when its module binds it anew."""
    document = code.document
    for name in (*code.needs, *names):
        writes = global_writes(document, name)
        others = [e for e in code.other_uses(name) if e.node and kind_of(e.node) != "declaration"]
        if writes and name not in names and can_fetch(code, name):
            continue
        if writes and (others or name in code.needs):
            problem = f"{name} is rebound through `global`, so all its users must share a module"
            raise advice.refusal("shared_state", problem, *listed(writes), advice.along(writes))
        bindings = global_variable(document, name).bindings
        left = [e for e in bindings if e.node and not code.holds(e) and not is_for_scripts(e.node)]
        if name in names and left:
            problem = f"{name} is also bound or deleted elsewhere in {document.name}"
            raise advice.refusal("shared_state", problem, *listed(left), advice.along(left))
        if name in code.needs and bindings and _is_rebound_later(code, name, left):
            problem = f"it needs a value of {name} that {document.name} does not keep"
            raise advice.refusal("shared_state", problem, *listed(bindings), advice.along(bindings))


def can_fetch(code: Code, name: str) -> bool:
    """Whether the code only reads a name, in functions that can import it anew at each call."""
    is_written = any(map(code.holds, global_writes(code.document, name)))
    return name in code.needs and not is_written and all(map(is_in_def, code.uses(name)))


def check_changes(advice: Advice, code: Code, names: list[str]) -> str | None:
    """Code that reads a thing as it loads must stay ahead of what changes that thing.

    Give the reason, if it has to load at its old place in the module.
    """
    reason = None
    for name in (*_needed_to_load(code), *names):
        uses = [*filter(is_at_load, reads_of(code.document, name))]
        changes = [e for e in uses if amends(e) and e.node and not is_for_scripts(e.node)]
        for change in (each for each in changes if code.holds(each) == (name in names)):
            reads = [e for e in uses if e.row < change.row and code.holds(e) != code.holds(change)]
            is_constructor = _attribute(change) in _CONSTRUCTORS
            if is_constructor and names and name not in names and change.row > min(code.rows):
                reason = f"it has to load before {name} is altered"
            elif seen := [each for each in reads if is_constructor or _sees(each, change)]:
                problem = f"the order of loading would change, and {name} is altered part-way"
                hint = advice.as_text() if is_constructor else advice.along([*seen, change])
                raise advice.refusal("load_order", problem, *listed([*seen, change]), hint)
    return reason


def _needed_to_load(code: Code) -> list[str]:
    """With the bases and metaclasses of those names, at any remove."""
    found = [name for name in code.needs if any(map(is_at_load, code.uses(name)))]
    for name in found:
        for binding in global_variable(code.document, name).bindings:
            owner = binding.node and binding.node.parent
            bases = owner.child_by_field_name("superclasses") if owner else None
            found += [e for e in names_in(code.document, bases) if e not in found] if bases else []
    return found


def _sees(read: Occurrence, change: Occurrence) -> bool:
    if amends(read):
        return False
    if _attribute(change) in ("", *MUTATORS):
        return True
    return _attribute(read) == _attribute(change)


def _attribute(use: Occurrence) -> str:
    return next((each.word for each in path_from(use)[1:]), "")


def _is_rebound_later(code: Code, name: str, bindings: list[Occurrence]) -> bool:
    """Whether another module cannot import the value that the code reads."""
    if not bindings:  # only a script has it
        return True
    last = bindings[-1]
    if last.node and enclosing(last.node, "delete_statement"):  # an import can be made again
        return not all(e.node and import_at(e.document, e.node) for e in undeleted(bindings))
    places = load_places(code.uses(name), [code.document]) if bindings[1:] else []
    return any(bindings[0].row < place.row < last.row for place in places)
