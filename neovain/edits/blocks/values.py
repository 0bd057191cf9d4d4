"""Ask a format's own parser whether verbs have changed any value that they did not mean to."""

import re
from collections import Counter
from itertools import takewhile

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import clip
from neovain.syntax.document import Document
from neovain.syntax.formats import KeyPath

_MOST_LINES = 5_000  # for YAML, that takes a second


def other_change(document: Document, old: list[str], meant: list[KeyPath]) -> Diagnostic | None:
    """`meant` are the blocks whose values may have changed since the `old` lines."""
    assert document.language
    data, checker = document.language.format(), document.language.checker()
    old, new = data.to_compare(old, document.lines)
    if data.is_slow and len(new) > _MOST_LINES:
        return None
    try:
        before = Counter(data.leaves(old))
    except (ValueError, RecursionError):
        return None  # a template, or a dialect
    try:
        lost = before - Counter(data.leaves(new))
    except (ValueError, RecursionError) as error:
        if checker and checker.fault(document.lines):
            return None  # the syntax check says it better
        return Diagnostic("error", "syntax", f"syntax error: {error}", document.name)
    prefixes = {_spelled(path) for path in meant}
    for path, value in lost:
        if prefixes.isdisjoint(_spelled(path[:end]) for end in range(len(path) + 1)):
            message = f"{'.'.join(path)} would no longer be {clip(value, 60)}"
            return Diagnostic("error", "other_value", message, document.name)
    return None


def _spelled(path: KeyPath) -> str:
    """What a block's path and a parser's share: not positions, escapes, dots or spaces."""
    plain = takewhile(lambda key: "\\" not in key, path)
    return re.sub(r"""[\s."']|\d""", "", "".join(plain))
