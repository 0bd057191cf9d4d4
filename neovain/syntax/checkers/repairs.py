"""Places where a token may be missing. If adding it ends a grammar's error, that was a fault."""

import re
from collections.abc import Iterator, Sequence

from neovain.text.lines import Region

Repair = tuple[str, str, str]
"""A regex that matches from a line's start up to the place, the token, and its name."""

CODE = r"(?:(?! //| /\*).)*?"
OPERAND_END = r"""[\w)\]}"']"""
NEXT_LINE = r"[ \t]*(?://.*|/\*.*\*/)?\n(?:[ \t]*(?://.*|/\*.*\*/)?\n)*+"
VALUE = (r".*?(?: (?:[-+*/%|&=!<>]?=|[-+/%]|&&|\|\|)|->)(?= *[;,)])", " x", "expression")
_BETWEEN_ITEMS = (
    r""".*?[(\[,] ?(?:\w+(?::| =) )?(?:[\w.]+|"[^"\n]*")(?= "| [\w.]+(?:[,)\]]|: | = ))"""
)

REPAIRS: Sequence[Repair] = [
    (rf"""([ \t]++)(?![/*#@]){CODE}{OPERAND_END}(?={NEXT_LINE}\1[\w"'.\[{{(])""", ",", "','"),
    (
        _BETWEEN_ITEMS,
        ",",
        "','",
    ),
    (r".* =(?= *\n)", " x", "expression"),
    VALUE,
]


def places(
    lines: list[str], edits: list[Region], repairs: Sequence[Repair]
) -> Iterator[tuple[Region, int, str, str]]:
    """In changed lines and the one above each edit: the edit, a row, its new text and a cause."""
    for edit in edits:
        for row in range(max(edit[2] - 1, 0), edit[3]):
            text = "\n".join([*lines[row : row + 6], ""])
            for pattern, token, name in repairs:
                if len(lines[row]) < 500 and (match := re.match(pattern, text)):
                    yield edit, row, match[0] + token + lines[row][match.end() :], f"missing {name}"
