"""Bash, and other shells like it."""

from neovain.syntax.checkers.shell import ShellChecker
from neovain.syntax.language import Language, WordRole, paths, words
from neovain.syntax.nodes import Node, follow, text_of


class Bash(Language):
    suffixes = ["sh", "bash"]
    interpreters = ["sh", "bash", "dash"]
    filetypes = ["sh"]
    functions = paths("function_definition")
    values = paths("variable_assignment")
    wrappers = words("declaration_command")
    bodies = words("program compound_statement do_group subshell")
    headed = words("if_statement elif_clause else_clause case_statement case_item")
    closers = Language.closers | words("fi done esac")
    arms = words("elif_clause else_clause")
    header = r"set -|source |\. "
    filler = ":"
    closing_lines = {r".*\bthen$": "fi", r".*\bdo$": "done"}
    keywords = words("case do done elif else esac fi for function if in select then until while")
    not_strings = words("heredoc_redirect herestring_redirect")
    member_paths = paths("command_name:word function_definition")
    has_parentheses = False
    strict = "never"
    grammar_gaps = {
        "<>": "<",
        ";;?&": ";;",
        r"\b(for \w+) do\b": r"\1; do",
        r"\$\{[^{}\n]*\}|[!@*+?]\([^()\s]*\)": "x",
        r"\(\([^();\n]*\)\)": "((x))",
        r"""\[ (?:"[^"\n]*"|'[^'\n]*'|[^][\n"'])* \]""": "[ x ]",
    }
    dialect = r"\A#!(?!.*\b(.a|[akz])?sh\b)"

    def checker(self) -> ShellChecker:
        return ShellChecker(self)

    def token_role(self, token: Node, is_whole: bool) -> WordRole:
        if token.type != "word":
            return super().token_role(token, is_whole)
        return "name" if is_whole and _is_name(token) else "text"


def _is_name(word: Node) -> bool:
    """Most bare words are arguments, which are strings without their quotes."""
    parent = word.parent
    assert parent
    if parent.type == "command":
        return text_of(follow(parent, "name")) in words("getopts mapfile read readarray trap")
    if parent.type.endswith("_expression"):
        while parent.parent and parent.type.endswith("_expression"):
            parent = parent.parent
        return parent.type != "test_command"
    return parent.type in ("command_name", "function_definition", "subscript")
