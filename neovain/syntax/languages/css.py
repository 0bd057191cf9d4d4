"""CSS."""

from neovain.syntax.checkers.css import CssChecker
from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, text_of

_RULES = "rule_set media_statement supports_statement keyframes_statement keyframe_block at_rule"
_PRELUDE = r"(?:[^{};()\n]|\((?:[^{};()\n]|\([^{};()\n]*\))*\))*"


def _prelude(node: Node) -> str | None:
    return " ".join(text_of(node).partition("{")[0].split())


class Css(Language):
    suffixes = ["css"]
    keys = paths(f"{_RULES} declaration:property_name")
    namers = dict.fromkeys(_RULES.split(), _prelude)
    bodies = words("stylesheet block keyframe_block_list")
    is_data = True
    header = r"@(import|charset|namespace)\b"
    has_braces = True
    has_bare_types = True
    strict = "never"
    grammar_gaps = {
        r"\burl\([^()\"'\s]*\)|(?<=-)\*|\*(?=\w+:)|\\.|progid:[\w.]+\(.*\)": "x",
        r"(--[\w-]+):\s*;": r"\1: x;",
        rf"@(?!keyframes)[\w-]++{_PRELUDE}\{{": "@media x {",
        rf"@[\w-]++{_PRELUDE};": "@import 'x';",
        r"\[[^][\n]*[^][\n= ] ?\]|&": " x",
        r"\b\d+\.\d+%": "1%",
        r", ?\)": ")",
        r"(?m)(^ *|[{}] )[>+~]": r"\1",
    }

    def checker(self) -> CssChecker:
        return CssChecker(self)

    def separator_after(self, member: str, body: Node) -> str:
        return "" if member.endswith((";", "}", "*/")) else ";"
