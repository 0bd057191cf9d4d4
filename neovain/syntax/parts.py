"""Code inside a file of another kind: a component's scripts and styles, and a notebook's cells."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neovain.syntax.document import Document, per_text
from neovain.syntax.folds import Span
from neovain.syntax.language import Language
from neovain.syntax.languages import WITH_PARTS, language_of, language_of_filetype
from neovain.syntax.tree import ParseTree
from neovain.text.lines import LineEdit

_ELEMENT = (
    r"""(?is)<!--.*?-->|<(script|style)(?=[\s>])((?:"[^"]*"|'[^']*'|[^>"'])*+)(?<!/)>"""
    r"(.*?)</\1\s*>"
)
_SUFFIXES = {"script": "js", "module": "js", "javascript": "js", "babel": "jsx", "style": "css"}
_SUFFIXES |= {"typescript": "ts", "importmap": "json", "postcss": "css"}
_MAGIC = r"^(\s*)(?:(?:[\w, ]+= *)?[%!]|\?|[\w.]+\?\??$).*"


class PartRows(NamedTuple):
    """Where a part stands."""

    name: str
    language: Language | None
    rows: range
    outer: range
    """With its tags or its marker line."""


class Part(Document):
    """Has all the lines of its file, so that rows count alike, but parses only its own."""

    def __init__(self, whole: Document, region: PartRows) -> None:
        super().__init__(whole.name, whole.lines)
        self._whole = whole
        self.follow(region)

    def follow(self, region: PartRows) -> None:
        whole = self._whole
        self.region, self.language = region, region.language
        self.lines, self.edits, self.index = whole.lines, whole.edits, whole.index
        self.set_folds(None)

    @property
    def whole(self) -> Document:
        return self._whole

    @property
    def rows(self) -> range:
        return self.region.rows

    @property
    def shown(self) -> list[Span]:
        return [(self.rows.start, self.rows.stop)]

    @property
    def shown_rows(self) -> Sequence[int]:
        return self.rows

    def excerpt(self) -> Document:
        return self.with_lines(self.lines[self.rows.start : self.rows.stop])

    def parsed(self) -> ParseTree:
        assert self.language
        if not self._tree:
            lines = as_code(self.name, self.lines, self.region)
            self._tree = ParseTree(self.language, self.name, lines, self.shown)
        return self._tree

    def edit(self, edits: list[LineEdit]) -> None:
        self._whole.edit(edits)


def parts_of(document: Document) -> list[Part]:
    """They follow their file's edits."""
    if not may_have_parts(document.name) or document.whole is not document or document.is_excerpt:
        return []
    parts, found = document.parts, _regions(document)
    del parts[len(found) :]
    for part, region in zip(parts, found, strict=False):
        if part.lines is not document.lines or part.edits is not document.edits:
            part.follow(region)
    parts += [Part(document, region) for region in found[len(parts) :]]
    document.after_edit = parts_of
    return parts


def part_at(document: Document, row: int) -> Document:
    """The part that holds a row, or else the document itself."""
    return next((part for part in parts_of(document) if row in part.rows), document)


def may_have_parts(name: str) -> bool:
    return name.endswith(WITH_PARTS)


def regions(name: str, lines: list[str]) -> list[PartRows]:
    if name.endswith(".ipynb"):
        return [*_cells(lines)]
    return [*_elements(name, lines)] if may_have_parts(name) else []


@per_text
def _regions(document: Document) -> list[PartRows]:
    return regions(document.name, document.lines)


def as_code(name: str, lines: list[str], region: PartRows) -> list[str]:
    """The file's lines down to a region's end, with a name in the place of each IPython command."""
    if not (name.endswith(".ipynb") and region.language and region.language.filler):
        return lines
    start, stop = region.rows.start, region.rows.stop
    return [*lines[:start], *(re.sub(_MAGIC, _as_name, line) for line in lines[start:stop])]


def _as_name(found: re.Match[str]) -> str:
    return found[1] + "_" * len(found[0][len(found[1]) :].encode(errors="replace"))


def _cells(lines: list[str]) -> Iterator[PartRows]:
    from neovain.text.notebook import MARKER

    markers = [(row, found) for row, line in enumerate(lines) if (found := re.match(MARKER, line))]
    kinds = [found[2] for _, found in markers if found[2] not in (None, "markdown", "raw")]
    stops = [*(row for row, _ in markers[1:]), len(lines)]
    for (row, marker), stop in zip(markers, stops, strict=False):
        is_other = "".join(lines[row + 1 : stop][:1]).startswith("%%")  # such as `%%bash`
        language = None if is_other else language_of_filetype(marker[2] or [*kinds, "python"][0])
        yield PartRows(marker[1], language, range(row + 1, stop), range(row, stop))


def _elements(name: str, lines: list[str]) -> Iterator[PartRows]:
    """Those whose tags have their lines to themselves."""
    text, row, done = "\n".join(lines), 0, 0
    is_astro = name.endswith(".astro")
    if is_astro and lines[:1] == ["---"] and "---" in lines[1:]:
        row = lines.index("---", 1)
        done = len("\n".join(lines[: row + 1]))
        yield PartRows("frontmatter", language_of("code.ts", []), range(1, row), range(row + 1))
    for found in re.compile(_ELEMENT).finditer(text, done):
        row, done = row + text.count("\n", done, found.start()), found.start()
        if not (found[1] and re.fullmatch(r"(?s)[ \t]*\n(?:.*\n)?[ \t]*", found[3])):
            continue
        tag, first = found[1].lower(), row + found[2].count("\n") + 1
        named = re.search(r"""\b(?:lang|type)=["']?(?:\w+/)?(?:ld\+)?([\w-]+)""", found[2])
        kind = named[1] if named else "ts" if is_astro and tag == "script" else tag
        language = language_of(f"code.{_SUFFIXES.get(kind, kind)}", [])
        stop = first + found[3].count("\n") - 1
        yield PartRows(tag, language, range(first, stop), range(row, stop + 1))
