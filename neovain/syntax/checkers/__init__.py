"""Find syntax errors in a text, with the most exact parser that its language has."""

from neovain.syntax.language import Language
from neovain.text.lines import Region

Fault = tuple[int, str]
"""A row, from 0, and a cause."""

_QT = r"\A<\?xml"  # its translations end in .ts too
_JAVASCRIPT_GAPS = {r"\busing\b(?! \w)": "x", r"(?<=\w) as \w+(?=,| *})": ""}
_TYPESCRIPT_GAPS = _JAVASCRIPT_GAPS | {
    r"\bexport default function ?(?=[(<])": "function x",
    r"(?m)((?:^|[<,])\s*)(?:(?:in|out) +)+(?=\w)": r"\1",
    r"\bexport type \*": "export *",
    r"""\bimport\(["'][^()\n]*\)(?=\.)""": "x",
    # A generic call signature, after a member that has no semicolon.
    r"(?<=[\w>\])}])(?<!=>)(?=(?:\s|//.*|/\*(?s:.*?)\*/)++(?<=\s\s)<(?:\n|[^\n/]*>\())": ";",
}


class Checker:
    """Says whether text in one language parses."""

    has_units = True
    """Whether a run of top-level statements parses without the rest of its file."""
    has_heredocs = False
    heads: tuple[str, ...] = ()
    """How a line starts that opens a definition, at any depth."""
    keywords: frozenset[str] = frozenset()

    def fault(self, lines: list[str]) -> Fault | None:
        """The first error in a file. None also where the parser cannot tell."""
        raise NotImplementedError

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        """An error in `new` that `old` did not have."""
        after = self.fault(new)
        before = self.fault(old) if after and old else None
        if not (before and after):
            return after
        # The parser stops at the first error, and that may be the old one.
        is_above = before[0] >= edits[-1][1] and len(new) - after[0] > len(old) - before[0]
        return after if is_above else None

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        """For statements that are indented by `depth`."""
        return self.fault(lines)

    def doubt(self, lines: list[str], depth: int) -> Fault | None:
        """As `unit_fault`, on any evidence: a sign that the rest of the file must be read."""
        return self.unit_fault(lines, depth)

    def may_lack_token(self, lines: list[str], edits: list[Region]) -> bool:
        """A sign of an error in the changed lines that `doubt` does not look for."""
        return False


def checker_for(language: Language) -> Checker | None:
    """None where any text is valid."""
    match language.name:
        case "markdown" | "html":
            return None
        case "python":
            from neovain.syntax.checkers.python import PythonChecker

            return PythonChecker(language)
        case "json":
            from neovain.syntax.checkers.data import JsonChecker

            return JsonChecker()
        case "toml":
            from neovain.syntax.checkers.data import TomlChecker

            return TomlChecker()
        case "c" | "cpp":
            from neovain.syntax.checkers.c import CChecker

            return CChecker(language)
        case "css":
            from neovain.syntax.checkers.css import CssChecker

            return CssChecker(language, strict="never")
        case "bash":
            from neovain.syntax.checkers.shell import ShellChecker

            return ShellChecker(language, strict="never", dialect=r"\A#!(?!.*\b(.a|[akz])?sh\b)")
        case "yaml":
            from neovain.syntax.checkers.yaml import YamlChecker

            return YamlChecker(language)

    from neovain.syntax.checkers.grammar import GrammarChecker

    match language.name:
        case "csharp":
            return GrammarChecker(language, gaps={r"(?m)^[ \t]*#(if|elif|else|endif)\b.*": ""})
        case "go":
            return GrammarChecker(language, gaps={r"\bnew\((?=[\w.]+\(|[\d\"-])": "f("})
        case "javascript":
            return GrammarChecker(language, gaps=_JAVASCRIPT_GAPS, dialect=r"@(no)?flow\b")
        case "kotlin":
            return GrammarChecker(language, strict="never", gaps={r"\bdynamic\b": "x"})
        case "php":
            return GrammarChecker(language, opening="<?php ")
        case "ruby":
            return GrammarChecker(language, gaps={r"&(?=\n\s*\))": "&x"})
        case "rust":
            return GrammarChecker(language, gaps={r"\b(un)?safe (?=fn|static|extern)": ""})
        case "swift":
            return GrammarChecker(language, strict="never")
        case "tsx" | "typescript":
            return GrammarChecker(language, strict="in edits", gaps=_TYPESCRIPT_GAPS, dialect=_QT)
        case _:
            return GrammarChecker(language)
