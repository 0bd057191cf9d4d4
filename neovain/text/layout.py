"""What blank lines and indentation say about a file, whatever its language."""

import re
from itertools import compress, count
from operator import not_

from neovain.text.lines import depth, indent_of, is_blank, text_below

CLOSERS = ("}", ")", "]", "</")
_COMMENTS = ("#", "//", "/*")
_LATER_ARM = r"(else|elif|elsif|except|finally|catch|rescue|ensure|end|fi|done)\b(?! *=)"
_GOTO_REACH = 500
# Short strings and comments are matched only so that a quote inside them opens nothing.
_STRINGS = r"""(?s:(\"{3}|'{3}|`).*?\1)|(["'])(?:\\.|(?!\2).){0,500}+\2|(?:#|//).*"""


def parent(lines: list[str], index: int, reach: int) -> int | None:
    """Find the nearest line above that is indented less: -1 for none, None if not in `reach`."""
    own = depth(lines[index])
    if not own:
        return -1
    for above in range(index - 1, max(index - reach, 0) - 1, -1):
        if depth(lines[above]) < own and not is_blank(lines[above]):
            return above
    return -1 if index <= reach else None


def has_body(lines: list[str], start: int, stop: int) -> bool:
    """Tell whether the first paragraph of a block holds a line deeper than its first."""
    own = depth(lines[start])
    for index in range(start + 1, stop):
        if not is_blank(lines[index]):
            if depth(lines[index]) > own:
                return True
            if is_blank(lines[index - 1]):
                break
    return False


def heads(line: str, below: str) -> bool:
    """Tell whether a line belongs right above another, as its opener, decorator or comment."""
    is_label = depth(line) == depth(below) and line.lstrip().startswith(("@", *_COMMENTS))
    return is_label or depth(line) < depth(below)


def continues(line: str) -> bool:
    """Tell whether a line closes a block or starts a later arm of it."""
    return line.lstrip().startswith(CLOSERS) or bool(re.match(_LATER_ARM, line.lstrip()))


def unit_starts(lines: list[str], start: int, stop: int) -> list[int]:
    """List the later lines of a block that follow a blank line and are as deep as its first."""
    margin = indent_of(lines[start])
    after_blank = compress(count(start + 1), map(not_, map(str.strip, lines[start : stop - 1])))
    at = len(margin)
    return [i for i in after_blank if lines[i][at : at + 1].strip() and lines[i][:at] == margin]


def outdented(lines: list[str], start: int, stop: int) -> list[int]:
    """List the lines of a block that are indented less than its first.

    Comments, preprocessor lines, labels and the insides of long strings sit where they like.
    """
    own, margin = depth(lines[start]), indent_of(lines[start])
    if not own:
        return []
    found = []
    quoted = False
    for index in range(start, stop):
        line = lines[index]
        exempt = quoted or line.startswith(margin) or is_blank(line)
        if not exempt and depth(line) < own and not line.lstrip().startswith(_COMMENTS):
            found.append(index)
        if '"""' in line or "'''" in line or "`" in line:
            quoted ^= (line.count('"""') + line.count("'''") + line.count("`")) % 2 == 1
    if any(":" in lines[index] for index in found):
        # Only a `goto` tells a label from `else:` or a key in YAML.
        near = "\n".join(lines[max(start - _GOTO_REACH, 0) : stop + _GOTO_REACH])
        labels = set(re.findall(r"goto +(\w+)", near))
        found = [index for index in found if lines[index].partition(":")[0].strip() not in labels]
    return found


def inside_strings(lines: list[str]) -> set[int]:
    """Find the lines that start inside a string in triple quotes or backticks."""
    text = "\n".join(lines)
    inside: set[int] = set()
    index = at = 0
    for string in re.finditer(_STRINGS, text):
        if more := string[0].count("\n"):
            index += text.count("\n", at, string.start())
            at = string.start()
            inside.update(range(index + 1, index + 1 + more))
    return inside


def cut_cost(lines: list[str], index: int) -> int:
    """Rate a block boundary just above `index`: best before a shallow line that follows a gap."""
    if index <= 0 or index >= len(lines):
        return 0
    below = text_below(lines, index - 1)
    if below == len(lines):
        return 1
    line, previous = lines[below], lines[index - 1]
    cost = 4 * depth(line) + (below > index)
    if below == index and not is_blank(previous):
        cost += 2 if previous.lstrip().startswith(CLOSERS) else 3
    if line.lstrip().startswith(CLOSERS) or line.strip() in ("end", "fi", "done", "#endif"):
        cost += 6
    return cost
