"""A parse tree, which follows edits without parsing everything again."""

from itertools import accumulate, pairwise

from neovain.syntax.folds import Span
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node
from neovain.text.lines import LineEdit


class ParseTree:
    """The tree of some lines, or with `shown` of only those rows. Then it cannot be edited."""

    def __init__(
        self, language: Language, name: str, lines: list[str], shown: list[Span] | None = None
    ) -> None:
        from tree_sitter import Range

        self._language, self._name, self._is_stale = language, name, False
        spans = shown or [(0, len(lines))]
        pieces = [encode(lines[start:stop]) for start, stop in spans]
        edges = list(accumulate(map(len, pieces), initial=0))
        ranges = [
            Range((start, 0), (stop, 0), *offsets)
            for (start, stop), offsets in zip(spans, pairwise(edges), strict=True)
        ]
        self._gaps = [
            (edge - len(above) + len(above.rstrip()), edge + len(below) - len(below.lstrip()))
            for edge, above, below in zip(edges[1:], pieces, pieces[1:], strict=False)
        ]
        """The blank bytes around each fold."""
        self.source = b"".join(pieces)
        """What the tree's offsets count in."""
        self._tree = language.parse(self.source, name, ranges=ranges if shown else None)

    @property
    def root(self) -> Node:
        if self._is_stale:
            self._tree = self._language.parse(self.source, self._name, self._tree)
            self._is_stale = False
        return self._tree.root_node

    def has_sound_folds(self) -> bool:
        """Whether it parses, and each fold still lies between two members."""
        bodies = self._language.bodies | self._language.transparent
        around = (self.root.descendant_for_byte_range(a - 1, b + 1) for a, b in self._gaps)
        is_between = all(node and (node.type in bodies or not node.parent) for node in around)
        return is_between and not self.root.has_error

    def follow(self, edits: list[LineEdit], lines: list[str]) -> None:
        """Take note of edits, given the lines as they were before."""
        done = offset = 0
        pieces, tree_edits = [], []
        for start, stop, new in edits:
            kept = offset + len(encode(lines[done:start]))
            gone, came = len(encode(lines[start:stop])), encode(new)
            pieces += [self.source[offset:kept], came]
            points = (start, 0), (stop, 0), (start + len(new), 0)
            tree_edits.append((kept, kept + gone, kept + len(came), *points))
            done, offset = stop, kept + gone
        for arguments in reversed(tree_edits):
            self._tree.edit(*arguments)
        self.source = b"".join([*pieces, self.source[offset:]])
        self._is_stale = True


def encode(lines: list[str]) -> bytes:
    """An invalid byte becomes one `?`, so that columns still count the same characters."""
    return "\n".join([*lines, ""]).encode(errors="replace")
