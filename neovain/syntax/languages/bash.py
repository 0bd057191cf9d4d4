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
    parameters = dots = ""
    hoisted = "function_definition.name"
    nested = "variable_assignment|subscript.name"
    initialized = """declaration_command[local|declare|typeset]/variable_assignment.name
        declaration_command[local|declare|typeset]/=variable_name"""
    globals = """variable_assignment.name/** for_statement.variable declaration_command
        command[~read|mapfile|readarray|getopts].argument"""
    literal_keys = "command/variable_assignment.name"
    spaces = {"method": "command_name|function_definition command[~trap].argument"}
    has_dynamic_scope = has_variable_keys = has_names_in_strings = has_file_scope = True
    is_nominal = False
    exposed = r"\bexport\b.* NAME\b|\$\{NAME:?[-=?]|\b(?=NAME=)(HOME|IFS|LANG|LC_\w+|PATH|TZ)="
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
