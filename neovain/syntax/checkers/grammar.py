"""Any other language, by its tree-sitter grammar."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from neovain.syntax.checkers import Checker, Fault
from neovain.syntax.checkers.brackets import unbalanced
from neovain.syntax.language import Language
from neovain.syntax.nodes import first_error, text_of

_COMPLETE = {"javascript", "lua", "ruby", "yaml"}
"""Grammars that know their whole language. With the others only unbalanced brackets count."""
_TEMPLATE = r"(?<!\$)\{\{|\{%|<%"
_SHELL_PAIRS = {"{": "}", "if": "fi", "do": "done", "case": "esac"}
"""No brackets: a pattern ends in a lone `)`, and `[` is a command."""
_SHELL_TOKEN = r"(?:^|\s)#.*|(?:^|[;&|(){]|then|else)\s*(if|fi|do|done|case|esac)\b"


class GrammarChecker(Checker):
    has_heredocs = True

    def __init__(self, language: Language) -> None:
        self.language = language
        grammar = language.parser().language
        assert grammar
        kinds = map(grammar.node_kind_for_id, range(grammar.node_kind_count))
        self.keywords = frozenset(filter(None, kinds))

    def fault(self, lines: list[str]) -> Fault | None:
        name = self.language.name
        if name == "yaml" and re.search(_TEMPLATE, "\n".join(lines)):
            return None
        root = self._parse(lines)
        if not root.has_error:
            return None
        if name == "bash":
            # After an error the grammar takes `done` for a plain word, so the text has to agree.
            return _shell_fault(lines) and unbalanced(_loose_tokens(root), _SHELL_PAIRS)
        return unbalanced(_loose_tokens(root)) or (first_error(root) if name in _COMPLETE else None)

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        return self.fault(self._as_file(lines))

    def doubt(self, lines: list[str], depth: int) -> Fault | None:
        root = self._parse(self._as_file(lines))
        return first_error(root) if root.has_error else None

    def _as_file(self, lines: list[str]) -> list[str]:
        if self.language.name == "php" and lines and "<?" not in lines[0]:
            return [f"<?php {lines[0]}", *lines[1:]]  # or all of it would pass for HTML
        return lines

    def _parse(self, lines: list[str]) -> Node:
        text = re.sub("[\ud800-\udfff]", "x", "\n".join([*lines, ""]))  # another encoding's bytes
        is_too_deep = self.language.is_too_deep(source := text.encode())
        return self.language.parse(b"" if is_too_deep else source).root_node  # it goes unchecked


@cache
def grammar_checker(language: Language) -> Checker:
    return GrammarChecker(language)


def _loose_tokens(root: Node) -> Iterator[tuple[int, str]]:
    """The tokens around errors. What parsed is balanced within itself."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count:
            pending += reversed(node.children) if node.has_error else ()
        elif not node.is_missing and (node.is_error or not node.is_named):
            text = text_of(node)
            for token in [text] if text.isalpha() else text:  # `${` opens as `{` does
                yield node.start_point[0], token


def _shell_fault(lines: list[str]) -> Fault | None:
    rows = list(enumerate(lines))
    words = [(row, word) for row, line in rows for word in re.findall(_SHELL_TOKEN, line)]
    braces = [(row, brace) for row, line in rows for brace in re.findall("[{}]", line)]
    return unbalanced(words, _SHELL_PAIRS) or unbalanced(braces)
