"""Python."""

from neovain.syntax.checkers.python import PythonChecker
from neovain.syntax.language import Language, WordRole, paths, words
from neovain.syntax.nodes import Node, follow, text_of


def _assigned_name(node: Node) -> str | None:
    left, right = follow(node, "left"), follow(node, "right")
    chained = right is not None and right.type == "assignment"
    return text_of(left) if left and left.type == "identifier" and not chained else None


class Python(Language):
    suffixes = ["py", "pyi", "pyw"]
    interpreters = ["python"]
    functions = paths("function_definition lambda:none")
    types = paths("class_definition")
    values = paths("assignment type_alias_statement:left/identifier")
    keys = paths("pair:key")
    namers = {"assignment": _assigned_name}
    wrappers = words("decorated_definition expression_statement")
    bodies = words("module block")
    lists = words("dictionary list set tuple")
    header = r"import |from \S+ import "
    has_block_scopes = False
    main_guard = r"if\b(?=.*__name__)(?=.*==).*__main__"
    spaced = r"def |async def |class |@"
    gaps = (2, 1)
    docstring = r"""[rRuU]?["']"""
    filler = "pass"
    formatter = "ruff"
    trailing_comma = True
    keywords = words("""False None True and as assert async await break class continue def del elif
        else except finally for from global if import in is lambda nonlocal not or pass raise return
        try while with yield""")
    member_lists = "class_definition/block"
    literal_keys = "keyword_pattern^"
    named_arguments = "keyword_argument.name"
    keyword_assignments = words("keyword_argument default_parameter")
    bare_arguments = words("generator_expression")
    special_arguments = {
        "keyword_argument": b"",
        "list_splat": b"",
        "dictionary_splat": b"",
        "parenthesized_list_splat": b"",
    }

    def checker(self) -> PythonChecker:
        return PythonChecker(self)

    def token_role(self, token: Node, is_whole: bool) -> WordRole:
        """The grammar takes `type(x).y = z` for an alias, and `print >> f` for a statement."""
        is_call = token.type == "type" and text_of(token.next_sibling).startswith(("(", "["))
        is_old = token.parent and token.parent.type in ("print_statement", "exec_statement")
        return "name" if is_whole and (token.is_named or is_call or is_old) else "other"
