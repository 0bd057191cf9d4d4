"""Shell scripts, whose brackets are words."""

import re

from neovain.syntax.checkers import Fault
from neovain.syntax.checkers.brackets import loose_tokens, unbalanced
from neovain.syntax.checkers.grammar import GrammarChecker
from neovain.syntax.nodes import Node

_PAIRS = {"{": "}", "if": "fi", "do": "done", "case": "esac"}
"""No brackets: a pattern ends in a lone `)`, and `[` is a command."""
_WORD = r"(?:^|\s)#.*|(?:^|[;&|(){]|then|else)\s*(if|fi|do|done|case|esac)\b"


class ShellChecker(GrammarChecker):
    """The grammar rejects about one real script in a hundred."""

    def unbalanced(self, lines: list[str], root: Node) -> Fault | None:
        """After an error the grammar takes `done` for a plain word, so the text has to agree."""
        rows = list(enumerate(lines))
        words = [(row, word) for row, line in rows for word in re.findall(_WORD, line)]
        braces = [(row, brace) for row, line in rows for brace in re.findall("[{}]", line)]
        in_text = unbalanced(words, _PAIRS) or unbalanced(braces)
        return in_text and unbalanced(loose_tokens(root), _PAIRS)
