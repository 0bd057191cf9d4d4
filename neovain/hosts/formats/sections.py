"""A stretch of ours in a text file, between two marker lines."""

import re
from typing import NamedTuple

from neovain.hosts.formats import UnusableSettings, cut, newline_of, with_paragraph


class Section(NamedTuple):
    """Text between two marker lines."""

    path: str
    text: str
    comment: str = "<!-- {} -->"
    """How a marker is written."""
    is_alone: bool = False
    """Whether a file of this name that has no markers is someone else's."""


def with_section(text: str, section: Section) -> str:
    begin, end = _markers(section)
    block = f"{begin}\n{section.text.rstrip()}\n{end}"
    if span := find(text, section):
        return text[: span[0]] + block.replace("\n", newline_of(text)) + text[span[1] :]
    if section.is_alone and text.strip():
        raise UnusableSettings("neovain did not write this file")
    return with_paragraph(text, block + "\n")


def without(text: str, section: Section) -> str:
    span = find(text, section)
    return cut(text, *span, blank_above=True) if span else text


def find(text: str, section: Section) -> tuple[int, int] | None:
    markers = _markers(section)
    found = list(re.finditer(rf"(?m)^({'|'.join(map(re.escape, markers))})(?=[ \t]*\r?$)", text))
    if not found:
        return None
    if tuple(match[0] for match in found) != markers:
        line = text.count("\n", 0, found[-1].start()) + 1
        raise UnusableSettings(f"line {line}: neovain's begin and end markers are not one pair")
    return found[0].start(), found[1].end()


def _markers(section: Section) -> tuple[str, str]:
    begin = "neovain: begin. `neovain install` rewrites this section."
    return section.comment.format(begin), section.comment.format("neovain: end")
