"""Text on its way to a new place, and the indent that it gets there."""

import os
import re
from typing import NamedTuple

from neovain.edits.blocks.spacing import Spacing, block_weight
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.indent import detect_indent
from neovain.syntax.language import LABEL, Language
from neovain.syntax.points import Point
from neovain.syntax.positions import code_end, comment_rows, string_rows
from neovain.text.lines import indent_of, text_above, text_below

_ITEM_START = r"""(?!(?:if|else|for|and|or|in|is|as|end)\b|\{$)[\w"'`{\[]"""
_ITEM_END = r"""(?!\s|@|#\[|\[[A-Z]).*[\w"'`)\]}]"""  # not deeper, and no attribute


class Snippet(NamedTuple):
    """Lines that were typed or taken from a block, with what it takes to place them."""

    lines: list[str]
    indent: str
    """That of its outermost lines."""
    quoted: set[int]
    """Rows that begin inside a string."""
    end: Point
    """Where a separating comma would go."""
    head: int = 0
    """The first row after its comments."""
    weights: tuple[str, str] | None = None
    spacing: Spacing | None = None
    has_semicolon: bool = False
    """These three are known for a block that was in a file."""
    gap: int | None = None
    """The blank lines to have on each side, if that is settled."""

    @classmethod
    def of(cls, block: Block) -> "Snippet":
        document, first, (row, column) = block.document, block.first, block.code_end
        lines = document.lines[first : block.last + 1]
        if not block.ends_line:
            lines = [*lines[: row - first], lines[row - first][:column]]
        elif block.comma:
            line, at = lines[block.comma[0] - first], block.comma[1]
            lines[block.comma[0] - first] = line[:at] + line[at + 1 :]
        if not block.starts_line:
            if row == first:
                column += len(block.indent) - block.start[1]
            lines[0] = block.indent + lines[0][block.start[1] :]
        quoted = {row - first for row in string_rows(document, first, block.last)} - {0}
        return cls(
            lines,
            block.indent,
            quoted,
            (row - first, column),
            block.start[0] - first,
            (block_weight(block),) * 2,
            Spacing(block.body, block.index),
            block.has_semicolon,
        )

    @classmethod
    def typed(cls, text: list[str], document: Document, *, for_list: bool = False) -> "Snippet":
        """Text that a step brought for `document`, with the same kind of indent as that has."""
        lines = text[text_below(text, -1) : text_above(text, len(text)) + 1]
        quoted = string_rows(document.with_lines(lines), 0, len(lines) - 1)
        language = document.language or Language()
        if language.has_macros:
            quoted |= _macro_rows(lines)
        free = [row for row, line in enumerate(lines) if line.strip() and row not in quoted]
        lines = [line if line.strip() or row in quoted else "" for row, line in enumerate(lines)]
        indent = ""
        if not language.is_prose:
            code = [lines[row] for row in free if not language.is_label(lines[row])]
            indents = [indent_of(line) for line in code if line[0] != "#"]
            indent = os.path.commonprefix(indents)  # noqa: RUF071 (these are not paths)
            lines = _in_style(lines, free, indent, indent_unit(document))
        if for_list:
            lines = _with_commas(document.with_lines(lines), free, indent)
        row, column = code_end(document.with_lines(lines), (len(lines), 0))
        if for_list and lines[row][column - 1 : column] == ",":
            column -= 1
            lines[row] = lines[row][:column] + lines[row][column + 1 :]
        return cls(lines, indent, quoted, (row, column))

    @classmethod
    def verbatim(cls, text: list[str]) -> "Snippet":
        """Text that is only data where it lands."""
        indent = os.path.commonprefix([indent_of(line) for line in text if line.strip()])  # noqa: RUF071
        return cls(text, indent, set(), (len(text) - 1, len(text[-1])))

    def with_rows(self, at: int, lines: list[str]) -> "Snippet":
        """With more lines above a row of its head."""
        return self._replace(
            lines=[*self.lines[:at], *lines, *self.lines[at:]],
            quoted={row + len(lines) for row in self.quoted},
            end=(self.end[0] + len(lines), self.end[1]),
        )

    def placed(self, indent: str, separator: str = "") -> list[str]:
        lines = self.lines.copy()
        if separator:
            row, column = self.end
            lines[row] = f"{lines[row][:column]}{separator}{lines[row][column:]}"
        return reindented(lines, self.indent, indent, self.quoted)


def _macro_rows(lines: list[str]) -> set[int]:
    """Those that continue a `#define`, which stands at the margin wherever it lands."""
    rows = set[int]()
    for row, line in enumerate(lines):
        if line.endswith("\\") and (line.startswith("#") or row in rows):
            rows.add(row + 1)
    return rows


def _with_commas(text: Document, rows: list[int], indent: str) -> list[str]:
    """Between items that start lines. Python would join two strings without a word."""
    lines = text.lines.copy()
    code = [row for row in rows if not comment_rows(text, row)]
    for row in [row for row in code[1:] if re.match(indent + _ITEM_START, lines[row])]:
        above, column = code_end(text, (row, 0))
        head = lines[above][:column]
        if re.fullmatch(indent + _ITEM_END, head):
            lines[above] = f"{head},{lines[above][column:]}"
    return lines


def reindented(lines: list[str], old: str, new: str, quoted: set[int]) -> list[str]:
    """Lines that are outdented already, such as `#endif`, stay where they are."""
    return [line if row in quoted else _shifted(line, old, new) for row, line in enumerate(lines)]


def _shifted(line: str, old: str, new: str) -> str:
    if line.strip() and line.startswith(old):
        return new + line[len(old) :]
    is_label = f"{indent_of(line)}\t" == old and re.fullmatch(LABEL, line)  # as gofmt sets one
    return new.removesuffix("\t") + line.lstrip() if is_label else line


def indent_unit(document: Document) -> str:
    if not document.indent_unit:
        may_indent = document.holds("\t") or document.holds("  ")  # quicker than the lines
        if not (may_indent and any(line.startswith(("\t", "  ")) for line in document.lines)):
            usual = document.language.indent if document.language else ""
            return "\t" if document.name.endswith("Makefile") else usual
        document.indent_unit = " " * detect_indent(document.lines[:5000], None).width or "\t"
    return document.indent_unit


def _in_style(lines: list[str], rows: list[int], base: str, unit: str) -> list[str]:
    """Turn the levels of the text into the file's own, unless some indent is not whole levels."""
    inner = {row: indent_of(lines[row])[len(base) :] for row in rows if lines[row].startswith(base)}
    level = min(
        (indent for indent in inner.values() if len(indent.expandtabs()) > 1), key=len, default=""
    )
    if not level or not unit or level == unit or len(level) > 4 or len({*level}) > 1:
        return lines
    if unit == "\t" and any(lines[row].startswith(unit) for row in rows):
        return lines  # it has the file's tabs, so its spaces only align
    are_whole = all(indent == level * (len(indent) // len(level)) for indent in inner.values())
    if not are_whole and "\t" not in level + unit:
        return lines
    lines = lines.copy()
    for row, indent in inner.items():
        levels = (len(indent) - len(indent.lstrip(level[0]))) // len(level)
        lines[row] = base + unit * levels + lines[row][len(base) + levels * len(level) :]
    return lines
