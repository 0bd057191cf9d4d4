"""C and C++, where macros defeat the grammars in half of all real headers."""

import re
from collections.abc import Iterator

from neovain.syntax.checkers import Fault
from neovain.syntax.checkers.brackets import unbalanced
from neovain.syntax.checkers.grammar import GrammarChecker
from neovain.syntax.checkers.repairs import CODE, NEXT_LINE, OPERAND_END, VALUE, places
from neovain.syntax.fallback.macros.tokens import COMMENT, DIRECTIVE, NUMBER, RAW_STRING, STRING
from neovain.text.lines import Region

_TOKEN = re.compile(
    rf"(?m)^[ \t]*{DIRECTIVE}|{RAW_STRING}|{COMMENT}|{STRING}|{NUMBER}|(?P<bracket>[][(){{}}])"
)
_CALL = r"(?![A-Z\d_]+\()\w[\w.>:-]*(?<!if)(?<!for)(?<!while)\((?:[^()\n]|\([^()\n]*\))*\)"
_STATEMENT = rf"(?:return\b|break|continue|goto |[\w *&.<>:\[\]-]+ [-+|&]?= ){CODE}|{_CALL}"
_UNENDED = rf"([ \t]++)(?:{_STATEMENT})(?<={OPERAND_END})(?={NEXT_LINE}(?:\1[A-Z]?[a-z]|\s*}}))"
_OPERAND = r"""(?:[a-z_]\w*(?:\.|->)\w+|\d+|[a-z]\w*(?= [\d"]))"""


class CChecker(GrammarChecker):
    """A macro can stand anywhere, so only lines that do not look like one are repaired."""

    repairs = (
        (_UNENDED, ";", "';'"),
        (rf"[ \t].*?[({{,] ?{_OPERAND}(?= [a-z\d\"&])", ",", "','"),
        (rf"([ \t]+)(?:\.\w+ = {CODE}{OPERAND_END}|\d\w*)(?={NEXT_LINE}\1[.\d])", ",", "','"),
        VALUE,
    )
    # Macros, a type as a macro's argument, Qt and Objective-C.
    unknown_syntax = (
        r"(?m)\b(?:[A-Z][A-Z\d_]+|_\w*|va_arg)\b|^\s*#|\\$|, (?:struct|union) \w+[,)]"
        r"|\b(?:slots|signals):|\bemit |@|^[-+] ?\("
    )

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        if fault := _unbalanced(new):
            return None if _unbalanced(old) else fault
        # In a whole new file, a macro passes for a mistake too often.
        if not (old and (root := self.parse(new)).has_error):
            return None
        return self.likely_fault(old, new, edits, (self.parse(old), root))

    def possible_fault(self, lines: list[str], depth: int) -> Fault | None:
        return _unbalanced(lines)

    def may_lack_token(self, lines: list[str], edits: list[Region]) -> bool:
        return any(places(lines, edits, self.repairs))


def _unbalanced(lines: list[str]) -> Fault | None:
    """Each arm of an `#if` may open the same bracket, so one balanced reading is enough."""
    tokens = list(_tokens("\n".join(lines)))
    if not unbalanced(tokens) or not unbalanced(_one_arm(tokens, first=False)):
        return None
    return unbalanced(_one_arm(tokens, first=True))


def _tokens(text: str) -> Iterator[tuple[int, str]]:
    row = done = 0
    for match in _TOKEN.finditer(text):
        if token := match["bracket"] or match["directive"]:
            row += text.count("\n", done, match.start())
            done = match.start()
            yield row, token


def _one_arm(tokens: list[tuple[int, str]], *, first: bool) -> list[tuple[int, str]]:
    """Keep only the first arm of each `#if`, or only the last."""
    kept: list[tuple[int, str]] = []
    arms: list[list[int]] = []  # for each open `#if`, where in `kept` its arms start
    for row, token in tokens:
        if token.startswith("if"):
            arms.append([len(kept)])
        elif token.startswith("el") and arms:
            arms[-1].append(len(kept))
        elif token == "endif" and arms:
            starts = [*arms.pop(), len(kept)]
            del kept[slice(starts[1], None) if first else slice(starts[0], starts[-2])]
        else:
            kept.append((row, token))
    return kept
