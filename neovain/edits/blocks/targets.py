"""From a target to the blocks that it names."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from neovain.edits.blocks.damage import first_error_row, hides_namesake
from neovain.edits.blocks.locations import Location, listed
from neovain.edits.steps.arguments import Target, as_target
from neovain.edits.steps.patterns import required_text
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed, NoMatch
from neovain.messages.wording import a_few, clip, line_range
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import block_at, definitions
from neovain.syntax.document import Document
from neovain.syntax.languages import language_of
from neovain.text.lines import indent_of

_MOST_LISTED = 10


def find_block(context: VerbContext, target: Target, *, with_body: bool = False) -> Block:
    """A name gives its overloads and accessors too; a line picks out one of them.

    `with_body` passes over a function's prototypes.
    """
    if target.form == "glob":
        raise EditFailed("bad_step", f"this verb takes one target, and no glob: {target.typed}")
    if target.form == "name":
        return _named(*in_its_file(context, target), with_body)
    if target.form == "cursor":
        return _at(context.current, context.current.cursor)
    found = _lines(context, target)
    if len(found) > 1:
        rows = listed(context, found[:_MOST_LISTED], _MOST_LISTED)
        raise EditFailed("ambiguous", f"{len(found)} lines match {target.typed}", *rows)
    return _at(*found[0], target.value)


def find_blocks(context: VerbContext, targets: list[Target]) -> list[Block]:
    """In order, leaving out any that lies inside another. No target means the cursor."""
    found = []
    for target in targets or [Target("cursor", ".", ".")]:
        if target.form == "glob":
            found += _globbed(*in_its_file(context, target))
        elif target.form == "lines":
            found += [_at(*line, target.value) for line in _lines(context, target)]
        else:
            found += _tables(*in_its_file(context, target)) or [find_block(context, target)]
    order = {id(document): number for number, document in enumerate(context.documents)}
    outermost: list[Block] = []
    for block in sorted(
        found, key=lambda b: (order.get(id(b.document.whole), -1), b.start, -b.last)
    ):
        if not (outermost and holds(outermost[-1], block)):
            outermost.append(block)
    return outermost


def by_document(blocks: list[Block]) -> dict[Document, list[Block]]:
    return {document: [*own] for document, own in groupby(blocks, lambda block: block.document)}


def no_such_name(context: VerbContext, target: Target) -> EditFailed:
    hints = [*_nearest(context, target)]
    for document in context.holding(target.value.rpartition(".")[2])[:_MOST_LISTED]:
        if document.language and not document.language.has_macros and document.root.has_error:
            near = f"near line {first_error_row(document.root) + 1}"
            hints.append(f"{document.name} does not parse {near}, which may hide it")
            break
    return EditFailed("no_match", f"nothing is named {target.typed}", *hints)


def holds(outer: Block, inner: Block) -> bool:
    return outer.document.whole is inner.document.whole and outer.start <= inner.start < outer.end


def label(block: Block) -> str:
    """How a message names a block."""
    if block.name:
        return as_target(".".join(block.path))
    return f"({clip(block.document.lines[block.start[0]].strip(), 40)})"


def span(first: int, last: int) -> str:
    return line_range(range(first, max(first, last) + 1))


def lines_of(context: VerbContext, block: Block) -> str:
    """A block's line numbers, for a message."""
    return context.place(block.document, span(block.first, block.last))


def extent_of(context: VerbContext, block: Block) -> str:
    return f"{label(block)} ({lines_of(context, block)})"


def _lines(context: VerbContext, target: Target) -> list[Location]:
    found = context.files.matching_rows(context.in_scope(), target.value)
    found = [location for location in found if context.is_in_scope(*location)]
    if not found:
        raise NoMatch.of(f"no line matches {target.typed}", target.value)
    return found


def _at(document: Document, row: int, pattern: str = "") -> Block:
    block = block_at(document, row) if document.lines else None
    if not block:
        hint = "it is blank, or a comment that stands alone; :d deletes a line"
        raise EditFailed("no_match", f"no block holds line {row + 1}", hint)
    block = _among_sharers(block, row, pattern)
    block.focus, block.is_by_line = row - block.start[0], bool(pattern)
    if row > block.definition.start_point[0] and _starts_statement(document, row):
        message = f"the statement on line {row + 1} has no braces, so it is no block by itself"
        raise EditFailed("bad_target", message, f"use :Replace, or name line {block.start[0] + 1}")
    return block


def _among_sharers(first: Block, row: int, pattern: str) -> Block:
    """Where several members start on the line, the pattern's own text has to pick one."""
    body = first.body
    sharers = [Block(body, index) for index in range(first.index, body.index_at(row) + 1)]
    if len(sharers) < 2 or first.start[0] != row:
        return first
    wanted = required_text(pattern)
    found = [block for block in sharers if wanted in body.document.text(block.start, block.end)]
    if len(found) != 1:
        message = f"{len(sharers)} blocks start on line {row + 1}"
        raise EditFailed("ambiguous", message, "match text that only one holds, or use :Replace")
    return found[0]


def _starts_statement(document: Document, row: int) -> bool:
    """As the one under an `if` without braces does."""
    start = row, len(indent_of(document.lines[row]))
    node = document.root.descendant_for_point_range(start, start) if document.language else None
    while node and node.start_point == start and node.type != "{":
        if node.type.endswith("_statement") and not node.has_error:
            return True
        node = node.parent
    return False


def _named(context: VerbContext, target: Target, with_body: bool) -> Block:
    found = blocks_named(context, target.value)
    name, _, nth = target.value.rpartition("#")
    if not found and name and nth.isdecimal() and len(nth) < 9:
        found = blocks_named(context, name)[int(nth) - 1 : int(nth)]
    if with_body and len({block.path for block in found}) == 1 and found[0].language.has_macros:
        found = [block for block in found if block.bodies] or found
    if not found or (len(found) == 1 and hides_namesake(found[0], target.value)):
        raise no_such_name(context, target)
    if len(found) == 1:
        return found[0]
    paths = [(block.document, ".".join(block.path)) for block in found]
    rows = []
    for index, block in enumerate(found[:_MOST_LISTED]):
        name = paths[index][1]
        if paths.count(paths[index]) > 1:
            name += f"#{paths[: index + 1].count(paths[index])}"
        typed = as_target(context.place(block.document, name))
        rows.append(f"  {typed} {span(block.first, block.last)}")
    raise EditFailed("ambiguous", f"{len(found)} blocks are named {target.typed}; pick one:", *rows)


def in_its_file(context: VerbContext, target: Target) -> tuple[VerbContext, Target]:
    """`src/a.py:load` is looked for in that file alone. Any tail of a path will do."""
    name, _, rest = target.value.partition(":")
    if not rest or target.form not in ("name", "glob"):
        return context, target
    if found := documents_named(context, name):
        return context.only(found[0]), target._replace(value=rest)
    if language_of(name, []) and not context.holding(target.value):
        hint = "name it as a FILE; a folder passes over files that are ignored or generated"
        raise EditFailed("no_match", f"{name} is not among the FILEs", hint)
    return context, target


def documents_named(context: VerbContext, name: str) -> list[Document]:
    """The one whose path ends so, if any."""
    name = os.path.normpath(name)
    own = os.path.basename(name)
    paths = {d: os.path.normpath(d.name) for d in context.documents if d.name.endswith(own)}
    found = [document for document, path in paths.items() if path == name]
    found = found or [d for d, path in paths.items() if (d.path or path).endswith(os.sep + name)]
    if len(found) > 1:
        files = a_few([document.name for document in found])
        raise EditFailed("ambiguous", f"{len(found)} paths end in {name}: {files}")
    return found


def blocks_named(context: VerbContext, name: str) -> list[Block]:
    ending = [block for block in _candidates(context, name) if name in _suffixes(block)]
    top = context.scope.block.path if context.scope and context.scope.block else ()
    whole = [block for block in ending if ".".join(block.path) == ".".join([*top, name])]
    outer = [block for block in ending if block.path[-2:] != (name, name)]  # not its constructor
    if not ending and "::" in name:
        return blocks_named(context, name.replace("::", "."))
    if not whole and _tables_under(context, (*top, *name.split("."))):
        return []  # the whole path is there, though no one block has it
    found = whole or outer or ending
    # `export default { load }` only refers to the `load` that is defined beside it.
    return [block for block in found if not block.node.type.startswith("shorthand_")] or found


def _tables(context: VerbContext, target: Target) -> list[Block]:
    """In TOML, a name also stands for the tables and dotted keys whose names go on from it."""
    if target.form != "name" or not any(
        d.language and d.language.has_tables for d in context.in_scope()
    ):
        return []
    named = blocks_named(context, target.value)
    if len(named) > 1 or any(map(_is_array_table, named)):
        return []
    if named:
        context = context.only(named[0].document)
    top = context.scope.block.path if context.scope and context.scope.block else ()
    found = _tables_under(context, named[0].path if named else (*top, *target.value.split(".")))
    items = {owner.start for b in found if (owner := b.body.owner) and _is_array_table(owner)}
    return found if len(by_document(found)) == 1 and len(items) < 2 else []


def _tables_under(context: VerbContext, path: tuple[str, ...]) -> list[Block]:
    tables = [each for each in context.in_scope() if each.language and each.language.has_tables]
    blocks = [b for each in tables if each.holds(path[-1]) for b in definitions(each, path[-1])]
    found = [block for block in blocks if block.path[: len(path)] == path]
    return [block for block in found if context.is_in_scope(block.document, block.start[0])]


def _is_array_table(block: Block) -> bool:
    return block.node.type in block.language.array_tables


def _globbed(context: VerbContext, target: Target) -> list[Block]:
    glob = re.compile("[^.]*".join(map(re.escape, re.split(r"\*+", target.value))))
    found = [
        block
        for block in _candidates(context, target.value)
        if ("." in target.value or not block.is_minor)
        and any(map(glob.fullmatch, _suffixes(block)))
    ]
    if not found:
        raise EditFailed("no_match", f"nothing matches {target.typed}", *_nearest(context, target))
    return found


def _candidates(context: VerbContext, name: str) -> Iterator[Block]:
    # A number may be the position of an item, which the text does not spell.
    words = [
        max(re.findall(r"\b(?!\d+\b)\w+", part), key=len, default="") for part in name.split(".")
    ]
    for document in context.holding(words[-1]):
        found = definitions(document, words[-1], words[0], as_word="*" not in name)
        yield from (block for block in found if context.is_in_scope(document, block.start[0]))


def _suffixes(block: Block) -> list[str]:
    """`Job.run` also names `Job.prototype.run`."""
    short = tuple(name for name in block.path if name != block.language.prototype)
    paths = dict.fromkeys([block.path, short])
    return [".".join(path[start:]) for path in paths for start in range(len(path))]


def _nearest(context: VerbContext, target: Target) -> Iterable[str]:
    from difflib import get_close_matches

    wanted = target.value.replace("*", "").lower()
    last = wanted.rpartition(".")[2]
    pieces = (last[:4], last[-4:])
    documents = context.in_scope()
    if len(documents) > 1:  # parsing every file would take long
        likely = (d for d in documents if any(p in line for line in d.lines for p in pieces))
        documents = list(islice(likely, 50))
    blocks = [block for document in documents for block in definitions(document)]
    by_suffix: dict[str, list[Block]] = {}
    for block in blocks:
        for suffix in _suffixes(block):
            by_suffix.setdefault(suffix.lower(), []).append(block)
    close = get_close_matches(wanted, by_suffix, 4) + get_close_matches(last, by_suffix, 2)
    close += [suffix for suffix in by_suffix if len(last) > 2 and last in suffix.rpartition(".")[2]]
    names = list(dict.fromkeys(label(block) for suffix in close for block in by_suffix[suffix]))
    if names:
        return ["nearest: " + ", ".join(names[:5])]
    return ["`neovain outline FILE` lists the names; /regex/ names a block by a line in it"]
