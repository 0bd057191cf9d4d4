"""Recognise lines that differ only in their names, which cannot change how they parse."""

import re

from neovain.syntax.checkers import Checker
from neovain.text.lines import Region

_WORD = re.compile(r"(\w+)", re.ASCII)
_LONGEST_LINE = 100_000  # split into words, a line takes 30 times its size


def same_shape(old: list[str], new: list[str], checker: Checker) -> bool:
    pairs = zip(old, new, strict=True)
    return len(old) == len(new) and all(a == b or _is_renamed(a, b, checker) for a, b in pairs)


def is_one_renaming(old: list[str], new: list[str], edits: list[Region], checker: Checker) -> bool:
    """One name gave way to an unused one throughout, so not even a compiler can tell."""
    pairs: set[tuple[str, str]] = set()
    for a, b, c, d in edits:
        if not same_shape(old[a:b], new[c:d], checker):
            return False
        olds, news = (_WORD.findall("\n".join(lines)) for lines in (old[a:b], new[c:d]))
        if any(word.startswith("__") for word in olds + news):
            return False  # perhaps a name that the compiler knows
        pairs.update(pair for pair in zip(olds, news, strict=True) if pair[0] != pair[1])
    if len(pairs) != 1:
        return False
    ((before, after),) = pairs
    return not (_has_word(new, before) or _has_word(old, after))


def _has_word(lines: list[str], word: str) -> bool:
    return any(word in _WORD.findall(line) for line in lines if word in line)


def _is_renamed(before: str, after: str, checker: Checker) -> bool:
    if max(len(before), len(after)) > _LONGEST_LINE:
        return False
    olds, news = _WORD.split(before), _WORD.split(after)
    if olds[::2] != news[::2] or "\\N" in before:
        return False
    if checker.has_heredocs and (len(olds) == 3 or "<<" in before):
        return False  # perhaps one of a here-document's marks, which must agree
    for index in range(1, len(olds), 2):
        if olds[index] != news[index]:
            if news[index] in olds:
                return False  # perhaps now a repeated argument
            for word in olds[index], news[index]:
                if word in checker.keywords or word[0].isdigit():
                    return False
                if len(word) <= 2 and olds[index + 1].startswith(("'", '"')):
                    return False  # a string's prefix
            if olds[index - 1].endswith(("\\", "!", "#", "@", "&", "*")):
                return False  # an escape, a conversion in an f-string, a directive or an anchor
            if olds[index - 1] == "." and olds[index - 2][:1].isdigit():
                return False  # an exponent
    return True
