from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, text_of


def _key(node: Node) -> str | None:
    return text_of(node.named_children[0]).replace('"', "").replace("'", "")


LANGUAGE = Language(
    "toml",
    types="table table_array_element",
    values="pair",
    namers=dict.fromkeys(["table", "table_array_element", "pair"], _key),
    bodies="document",
    lists="inline_table array",
    headed="table table_array_element",
    spaced=r"\[",
    trailing_comma=True,
    is_data=True,
)
