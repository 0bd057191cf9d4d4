"""A file as verbs see it: lines that they edit, search and parse, some of which may be folded."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, wraps
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple, cast

from neovain.syntax.folds import FoldingHistory, Folds, Span
from neovain.syntax.language import Language
from neovain.syntax.languages import language_of
from neovain.syntax.nodes import Node
from neovain.syntax.points import Point, TextEdit, line_edits, text_between
from neovain.syntax.search import FEW_EDITS, LineIndex
from neovain.syntax.tree import ParseTree, encode
from neovain.text.lines import ForeseenEdit, LineEdit

if TYPE_CHECKING:
    from neovain.syntax.parts import Part

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class BlockCache:
    """What has been worked out for one text, as a verb comes to one body many times."""

    def __init__(self) -> None:
        self.file_node: Node | None = None
        self.contents: dict[Node, tuple[list[Node], list[int], list[Node]]] = {}
        """The children of each body that has been looked into, and its members among them."""
        self.containers: dict[Node, list[tuple[Node, bool]]] = {}
        """The bodies of each member that has been looked into."""
        self.results: dict[tuple[Hashable, ...], object] = {}
        """Those of the functions that `per_text` wraps."""


class RowsFolded(Exception):
    """A verb needs rows that are folded. It is run again once they are open."""

    def __init__(self, document: "Document", spans: list[Span]) -> None:
        self.document, self.spans = document, spans


class Document:
    """Keeps its index, its tree and its folds in step with its lines."""

    def __init__(self, name: str, lines: list[str], path: str = "") -> None:
        self.name = name
        self.path = path
        """Real and absolute, if it stands for a file."""
        self.lines = lines
        """Replaced on each edit, never changed in place."""
        self.cursor = 0
        """A row."""
        self.edits: list[LineEdit] = []
        """Each edit as it was made, until someone takes them."""
        self.index = LineIndex(lines)
        self.block_cache = BlockCache()
        self.indent_unit = ""
        """Once it is known."""
        self.folds: Folds | None = None
        self.folding = FoldingHistory()
        self.is_read = False
        """Whether the running verb has needed its structure."""
        self.is_excerpt = False
        """It has a file's name and language, but only some text."""
        self.parts: list[Part] = []
        """Those that `parts_of` has given. It sets `after_edit`, so that they follow."""
        self.after_edit: Callable[[Document], object] | None = None
        self._tree: ParseTree | None = None
        self._before: tuple[list[str], Folds | None] = lines, None

    @cached_property
    def language(self) -> Language | None:
        return language_of(self.name, self.lines)

    @property
    def whole(self) -> "Document":
        """The document of the whole file, if this one is only a part of it."""
        return self

    @property
    def rows(self) -> range:
        """Those that are its own."""
        return range(len(self.lines))

    def rename(self, name: str, path: str) -> None:
        """Its language follows its name."""
        old, self.language = self.language, language_of(name, self.lines)
        self.name, self.path = name, path
        if self.language is not old:
            self.set_folds(None)

    @property
    def shown(self) -> list[Span]:
        return self.folds.shown if self.folds else [(0, len(self.lines))]

    @property
    def shown_rows(self) -> Sequence[int]:
        if not self.folds:
            return range(len(self.lines))
        return [row for start, stop in self.shown for row in range(start, stop)]

    def excerpt(self) -> "Document":
        """The rows that are shown, as a document with no folds. `shown_rows` numbers them."""
        if self.folds:
            self.parsed()  # this opens the folds if an edit has upset any
        return self.with_lines([self.lines[row] for row in self.shown_rows]) if self.folds else self

    def with_lines(self, lines: list[str]) -> "Document":
        """Another document of the same name and language."""
        other = Document(self.name, lines)
        other.language, other.is_excerpt = self.language, True
        return other

    def parsed(self) -> ParseTree:
        """The tree of the rows that are shown. Only for a document that has a language."""
        assert self.language
        self.is_read = True
        if self.folds and not self._tree:
            self._tree = ParseTree(self.language, self.name, self.lines, self.shown)
            if not self._tree.has_sound_folds():
                self.stop_folding()
        self._tree = self._tree or ParseTree(self.language, self.name, self.lines)
        return self._tree

    @property
    def root(self) -> Node:
        return self.parsed().root

    def holds(self, text: str) -> bool:
        return self.index.holds(text)

    def rows_with(self, text: str, *, as_word: bool = False) -> list[int]:
        return self.index.rows_with(text, as_word)

    def need(self, start: int = 0, stop: int | None = None) -> None:
        """Say that the tree must hold these rows, by default all. Raises RowsFolded."""
        stop = len(self.lines) if stop is None else stop
        if self.folds and self.folds.hides(start, stop):
            raise RowsFolded(self, [(start, stop)])

    def need_rows(self, rows: Iterable[int]) -> None:
        folds = self.folds
        if folds and (spans := [(row, row + 1) for row in rows if folds.hides(row, row + 1)]):
            raise RowsFolded(self, spans)

    def set_folds(self, folds: Folds | None) -> None:
        self.folds, self._tree = folds, None
        self.block_cache = BlockCache()

    def stop_folding(self) -> None:
        """For a while: the file or the steps may change."""
        self.set_folds(None)
        self.folding.put_off()

    def take_back(self, needed: Sequence[Span] = ()) -> None:
        """Undo `edits`, and open the folds at rows that count in the text as they left it."""
        for start, stop, new in reversed(self.edits):
            by, end = stop - start - len(new), start + len(new)
            needed = [(a + by if a >= end else a, b + by if b > end else b) for a, b in needed]
        if self.edits:
            self.lines, folds = self._before
            self.edits, self.index = [], LineIndex(self.lines)
            self.set_folds(folds)
        if needed and self.folds:
            self.set_folds(self.folds.opened(list(needed)))

    def size(self, start: int, stop: int) -> int:
        """How many bytes of the tree's source some rows take."""
        spans = [(max(first, start), min(last, stop)) for first, last in self.shown]
        return sum(len(encode(self.lines[first:last])) for first, last in spans if first < last)

    def point(self, byte_point: tuple[int, int]) -> Point:
        """Convert one of the tree's points."""
        row, column = byte_point
        if row >= len(self.lines) or self.lines[row].isascii():
            return row, column
        return row, len(encode([self.lines[row]])[:column].decode(errors="ignore"))

    def text(self, start: Point, end: Point) -> str:
        return text_between(self.lines, start, end)

    def change(self, changes: Iterable[TextEdit]) -> None:
        """Make changes that do not overlap. All their points count in the present text."""
        self.edit(line_edits(self.lines, changes))

    def foresee(self, since: int = 0) -> None:
        """Say that `edits`, from that index on, did just what their step said."""
        self.edits[since:] = map(ForeseenEdit._make, self.edits[since:])

    def edit(self, edits: list[LineEdit]) -> None:
        """Make edits that are in order and do not overlap. All rows count in the present text."""
        if not self.edits:
            self._before = self.lines, self.folds
        if self.folds:
            self.set_folds(self.folds.edited(edits[::-1]))
        if self._tree:
            self._tree.follow(edits, self.lines)
        self.lines = _edited(self.lines, edits)
        self.index.follow(edits, self.lines)
        self.edits += reversed(edits)
        self.block_cache = BlockCache()
        if self.after_edit:
            self.after_edit(self)


def per_text(
    function: Callable[[Document, *_Arguments], _Result],
) -> Callable[[Document, *_Arguments], _Result]:
    """Remember what a function says of a document, until that is edited."""

    @wraps(function)
    def remembered(document: Document, /, *arguments: *_Arguments) -> _Result:
        results, key = document.block_cache.results, (function, *arguments)
        if key not in results:
            results[key] = function(document, *arguments)
        return cast(_Result, results[key])

    return remembered


def _edited(old: list[str], edits: list[LineEdit]) -> list[str]:
    if len(edits) <= FEW_EDITS:  # one copy, and not one for each piece as well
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
