"""What some blocks declare and need, read before they leave their file."""

import re
from collections.abc import Iterator
from functools import cached_property

from neovain.references.languages.javascript.imports import JSX_FACTORIES
from neovain.references.languages.javascript.jsdoc import is_in_type
from neovain.references.languages.javascript.keys import root_of
from neovain.references.languages.javascript.nodes import (
    descendants,
    field,
    kind,
    parts,
    statement_of,
)
from neovain.references.languages.javascript.scopes import (
    binding_at,
    is_assigned,
    is_variable,
    top_binding,
    uses_of,
)
from neovain.references.languages.javascript.statements import declared_by, exports, imported
from neovain.references.occurrences import occurrences
from neovain.syntax.blocks import Block, top_level
from neovain.syntax.nodes import Node, text_of


class Moved:
    """It holds until the document is edited."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks, self.document = blocks, blocks[0].document
        self.nodes = [part.node for block in blocks for part in block.parts()]
        tops = [each for each in self.nodes if kind(each.parent) == "program"]
        declared = (text_of(name) for each in tops for name in declared_by(each))
        self.names = [*dict.fromkeys(declared)]
        self.rows = {row for block in blocks for row in range(block.first, block.last + 1)}

    def holds(self, node: Node | None) -> bool:
        at = node.start_byte if node else -1
        return any(each.start_byte <= at < each.end_byte for each in self.nodes)

    @cached_property
    def outer_uses(self) -> dict[str, list[Node]]:
        """By name, its uses of what the rest of the file declares, and of globals."""
        found: dict[str, list[Node]] = {}
        for node in (each for top in self.nodes for each in descendants(top)):
            if is_variable(node) and text_of(node) not in self.names:
                binding = binding_at(self.document, node)
                if not binding or binding.is_top_level:
                    found.setdefault(text_of(node), []).append(node)
            elif node.type.startswith("jsx_"):
                found |= {
                    name: found.get(name, [])
                    for name in JSX_FACTORIES
                    if name in imported(self.document)
                }
        text = "\n".join(self.document.lines[row] for row in sorted(self.rows))
        for word in dict.fromkeys(
            re.findall(r"[\w$]+", " ".join(re.findall(r"@\w+\s*\{.*", text)))
        ):
            if word not in self.names and any(
                map(is_in_type, occurrences(self.document, word, self.rows))
            ):
                found.setdefault(word, [])
        return found

    @property
    def needs(self) -> list[str]:
        """The file's other top-level names that it uses."""
        return [name for name in self.outer_uses if top_binding(self.document, name)]

    def with_attached(self) -> "Moved":
        """With the other declarations of its names, and what sets their members."""
        attached = (
            [b for b in top_level(self.document).blocks() if self._is_attached(b)]
            if self.names
            else []
        )
        return self._along_with(attached)

    def widened(self, *, with_needs: bool) -> "Moved":
        """With what assigns its variables, and perhaps with the values that it needs."""
        moved, document = self, self.document
        while True:
            names = [name for _, names in moved.assigned_across() for name in names]
            for name in moved.needs if with_needs else ():
                binding = top_binding(document, name)
                if binding and binding.meaning != "type" and name not in imported(document):
                    names.append(name)
            wider = moved._along_with(moved._blocks_declaring(names)).with_attached()
            if wider is moved:
                return moved
            moved = wider

    def is_used_outside(self, name: str) -> bool:
        """Other than to be exported."""
        binding = top_binding(self.document, name)
        exporting = {
            each.statement for each in exports(self.document).values() if each.local == name
        }
        uses = (each.node for each in uses_of(self.document, binding)) if binding else ()
        return any(e and not self.holds(e) and statement_of(e) not in exporting for e in uses)

    def _along_with(self, others: list[Block]) -> "Moved":
        new = {each.node: each for each in others if not self.holds(each.node)}
        return (
            Moved(sorted([*self.blocks, *new.values()], key=lambda each: each.start))
            if new
            else self
        )

    def _blocks_declaring(self, names: list[str]) -> list[Block]:
        def declares(block: Block) -> bool:
            return any(
                text_of(e) in names for part in block.parts() for e in declared_by(part.node)
            )

        return [*filter(declares, top_level(self.document).blocks())]

    def assigned_across(self) -> Iterator[tuple[str, list[str]]]:
        """Each variable that would be assigned in another file than its own, with the names that
        would have to move too."""
        for name, nodes in self.outer_uses.items():
            if top_binding(self.document, name) and any(map(is_assigned, nodes)):
                yield name, [name]
        for name in self.names:
            binding = top_binding(self.document, name)
            uses = (each.node for each in uses_of(self.document, binding)) if binding else ()
            for node in uses:
                if node and is_assigned(node) and not self.holds(node):
                    yield name, [*map(text_of, declared_by(statement_of(node)))]

    def _is_attached(self, block: Block) -> bool:
        node = block.node
        if node.type == "expression_statement" and not declared_by(node):
            inner = parts(node)[0]
            target = field(inner, "left") if inner.type == "assignment_expression" else None
            if re.fullmatch(
                r"Object\.(?:setPrototypeOf|definePropert\w+|assign|freeze)",
                text_of(field(inner, "function")),
            ):
                target = next(iter(parts(field(inner, "arguments"))), None)
            elif kind(target) == "identifier":
                return False
            return text_of(root_of(target)) in self.names
        return any(text_of(each) in self.names for each in declared_by(node))
