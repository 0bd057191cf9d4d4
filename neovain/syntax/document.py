"""A file's lines and their parse tree, which follows edits without parsing everything again."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from neovain.syntax.folds import FoldingHistory, Folds, Span
from neovain.syntax.language import Language
from neovain.syntax.languages import language_of
from neovain.syntax.search import LineIndex
from neovain.text.lines import LineEdit, word_offsets

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

Point = tuple[int, int]
"""A row and a column in characters, both from 0."""
TextEdit = tuple[Point, Point, str]
"""The text from one point up to another gives way to this. Every line ends in a newline."""

_FEW_EDITS = 8


class Hidden(Exception):
    """A verb needs rows that are folded. It is run again once they are open."""

    def __init__(self, document: "Document", spans: list[Span]) -> None:
        self.document, self.spans = document, spans


class Document:
    def __init__(self, name: str, lines: list[str]) -> None:
        self.name = name
        self.lines = lines
        """Replaced on each edit, never changed in place."""
        self.cursor = 0
        """A row."""
        self.edits: list[LineEdit] = []
        """Each edit as it was made, until someone takes them."""
        self.structure: Node | None = None
        """What holds its blocks, once that has been worked out for the present text."""
        self.contents: dict[Node, tuple[list[Node], list[int], list[Node]]] = {}
        """The children of each body that has been looked into, and its members among them."""
        self.containers: dict[Node, list[tuple[Node, bool]]] = {}
        """The bodies of each member that has been looked into."""
        self.indent_unit = ""
        """Once it is known."""
        self.folds: Folds | None = None
        self.folding = FoldingHistory()
        self.is_read = False
        """Whether the running verb has needed its structure."""
        self._search: LineIndex | None = None
        self._found: dict[tuple[str, bool], list[int]] = {}
        self._tree: Tree | None = None
        self._source = b""
        self._stale = True
        self._before: tuple[list[str], Folds | None] = lines, None

    @cached_property
    def language(self) -> Language | None:
        return language_of(self.name, self.lines)

    @property
    def shown(self) -> list[Span]:
        return self.folds.shown if self.folds else [(0, len(self.lines))]

    @property
    def shown_lines(self) -> list[str]:
        return _shown_lines(self.lines, self.folds)

    @property
    def shown_rows(self) -> Sequence[int]:
        if not self.folds:
            return range(len(self.lines))
        return [row for start, stop in self.shown for row in range(start, stop)]

    def excerpt(self) -> "Document":
        """The rows that are shown, as a document with no folds. `shown_rows` numbers them."""
        if self.folds:
            self.root  # noqa: B018 (parsing opens the folds if an edit has upset any)
        if not self.folds:
            return self
        return self.with_lines(self.shown_lines)

    def with_lines(self, lines: list[str]) -> "Document":
        """Another document of the same name and language."""
        other = Document(self.name, lines)
        other.language = self.language
        return other

    @property
    def earlier_lines(self) -> list[str]:
        """Those that were shown before `edits`."""
        return _shown_lines(*self._before)

    @property
    def source(self) -> bytes:
        """What the tree's byte offsets count in: the lines that are shown."""
        if self._tree is None:
            self._source = _encode(self.shown_lines)
        return self._source

    @property
    def root(self) -> "Node":
        """Only for a document that has a language."""
        assert self.language
        self.is_read = True
        if self._tree is None and self.folds:
            self._tree = self._parse_folded(self.language)
        if self._tree is None:
            self._tree = self.language.parse(self.source, self.name)
        elif self._stale and not self.folds:
            self._tree = self.language.parse(self._source, self.name, self._tree)
        self._stale = False
        return self._tree.root_node

    def holds(self, text: str) -> bool:
        self._search = self._search or LineIndex(len(self.lines))
        return self._search.holds(text, self.lines)

    def rows_with(self, text: str, *, as_word: bool = False) -> list[int]:
        if (text, as_word) not in self._found:  # a verb that starts again asks again
            self._found[text, as_word] = list(self.each_row_with(text, as_word=as_word))
        return self._found[text, as_word]

    def each_row_with(self, text: str, *, as_word: bool = False) -> Iterator[int]:
        self._search = self._search or LineIndex(len(self.lines))
        rows = self._search.rows(text, self.lines)
        if not as_word:
            return rows
        return (row for row in rows if list(word_offsets(self.lines[row], text)))

    def need(self, start: int = 0, stop: int | None = None) -> None:
        """Say that the tree must hold these rows, by default all. Raises Hidden."""
        stop = len(self.lines) if stop is None else stop
        if self.folds and self.folds.hidden_in(start, stop) is not None:
            raise Hidden(self, [(start, stop)])

    def need_rows(self, rows: Iterable[int]) -> None:
        if folds := self.folds:
            spans = [(row, row + 1) for row in rows if folds.hidden_in(row, row + 1) is not None]
            if spans:
                raise Hidden(self, spans)

    def set_folds(self, folds: Folds | None) -> None:
        self.folds, self._tree = folds, None
        self._forget_structure()

    def stop_folding(self) -> None:
        """For a while: the file or the steps may change."""
        self.set_folds(None)
        self.folding.put_off()

    def take_back(self, needed: Sequence[Span] = ()) -> None:
        """Undo `edits`, and open the folds at rows that count in the text as they left it."""
        for start, stop, new in reversed(self.edits):
            shift, end = stop - start - len(new), start + len(new)
            needed = [(a + shift * (a >= end), b + shift * (b > end)) for a, b in needed]
        if self.edits:
            (self.lines, folds), self.edits, self._search = self._before, [], None
            self._found = {}
            self.set_folds(folds)
        if needed and self.folds:
            self.set_folds(self.folds.opened(list(needed)))

    def size(self, start: int, stop: int) -> int:
        """How many bytes of `source` some rows take."""
        spans = [(max(first, start), min(last, stop)) for first, last in self.shown]
        return sum(len(_encode(self.lines[first:last])) for first, last in spans if first < last)

    def point(self, byte_point: tuple[int, int]) -> Point:
        """Convert one of the tree's points."""
        row, column = byte_point
        if row >= len(self.lines) or self.lines[row].isascii():
            return row, column
        return row, len(_encode([self.lines[row]])[:column].decode(errors="ignore"))

    def text(self, start: Point, end: Point) -> str:
        rows = [*self.lines[start[0] : end[0] + 1], ""][: end[0] - start[0] + 1]
        rows[-1] = rows[-1][: end[1]]
        rows[0] = rows[0][start[1] :]
        return "\n".join(rows)

    def change(self, changes: Iterable[TextEdit]) -> None:
        """Make changes that do not overlap. All their points count in the present text."""
        groups: list[list[TextEdit]] = []
        for change in sorted(changes, key=lambda change: change[:2]):
            if groups and change[0][0] <= groups[-1][-1][1][0]:
                groups[-1].append(change)
            else:
                groups.append([change])
        self.edit([self._line_edit(group) for group in groups])

    def edit(self, edits: list[LineEdit]) -> None:
        """Make edits that are in order and do not overlap. All rows count in the present text."""
        if not self.edits:
            self._before = self.lines, self.folds
        if self.folds:
            self.set_folds(self.folds.edited(edits[::-1]))
        if self._tree:
            self._edit_tree(self._tree, edits)
        if self._search and len(edits) <= _FEW_EDITS:
            for edit in reversed(edits):
                self._search.follow(edit)
        else:
            self._search = None
        self.lines, self._found = _edited(self.lines, edits), {}
        self.edits += reversed(edits)
        self._forget_structure()

    def _forget_structure(self) -> None:
        self.structure, self.contents, self.containers = None, {}, {}

    def _edit_tree(self, tree: "Tree", edits: list[LineEdit]) -> None:
        done = offset = 0
        pieces, tree_edits = [], []
        for start, stop, new in edits:
            kept = offset + len(_encode(self.lines[done:start]))
            gone, came = len(_encode(self.lines[start:stop])), _encode(new)
            pieces += [self._source[offset:kept], came]
            points = (start, 0), (stop, 0), (start + len(new), 0)
            tree_edits.append((kept, kept + gone, kept + len(came), *points))
            done, offset = stop, kept + gone
        for arguments in reversed(tree_edits):
            tree.edit(*arguments)
        self._source = b"".join([*pieces, self._source[offset:]])
        self._stale = True

    def _parse_folded(self, language: Language) -> "Tree | None":
        """None, with all folds open, unless each of them still lies between two members."""
        from tree_sitter import Range

        pieces = [_encode(self.lines[start:stop]) for start, stop in self.shown]
        edges = list(accumulate(map(len, pieces), initial=0))
        ranges = [
            Range((start, 0), (stop, 0), *offsets)
            for (start, stop), offsets in zip(self.shown, pairwise(edges), strict=True)
        ]
        self._source = b"".join(pieces)
        tree = language.parse(self._source, self.name, ranges=ranges)
        for edge, above, below in zip(edges[1:], pieces, pieces[1:], strict=False):
            start = edge - (len(above) - len(above.rstrip())) - 1
            stop = edge + (len(below) - len(below.lstrip())) + 1
            around = tree.root_node.descendant_for_byte_range(start, stop)
            if not (around and _holds_members(around, language)):
                break
        else:
            if not tree.root_node.has_error:
                return tree
        self.stop_folding()
        return None

    def _line_edit(self, group: list[TextEdit]) -> LineEdit:
        first, (last, column) = group[0][0][0], group[-1][1]
        pieces, done = [], (first, 0)
        for start, end, text in group:
            pieces += [self.text(done, start), text]
            done = end
        text = "".join(pieces)
        if column or (text and not text.endswith("\n")):
            text += self.text(done, (last + 1, 0)) if last < len(self.lines) else "\n"
            last = min(last + 1, len(self.lines))
        return LineEdit(first, last, text.split("\n")[:-1])


def _holds_members(node: "Node", language: Language) -> bool:
    return node.type in language.bodies or node.type in language.transparent or not node.parent


def shifted(point: Point, changes: Iterable[TextEdit]) -> Point:
    """Where a point outside the changes stands once they are made."""
    return next(all_shifted([point], changes))


def all_shifted(points: Iterable[Point], changes: Iterable[TextEdit]) -> Iterator[Point]:
    """The same for points that are in order."""
    pending = sorted(changes, reverse=True)
    rows = columns = 0
    last_row = -1  # the row that `columns` applies to
    for point in points:
        while pending and pending[-1][1] <= point:
            start, end, text = pending.pop()
            left = start[1] + (columns if start[0] == last_row else 0)
            columns = len(text.rpartition("\n")[2]) + (0 if "\n" in text else left) - end[1]
            rows, last_row = rows + text.count("\n") - (end[0] - start[0]), end[0]
        yield point[0] + rows, point[1] + (columns if point[0] == last_row else 0)


def _edited(old: list[str], edits: list[LineEdit]) -> list[str]:
    if len(edits) <= _FEW_EDITS:  # one copy, and not one for each piece as well
        lines = old.copy()
        for start, stop, new in reversed(edits):
            lines[start:stop] = new
        return lines
    lines, done = [], 0
    for start, stop, new in edits:
        lines += old[done:start]
        lines += new
        done = stop
    return lines + old[done:]


def _shown_lines(lines: list[str], folds: Folds | None) -> list[str]:
    return [line for start, stop in folds.shown for line in lines[start:stop]] if folds else lines


def _encode(lines: list[str]) -> bytes:
    """An invalid byte becomes one `?`, so that columns still count the same characters."""
    return "\n".join([*lines, ""]).encode(errors="replace")
