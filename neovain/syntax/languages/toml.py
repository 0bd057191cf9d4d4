"""TOML."""

from typing import TYPE_CHECKING

from neovain.syntax.checkers.data import TomlChecker
from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, text_of

if TYPE_CHECKING:
    from neovain.syntax.formats import Format


def _key(node: Node) -> str | None:
    return text_of(node.named_children[0]).replace('"', "").replace("'", "")


class Toml(Language):
    suffixes = ["toml"]
    types = paths("table table_array_element")
    values = paths("pair")
    namers = dict.fromkeys(types | values, _key)
    bodies = words("document")
    lists = words("inline_table array")
    headed = words("table table_array_element")
    array_tables = words("table_array_element")
    is_data = has_values = has_tables = True
    spaced = r"\["
    trailing_comma = True
    key_tokens = words("quoted_key")

    def checker(self) -> TomlChecker:
        return TomlChecker()

    def format(self) -> "Format":
        from neovain.syntax.formats.toml import TomlFormat

        return TomlFormat()
