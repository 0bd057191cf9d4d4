"""Places where a token may be missing. If adding it ends a grammar's error, that was a fault."""

import re
from collections.abc import Iterator, Sequence

from neovain.text.lines import Region

Repair = tuple[str, str, str]
"""A regex that matches from a line's start up to the place, the token, and its name."""

_LONGEST_LINE = 500  # the regexes take quadratic time

CODE = r"(?:(?! //| /\*).)*?"
OPERAND_END = r"""[\w)\]}"']"""
NEXT_LINE = r"[ \t]*(?://.*|/\*.*\*/)?\n(?:[ \t]*(?://.*|/\*.*\*/)?\n)*+"
VALUE = (r".*?(?: (?:[-+*/%|&=!<>]?=|[-+/%]|&&|\|\|)|->)(?= *[;,)])", " x", "expression")
_BETWEEN_ITEMS = (
    r""".*?[(\[,] ?(?:\w+(?::| =) )?(?:[\w.]+|"[^"\n]*")(?= "| [\w.]+(?:[,)\]]|: | = ))"""
)

# A comma between lines of one depth, a comma within a line, and a value after an operator.
REPAIRS: Sequence[Repair] = [
    (rf"""([ \t]++)(?![/*#@]){CODE}{OPERAND_END}(?={NEXT_LINE}\1[\w"'.\[{{(])""", ",", "','"),
    (_BETWEEN_ITEMS, ",", "','"),
    (r".* =(?= *\n)", " x", "expression"),
    VALUE,
]


def places(
    lines: list[str], edits: list[Region], repairs: Sequence[Repair]
) -> Iterator[tuple[int, str, str]]:
    """In changed lines and the one above each edit: a row, its new text and a cause."""
    for _, _, start, stop in edits:
        for row in range(max(start - 1, 0), stop):
            text = "\n".join([*lines[row : row + 6], ""])
            for pattern, token, name in repairs:
                if len(lines[row]) < _LONGEST_LINE and (match := re.match(pattern, text)):
                    yield row, match[0] + token + lines[row][match.end() :], f"missing {name}"
