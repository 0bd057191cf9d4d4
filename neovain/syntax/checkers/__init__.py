"""Find the first syntax error in a text, with the most exact parser that its language has."""

from neovain.syntax.language import Language

Fault = tuple[int, str]
"""A row, from 0, and a cause."""


class Checker:
    has_units = True
    """Whether a run of top-level statements parses without the rest of its file."""
    has_heredocs = False
    heads: tuple[str, ...] = ()
    """How a line starts that opens a definition, at any depth."""
    compounds: tuple[str, ...] = ()
    """The same for other statements with a body, if the line also ends in a colon."""
    keywords: frozenset[str] = frozenset()

    def fault(self, lines: list[str]) -> Fault | None:
        """None also where the parser cannot tell."""
        raise NotImplementedError

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        """For statements that are indented by `depth`."""
        return self.fault(lines)

    def doubt(self, lines: list[str], depth: int) -> Fault | None:
        """As `unit_fault`, on any evidence: a sign that the lines may not be whole statements."""
        return self.unit_fault(lines, depth)


def checker_for(language: Language) -> Checker | None:
    match language.name:
        case "markdown" | "html":
            return None  # any text is valid
        case "python":
            from neovain.syntax.checkers.python import PythonChecker

            return PythonChecker(language)
        case "json" | "toml":
            from neovain.syntax.checkers.data import JsonChecker, TomlChecker

            return JsonChecker() if language.name == "json" else TomlChecker()
        case "c" | "cpp":
            from neovain.syntax.checkers.c import CChecker

            return CChecker()
        case _:
            from neovain.syntax.checkers.grammar import grammar_checker

            return grammar_checker(language)
