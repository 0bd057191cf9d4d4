"""Recognise lines that differ only in their names, which cannot change how they parse."""

import re

from neovain.syntax.checkers import Checker

_WORD = re.compile(r"(\w+)", re.ASCII)
_LONGEST_LINE = 100_000  # split into words, a line takes 30 times its size


def same_shape(old: list[str], new: list[str], checker: Checker) -> bool:
    pairs = zip(old, new, strict=True)
    return len(old) == len(new) and all(a == b or _is_renamed(a, b, checker) for a, b in pairs)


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
