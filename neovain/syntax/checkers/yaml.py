"""YAML, in which an alias also needs an anchor above it."""

import re

from neovain.syntax.checkers import Fault
from neovain.syntax.checkers.grammar import GrammarChecker
from neovain.text.lines import Region

_NAME = rb"[&*]([^\s,\[\]{}]+)"


class YamlChecker(GrammarChecker):
    """Checks the aliases as well as the grammar."""

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        if fault := super().introduced(old, new, edits):
            return fault
        aliases = self._unanchored(new)
        known = self._unanchored(old) if aliases else {}
        for name, row in aliases.items():
            if name not in known:
                return row, f"the alias *{name} has no &{name} above it"
        return None

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        """The anchors may be in another unit."""
        return super().introduced([], lines, [(0, 0, 0, len(lines))])

    def possible_fault(self, lines: list[str], depth: int) -> Fault | None:
        for row, line in enumerate(lines):
            if re.search(r"(?<![^\s,\[{])[&*][\w-]", line):
                return row, "an anchor or an alias"
        return super().possible_fault(lines, depth)

    def _unanchored(self, lines: list[str]) -> dict[str, int]:
        """Each such alias, with the first row that it is on."""
        if not any("*" in line for line in lines):
            return {}
        root = self.parse(lines)
        anchors: set[bytes] = set()
        aliases: dict[str, int] = {}
        for match in re.finditer(_NAME, root.text or b""):
            start, end = (root.start_byte + offset for offset in match.span(1))
            node = root.descendant_for_byte_range(start, end)
            if node and node.type == "anchor_name":
                anchors.add(match[1])
            elif node and node.type == "alias_name" and match[1] not in anchors:
                aliases.setdefault(match[1].decode(), node.start_point[0])
        return aliases
