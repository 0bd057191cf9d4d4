"""A hunk, in whichever format it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from neovain.text.lines import Region

_NUMBERED = re.compile(r"@@ *-(\d{1,12})(?:,(\d{1,12}))? +\+\d+(?:,(\d{1,12}))? *(?:@@|$)")
RESEND = "send the whole patch again; if it is whole, correct the counts in its last @@ line"


class HunkRow(NamedTuple):
    """One line of a hunk."""

    sign: str
    text: str
    ending: str
    """Empty where the patch says that the line has no newline."""

    @classmethod
    def of(cls, sign: str, line: str) -> "HunkRow":
        return cls(sign, line[:-1], "\r\n") if line.endswith("\r") else cls(sign, line, "\n")


@dataclass
class Hunk:
    """Rows to be matched and changed, with whatever says where they go."""

    rows: list[HunkRow] = field(default_factory=list)
    line: int | None = None
    """The first line's number, as stated."""
    counts: tuple[int, int] | None = None
    """How many old and new lines were stated. Models often get these wrong."""
    anchors: list[str] = field(default_factory=list)
    """Lines that it comes after, such as a class and then a method."""
    heading: str = ""
    """What follows its numbers: the start of the definition that it is in."""
    at_end: bool = False
    spare: int = 0
    """Empty lines after the rows, which may be context or may only set the hunk apart."""
    shortfall: str = ""
    """How it falls short of its counts, if the input ends with it."""
    ends_mid_line: bool = False
    trusts_counts: bool = False
    """The rest of the patch shows that its author can count."""

    @classmethod
    def headed(cls, header: str) -> "Hunk":
        """Start a hunk from its `@@` line."""
        if numbers := _NUMBERED.match(header):
            line, old, new = map(int, numbers.groups("1"))
            return cls(line=line, counts=(old, new), heading=header[numbers.end() :].strip())
        anchor = header[2:].strip()
        return cls(anchors=[anchor] if anchor and "@@" not in anchor else [])

    @property
    def old(self) -> list[HunkRow]:
        return [row for row in self.rows if row.sign != "+"]

    @property
    def new(self) -> list[HunkRow]:
        return [row for row in self.rows if row.sign != "-"]

    def end_without_newline(self) -> None:
        """Mark the last row so far. A carriage return is then part of its text."""
        sign, text, ending = self.rows[-1]
        self.rows[-1] = HunkRow(sign, text + ending[:-1], "")
        self.at_end = True

    def changes(self, start: int) -> Iterator[Region]:
        """Which lines of the file give way to which rows of `new`, if it is placed at `start`."""
        a = b = start
        c = d = 0
        for sign in [*(row.sign for row in self.rows), " "]:
            if sign == "+":
                d += 1
            elif sign == "-":
                b += 1
            else:
                if a < b or c < d:
                    yield a, b, c, d
                a = b = b + 1
                c = d = d + 1


def texts(rows: list[HunkRow]) -> list[str]:
    return [row.text for row in rows]
