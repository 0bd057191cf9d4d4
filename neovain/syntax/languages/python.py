from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of


def _assigned_name(node: Node) -> str | None:
    left, right = follow(node, "left"), follow(node, "right")
    chained = right is not None and right.type == "assignment"
    return text_of(left) if left and left.type == "identifier" and not chained else None


LANGUAGE = Language(
    "python",
    functions="function_definition lambda:none",
    types="class_definition",
    values="assignment type_alias_statement:left/identifier",
    keys="pair:key",
    namers={"assignment": _assigned_name},
    wrappers="decorated_definition expression_statement",
    bodies="module block",
    lists="dictionary list set tuple",
    header=r"import |from \S+ import ",
    spaced=r"def |async def |class |@",
    gaps=(2, 1),
    docstring=r"""[rRuU]?["']""",
    filler="pass",
    trailing_comma=True,
)
