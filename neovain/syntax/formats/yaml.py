"""YAML, by the events of ruamel.yaml's parser. Nothing is constructed, and no alias is followed."""

import re
from collections.abc import Iterator
from typing import Any

from neovain.syntax.formats import Format, KeyPath, Leaf, quoted
from neovain.text.align import equal_ahead, equal_behind

_TOP_KEY = r"[\w\"'][^#]*:(?: |$)"
_NOT_PLAIN = r"""[-?:](?: |$)|[,\]}#%@`*&!|>'"]|.*(?:: | #|:$)"""
_SPELLED = r"""[\[{]|(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')(?: +#.*)?$|[*&][\w-]+(?: |$)|!\S* """


class YamlFormat(Format):
    is_slow = True
    bare_key = r"(?!(?:y|n|yes|no|off|true|false|null)$)[A-Za-z_/$][\w./$-]*"

    def leaves(self, lines: list[str]) -> list[Leaf]:
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError

        try:
            events = YAML(typ="safe", pure=True).parse("\n".join([*lines, ""]))
            return [leaf for event in events for leaf in _leaves(event, events, ())]
        except YAMLError as error:
            raise ValueError(getattr(error, "problem", None) or "it is not YAML") from None

    def to_compare(self, old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
        """The parser is slow, so top-level keys that are far from the change are left out."""
        size = min(len(old), len(new))
        head = equal_ahead(old, new, 0, 0, size)
        tail = equal_behind(old, new, len(old), len(new), size - head)
        above = (row for row in reversed(range(head)) if re.match(_TOP_KEY, old[row]))
        below = (n for n in range(tail - 1, 0, -1) if re.match(_TOP_KEY, old[-n]))
        start, rest = next(above, 0), next(below, 0)
        return old[start : len(old) - rest], new[start : len(new) - rest]

    def value(self, typed: str, old: str, *, is_listed: bool) -> str:
        if re.match(_SPELLED, typed):
            return typed
        is_word = typed in ("true", "false", "null", "~")
        if old.startswith("'") and not is_word:
            return "'{}'".format(typed.replace("'", "''"))
        needs_quotes = re.match(_NOT_PLAIN, typed) or (is_listed and re.search(r"[,\[\]{}]", typed))
        return quoted(typed) if needs_quotes or (old.startswith('"') and not is_word) else typed


def _leaves(event: Any, events: Iterator[Any], path: KeyPath) -> Iterator[Leaf]:
    """Those of the node that starts with an event. It takes the node's other events."""
    kind = type(event).__name__
    if kind == "ScalarEvent":
        yield path, repr(event.value)
    elif kind == "AliasEvent":
        yield path, f"*{event.anchor}"
    elif kind in ("MappingStartEvent", "SequenceStartEvent"):
        while not type(inner := next(events)).__name__.endswith("EndEvent"):
            if kind == "SequenceStartEvent":
                yield from _leaves(inner, events, path)
            else:
                key = getattr(inner, "value", None) or str([*_leaves(inner, events, ())])
                yield from _leaves(next(events), events, (*path, key))
