"""The statements that have to go along with a definition, and the names that all of them bind."""

from neovain.references.languages.python.identifiers import enclosing
from neovain.references.languages.python.imports import imports
from neovain.references.languages.python.moves.effects import amends
from neovain.references.languages.python.moves.reads import excerpt_of, names_in, uses_of
from neovain.references.languages.python.moves.timing import (
    function_around,
    is_docstring,
    is_for_scripts,
    top_statement,
)
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.syntax.blocks import Block, file_body
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node


class Code:
    """Some blocks of one file. It holds until that is edited."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks, self.document = blocks, blocks[0].document
        self.rows = {row for block in blocks for row in range(block.start[0], block.last + 1)}
        self._spans = [(block.start, block.end) for block in blocks if block.is_inline]
        excerpt = excerpt_of(blocks)
        mentioned = [*names_in(excerpt), *imported_in(excerpt)]
        self.names = [name for name in dict.fromkeys(mentioned) if self._binds(name)]
        """Those of the module that it binds."""
        self.needs = [name for name in mentioned if name not in self.names and self.uses(name)]

    def holds(self, use: Occurrence) -> bool:
        if use.document is not self.document or use.row not in self.rows:
            return False
        shared = [(start, end) for start, end in self._spans if use.row in (start[0], end[0])]
        return not shared or any(start <= (use.row, use.column) < end for start, end in shared)

    def uses(self, name: str) -> list[Occurrence]:
        return [each for each in uses_of(self.document, name) if self.holds(each)]

    def other_uses(self, name: str) -> list[Occurrence]:
        return [each for each in uses_of(self.document, name) if not self.holds(each)]

    def _binds(self, name: str) -> bool:
        bindings = global_variable(self.document, name).bindings
        return any(self.holds(e) and e.node and not function_around(e.node) for e in bindings)


def imported_in(excerpt: Document) -> list[str]:
    return [each.bound for each in imports(excerpt) if each.name != "*"]


def with_belongings(blocks: list[Block]) -> Code:
    """A name's other bindings, what fills or amends it, and the docstring below an assignment."""
    code, body = Code(blocks), file_body(blocks[0].document)
    while True:
        nodes = [
            top_statement(use.node)
            for name in code.names
            for use in (*global_variable(code.document, name).bindings, *code.other_uses(name))
            if use.node and not code.holds(use) and _belongs(use, use.node, code.names)
        ]
        added = [Block(body, body.members.index(node)) for node in dict.fromkeys(nodes)]
        added += filter(None, map(_docstring_below, (*code.blocks, *added)))
        added = [each for each in added if not any(_is_inside(each, b) for b in code.blocks)]
        if not added:
            return code
        kept = [b for b in code.blocks if not any(_is_inside(b, each) for each in added)]
        code = Code(sorted([*kept, *added], key=lambda block: block.start))


def _is_inside(inner: Block, outer: Block) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _belongs(use: Occurrence, node: Node, names: list[str]) -> bool:
    if use.role != "name" or function_around(node) or is_for_scripts(node):
        return False
    statement = top_statement(node)
    if use in global_variable(use.document, use.word).bindings:
        is_choice = statement.type in ("try_statement", "if_statement")
        is_own = is_choice or _binds_only(use.document, statement, names)
        return is_own and not enclosing(node, "delete_statement")
    if not amends(use):
        return False
    return statement.type == "for_statement" or _binds_only(use.document, statement, names)


def _binds_only(document: Document, statement: Node, names: list[str]) -> bool:
    rows = range(statement.start_point[0], statement.end_point[0] + 1)
    others = {*names_in(document, statement), *_imported_under(document, rows)} - {*names}
    bindings = (each for name in others for each in global_variable(document, name).bindings)
    return not any(each.row in rows for each in bindings)


def _imported_under(document: Document, rows: range) -> list[str]:
    return [each.bound for each in imports(document) if each.node.start_point[0] in rows]


def _docstring_below(block: Block) -> Block | None:
    is_assignment = block.definition.type in ("assignment", "type_alias_statement")
    below = block.neighbour(1) if is_assignment and not block.body.is_local else None
    return (
        below if below and is_docstring(below.node) and below.start[0] <= block.last + 2 else None
    )
