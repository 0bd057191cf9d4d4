"""`:Rename ... in T`. Code outside T still knows its keys, members and types by their old names."""

import re

from neovain.edits.blocks.locations import Location, listed_under
from neovain.edits.blocks.targets import label
from neovain.edits.verb import VerbContext
from neovain.messages.wording import a_few
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.roles import identifier_role, is_bound, is_in_type
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import definitions
from neovain.syntax.language import IdentifierRole
from neovain.syntax.points import TextEdit


def rows_of(block: Block) -> list[int]:
    """A type takes in the methods that stand outside it, as in Go, Rust and C++."""
    blocks = [block]
    if block.role == "type" and block.name and not block.language.is_data:
        others = definitions(block.document, outer_word=block.path[-1].rpartition(" ")[2])
        blocks += [other for other in others if other.path[:-1] == block.path]
    return sorted({row for each in blocks for row in range(each.first, each.last + 1)})


class BlockRename:
    """Chooses the uses in a block that are meant, and notes those that it leaves."""

    def __init__(
        self, context: VerbContext, block: Block, rows: list[int], old: str, new: str
    ) -> None:
        self._context, self._block, self._document = context, block, block.document
        self._rows, self._old, self._new = rows, old, new
        self._document.need(rows[0], rows[-1] + 1)
        self.notes: list[str] = []

    def changes(self, uses: list[Occurrence]) -> tuple[list[Occurrence], list[TextEdit]]:
        """The uses that are meant, and their changes."""
        language, top = self._block.language, self._rows[0]
        roles = {use: identifier_role(use.node, language, top) for use in uses if use.node}
        variables = [use for use, role in roles.items() if role in ("plain", "shorthand")]
        if "outer" in roles.values():  # a method that calls itself has no variable of its name
            variables = [use for use in variables if not self._after(use).startswith("(")]
        if "field" in roles.values() or self._has_member():
            self._note_member(roles)
        elif variables:
            return self._variable(roles)
        return uses, [use.replaced(self._new) for use in uses]

    def _has_member(self) -> bool:
        """Macros can hide a field from the grammar."""
        block = self._block
        members = (member for body in block.bodies for member in body.blocks())
        return (
            block.language.has_macros
            and block.role == "type"
            and any(member.name == self._old for member in members)
        )

    def _note_member(self, roles: dict[Occurrence, IdentifierRole]) -> None:
        if short := [use for use, role in roles.items() if role == "shorthand"]:
            heading = f"the block declares {self._old} as a member, so shorthand keys changed too:"
            self._note(heading, short)
        names = ["self|this|cls|Self|[a-z]", *map(re.escape, self._block.path[-1:])]
        own = rf"\b(?:{'|'.join(names)})(?:\??\.|->|::)$"
        others = [
            use
            for use, role in roles.items()
            if role == "key"
            and self._before(use).endswith((".", "->"))
            and not re.search(own, self._before(use))
        ]
        self._note(f"{len(others)} of these belong to other objects; check them:", others)
        self._warn(self._keys_outside())

    def _variable(
        self, roles: dict[Occurrence, IdentifierRole]
    ) -> tuple[list[Occurrence], list[TextEdit]]:
        old, new, language = self._old, self._new, self._block.language
        binds = any(is_bound(use.node, language) for use in roles if use.node)
        stays = {
            use: role in ("key", "outer")
            or bool(binds and use.node and is_in_type(use.node, language))
            for use, role in roles.items()
        }
        left = [use for use in roles if stays[use]]
        pair = old + language.key_separator
        if short := sum(role == "shorthand" for role in roles.values()):
            self.notes.append(f"kept the key in {short} shorthand, as {pair}{new}")
        self._note(f"left {len(left)} as keys, members and types:", left)
        if self._block.is_function and self._block.name:
            passing = rf"\b{re.escape(self._block.path[-1])}\(.*\b{re.escape(old)} ?[=:][^=]"
            keys = [(self._document, use.row) for use in left] + self._keys_outside(passing)
            self._warn([location for location in keys if self._passes(location, passing)])

        uses, changes = [use for use in roles if not stays[use]], list[TextEdit]()
        for use in uses:
            if not use.node or roles[use] != "shorthand":
                changes.append(use.replaced(new))
            elif self._after(use).startswith(":"):  # the key is there, as in `f(size:)`
                changes.append(use._replace(word=f"{old}:").replaced(f"{old}: {new}"))
            else:
                start = self._document.point(language.shorthand_start(use.node).start_point)
                changes += [(start, start, pair), use.replaced(new)]
        return uses, changes

    def _passes(self, location: Location, pattern: str) -> bool:
        """Whether this line calls the function with the old name as a keyword."""
        document, row = location
        is_head = document is self._document and row == self._block.definition.start_point[0]
        return not is_head and bool(re.search(pattern, document.lines[row]))

    def _keys_outside(self, pattern: str = "") -> list[Location]:
        """On the lines that match, so that other files need not be parsed."""
        locations: list[Location] = []
        for document in self._context.holding(self._old):
            inside = set(self._rows) if document is self._document else set()
            rows = {
                row
                for row in document.rows_with(self._old)
                if row not in inside and re.search(pattern, document.lines[row])
            }
            locations += [
                (document, use.row)
                for use in occurrences(document, self._old, rows)
                if use.role == "name" and use.node and document.language
                if identifier_role(use.node, document.language, 0) == "key"
            ]
        return locations

    def _warn(self, locations: list[Location]) -> None:
        if locations:
            places = [self._context.place(each, row + 1) for each, row in dict.fromkeys(locations)]
            still = f"{self._old} of {label(self._block)} may still be used, at {a_few(places)}"
            self._context.warn("still_used", still, *locations[0])

    def _note(self, heading: str, uses: list[Occurrence]) -> None:
        locations = [(self._document, use.row) for use in uses]
        self.notes += listed_under(self._context, heading, locations)

    def _before(self, use: Occurrence) -> str:
        return self._document.lines[use.row][: use.column]

    def _after(self, use: Occurrence) -> str:
        return self._document.lines[use.row][use.column + len(self._old) :]
