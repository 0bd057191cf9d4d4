"""JSON, with or without comments."""

from typing import TYPE_CHECKING

from neovain.syntax.checkers.data import JsonChecker
from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, text_of

if TYPE_CHECKING:
    from neovain.syntax.formats import Format


class Json(Language):
    suffixes = filetypes = ["json", "jsonc"]
    keys = paths("pair:key")
    bodies = words("document")
    lists = envelopes = words("object array")
    numbered = words("array")
    is_data = has_values = True
    gaps = (0, 0)
    stand_ins = {rb"\d[eE](\+)": b"1", rb"\b(NaN|Infinity)\b": b"1"}

    def checker(self) -> JsonChecker:
        return JsonChecker()

    def format(self) -> "Format":
        from neovain.syntax.formats.json import JsonFormat

        return JsonFormat()

    def children(self, node: Node) -> list[Node]:
        """The grammar takes a last comma for an error, or expects a value after it."""
        if not node.has_error:
            return node.children
        found = [child for child in node.children if not (child.is_missing and child.is_named)]
        return [c.children[0] if c.is_error and text_of(c) == "," else c for c in found]
