"""Find syntax errors in a text, with the most exact parser that its language has."""

from neovain.text.lines import Region

Fault = tuple[int, str]
"""A row, from 0, and a cause."""


class Checker:
    """Says whether text in one language parses."""

    has_units = True
    """Whether a run of top-level statements parses without the rest of its file."""
    small_size = 1 << 15
    """A file of so many characters is parsed whole in two or three milliseconds."""
    has_heredocs = False
    heads: tuple[str, ...] = ()
    """How a line starts that opens a definition, at any depth."""
    keywords: frozenset[str] = frozenset()

    def fault(self, lines: list[str]) -> Fault | None:
        """The first error in a file. None also where the parser cannot tell."""
        raise NotImplementedError

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        """An error in `new` that `old` did not have."""
        after = self.fault(new)
        before = self.fault(old) if after and old else None
        if not (before and after):
            return after
        # The parser stops at the first error, and that may be the old one.
        is_above = before[0] >= edits[-1][1] and len(new) - after[0] > len(old) - before[0]
        return after if is_above else None

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        """For statements that are indented by `depth`."""
        return self.fault(lines)

    def possible_fault(self, lines: list[str], depth: int) -> Fault | None:
        """As `unit_fault`, on any evidence: a sign that the rest of the file must be read."""
        return self.unit_fault(lines, depth)

    def may_lack_token(self, lines: list[str], edits: list[Region]) -> bool:
        """A sign of an error in the changed lines that `possible_fault` does not look for."""
        return False
