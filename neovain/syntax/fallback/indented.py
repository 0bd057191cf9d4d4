"""Blocks by indentation, for text that has no grammar or does not parse."""

import re
from functools import partial

from neovain.syntax.nodes import COMMENT, Node
from neovain.syntax.synthetic import BODY, SyntheticNode
from neovain.system.deadline import checkpoint
from neovain.text.lines import depth, indent_of

_CLOSER = r"[)\]}]|</|(?:end\w*|fi|done|esac)\b(?!\s*[:=(])"
_CONTINUES = rf"{_CLOSER}|\{{|/?>|(?:else|elif|elsif|elseif|except|finally|catch|rescue|ensure)\b"
_ID_SELECTOR = r"\s*#[\w-]+[^#]*\{$"
_SECTION = r"\[([^\]]+)\]\s*$"
_SQL = r"(?:CREATE|ALTER|DROP|INSERT|UPDATE|DELETE|SELECT|WITH|create (?:or|table|view|function))\b"
_MAKE_CONDITION = r"(?:ifn?def|ifn?eq)\b"
_HEREDOC = r"""<<[-~]?["']?([A-Z_]{2,})\b"""
_REACH = 2000  # rows
_FUNCTION = r"(?:def|defp|defn|fn|fun|func|function!?|sub|proc|procedure|macro)"
_TYPE = r"(?:class|struct|module|defmodule|object|trait|interface|enum|type|message|service)"
_NAMES = (
    ("function", rf"(?:\w+ )*?{_FUNCTION} +(?:\([^()]*\) *)?([\w.:#$?!-]*[\w?!])"),
    ("type", rf"(?:\w+ )*?{_TYPE} +([\w.]+)"),
    ("value", r"(?:(?:const|let|var|val|local|export) +)*([\w.$%/-]+) *(?:[:?+]?=(?!=)|:(?![:/]))"),
    ("function", r"(?:[\w<>\[\]*&:]+ +)*?[*&]*([\w:~-]+) *\([^;]*$"),
    ("type", r"([\w.-]+) *\{"),
)
_NOT_NAMES = "if elif else for while switch catch try except finally with return do"


def indented_blocks(lines: list[str], row: int, last_row: int) -> list[Node]:
    """The blocks that start on these rows. The last may run past them."""
    blocks = []
    while row <= last_row:
        checkpoint()
        if not lines[row].strip() or re.match(f"(?!{_ID_SELECTOR}){COMMENT}", lines[row]):
            row += 1
            continue
        if heading := re.match(_SECTION, lines[row]):
            blocks.append(_ini_section(lines, row, last_row, heading[1]))
            row = blocks[-1].end_point[0]
            continue
        head = row
        while re.match(r"\s*(?:@[\w.]+(?:\(|\s*(?:$|#|//))|#\[)", lines[head]):  # decorators
            following = indented_end(lines, head) + 1
            if following > last_row or not lines[following].strip():
                break
            head = following
        end = indented_end(lines, head)
        kind, name = _name(lines[head].strip()[:300], has_body=end > head)
        inside = partial(_indented_body, lines, head, end) if end > head else list
        start = row, len(indent_of(lines[row]))
        blocks.append(SyntheticNode(kind, start, (end + 1, 0), inside, name).as_node())
        row = end + 1
    return blocks


def _ini_section(lines: list[str], row: int, last_row: int, name: str) -> Node:
    below = range(row + 1, last_row + 1)
    stop = next((index for index in below if re.match(_SECTION, lines[index])), last_row + 1)
    members = indented_blocks(lines, row + 1, stop - 1)
    end = members[-1].end_point if members else (row + 1, 0)
    body = SyntheticNode(BODY, (row + 1, 0), end, members.copy).as_node()
    return SyntheticNode("key", (row, 0), end, lambda: [body], name).as_node()


def indented_end(lines: list[str], row: int) -> int:
    """The last row that is deeper than `row`, or that closes or continues it."""
    own, last = depth(lines[row]), _statement_end(lines, row)
    conditions = 0  # open ones, in a Make recipe
    for index in range(last + 1, len(lines)):
        line = lines[index]
        if index <= last or not line.strip():
            continue
        here, following = depth(line), "".join(lines[index + 1 : index + 2])
        if here > own or (here == own and re.match(_CONTINUES, line.lstrip())):
            last = _heredoc_end(lines, index)
        elif re.match(_MAKE_CONDITION, line) and following.startswith("\t"):
            conditions += 1
        elif conditions and line.startswith("endif"):
            conditions, last = conditions - 1, index
        elif (lines[last].strip() in ("}", "};") and depth(lines[last]) == own) or not (
            line.startswith("#") or re.match(COMMENT, line)
        ):
            break
    return last


def _statement_end(lines: list[str], row: int) -> int:
    """SQL runs to its semicolon, however it is indented."""
    if not re.match(_SQL, lines[row]):
        return _heredoc_end(lines, row)
    is_quoted = False
    for index in range(row, min(row + _REACH, len(lines))):
        is_quoted ^= lines[index].count("$$") % 2 == 1
        if not is_quoted and lines[index].partition("--")[0].rstrip().endswith(";"):
            return index
        if not (is_quoted or lines[index].strip()):
            break
    return _heredoc_end(lines, row)


def _heredoc_end(lines: list[str], row: int) -> int:
    opener = "<<" in lines[row] and re.search(_HEREDOC, lines[row])
    below = range(row + 1, min(row + _REACH, len(lines)))
    return next((i for i in below if lines[i].strip() == opener[1]), row) if opener else row


def _indented_body(lines: list[str], head: int, end: int) -> list[Node]:
    own = depth(lines[head])
    level = [r for r in range(head + 1, end + 1) if lines[r].strip() and depth(lines[r]) <= own]
    # A signature over several lines ends in `):` or `{`, at the depth where it began.
    opening = [r for r in level[:1] if r < end and re.match(r"\s*(?:\{|\).*[:{])", lines[r])]
    first = max([head, *opening]) + 1
    closed = end in level and re.match(_CLOSER, lines[end].lstrip())

    def members() -> list[Node]:
        blocks = indented_blocks(lines, first, end - bool(closed))
        found = [block for block in blocks if block.start_point[0] not in level]
        closer = SyntheticNode("end", (end, len(indent_of(lines[end]))), (end + 1, 0)).as_node()
        return [*found, closer] if closed else found

    return [SyntheticNode(BODY, (first, 0), (end + 1, 0), members).as_node()]


def _name(line: str, has_body: bool) -> tuple[str, str | None]:
    for kind, pattern in _NAMES if has_body else _NAMES[:3]:
        if found := re.match(pattern, line):
            return (kind, found[1]) if found[1] not in _NOT_NAMES.split() else ("statement", None)
    return "statement", None
