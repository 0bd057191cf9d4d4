"""From a target to the one thing that it names, and to that thing's uses."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from neovain.edits.blocks.targets import blocks_named, find_block, in_its_file, label, no_such_name
from neovain.edits.steps.arguments import Target, as_target
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed
from neovain.references.occurrences import Occurrence, names, occurrences
from neovain.references.owners import is_code, owner_of, rows_of
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses
from neovain.syntax.blocks import Block

_MOST_LISTED = 8
_BEFORE_FIELD = r"(?:[.@]|\b(?:private|protected|public|readonly) [^,(]*)$"
"""As in `self.size = 1` and `constructor(private size)`."""
_NAMING_FIELDS = ("name", "declarator", "left", "key", "property", "field")


class Symbol(NamedTuple):
    """One thing that has a name in code."""

    resolver: Resolver
    uses: Uses


def find_symbol(
    context: VerbContext, target: Target, step_for: Callable[[str], str], inside: str = ""
) -> Symbol:
    """What a target names, or with `inside` the thing of that name which the target defines.

    `step_for` gives the caller's step with another target, for when there are several things.
    """
    context.unfold()
    typed = f"{target.typed}.{inside}" if inside else target.typed
    name, nth = _numbered(inside or target.value)
    if inside:
        starts = _defined_by(context, find_block(context, target, with_body=True), name)
    elif target.form == "name":
        starts = _named(*in_its_file(context, target._replace(value=name)))
    else:
        starts = _own_name(find_block(context, target))
    if starts and not nth and _is_parameter_over(starts[0], starts[-1]):
        starts = starts[:1]
    symbols = _distinct(context, starts)
    found = list(islice(symbols, nth - 1, nth) if nth else islice(symbols, _MOST_LISTED))
    if len(found) == 1:
        return found[0]
    if not found:
        raise no_such_name(context, target._replace(typed=typed))
    rows = [f"  `{step_for(each)}` (line {row})" for each, row in _targets(context, found)]
    raise EditFailed("ambiguous", f"{typed} names several unrelated things; pick one:", *rows)


def _numbered(name: str) -> tuple[str, int]:
    numbered = re.fullmatch(r"(.+)#([1-9]\d{0,3})", name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 0)


def _named(context: VerbContext, target: Target) -> list[Occurrence]:
    """A block comes first, then any other declaration, and at last a mere use."""
    documents = [*filter(is_code, context.documents)]
    code = context.only(*documents)
    if starts := [s for block in blocks_named(code, target.value) for s in _own_name(block)]:
        return starts
    owner, _, name = target.value.replace("::", ".").rpartition(".")
    is_local = "." in owner and not blocks_named(code, owner)
    if is_local and (starts := _in_local_value(context, owner, name)):
        return starts
    if owner:
        block = find_block(code, Target("name", owner, as_target(owner)), with_body=True)
        return _defined_by(context, block, name)
    holding = code.holding(name)
    declared = [d for each in holding for d in context.resolver(each).declarations(each, name)]
    declared = [each for each in declared if context.is_in_scope(each.document, each.row)]
    if declared:
        return [each for each in declared if not owner_of(each)] or declared
    return [each for each in names(holding, name) if context.is_in_scope(each.document, each.row)]


def _in_local_value(context: VerbContext, owner: str, name: str) -> list[Occurrence]:
    """As the `x` of a local `const twice = (x) => 2 * x`, which is no block."""
    found = []
    for local in _named(context, Target("name", owner, as_target(owner))):
        declarator = local.node and local.node.parent
        declared = context.resolver(local.document).declarations(local.document, name)
        start, end = declarator.byte_range if declarator else (0, 0)
        found += [each for each in declared if each.node and start <= each.node.start_byte < end]
    return found


def _own_name(block: Block) -> list[Occurrence]:
    """Where a block spells its name, if that is an identifier."""
    if not (block.name and is_code(block.document)):
        return []
    document, start = block.document, block.document.point(block.definition.start_point)
    found = occurrences(document, block.path[-1], range(start[0], block.code_end[0] + 1))
    own = [each for each in found if each.role == "name" and (each.row, each.column) >= start]
    return [each for each in own if each.row == own[0].row and _is_naming(each)][:1] or own[:1]


def _is_naming(occurrence: Occurrence) -> bool:
    outer = occurrence.node and occurrence.node.parent
    fields = map(outer.child_by_field_name, _NAMING_FIELDS) if outer else ()
    return occurrence.node in fields


def _defined_by(context: VerbContext, block: Block, name: str) -> list[Occurrence]:
    """Its own parameters, variables and members, else those of the blocks inside it."""
    document, rows = block.document, set(rows_of(block))
    declared = context.resolver(document).declarations(document, name)
    inside = [each for each in declared if each.row in rows]
    own = [each for each in inside if (owner := owner_of(each)) and owner.path == block.path]
    fields = [e for e in inside if re.search(_BEFORE_FIELD, e.before)]
    if block.is_function:  # its parameter `size` goes before the `self.size` that it sets
        own = [each for each in own if not each.before.endswith((".", "@"))] or own
    if found := own or (fields if block.role == "type" else []) or inside:
        return found
    hints = []
    if any(each.row in rows for each in names([document], name)):
        hints = [f"it only uses {name}: name that by itself, without {label(block)}"]
    raise EditFailed("no_match", f"{label(block)} defines no {name}", *hints)


def _is_parameter_over(first: Occurrence, last: Occurrence) -> bool:
    """A parameter goes before the namesakes that scopes within its function declare."""
    function, outer = owner_of(first), first.node and first.node.parent
    if not (function and function.bodies and outer and "parameter" in outer.type):
        return False
    is_in_head = (first.row, first.column) < function.bodies[-1].opener_end
    return is_in_head and last.document is first.document and last.row in rows_of(function)


def _distinct(context: VerbContext, starts: list[Occurrence]) -> Iterator[Symbol]:
    seen: set[Occurrence] = set()
    for start in starts:
        if start not in seen:
            resolver = context.resolver(start.document)
            uses = resolver.uses(start)
            seen.update(uses.sure, *([] if uses.doubts else uses.unsure.values()))
            yield Symbol(resolver, uses)


def _targets(context: VerbContext, symbols: list[Symbol]) -> Iterator[tuple[str, int]]:
    """A target for each, with its line."""
    starts = [symbol.uses.start for symbol in symbols]
    paths = []
    for start in starts:
        owner = owner_of(start)
        path = ".".join([*(owner.path if owner else ()), start.word])
        paths.append(context.place(start.document, path))
    for index, path in enumerate(paths):
        number = f"#{paths[: index + 1].count(path)}" if paths.count(path) > 1 else ""
        yield as_target(path + number), starts[index].row + 1
