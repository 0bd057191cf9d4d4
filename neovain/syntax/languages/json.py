"""JSON, with or without comments."""

from neovain.syntax.checkers.data import JsonChecker
from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, text_of


class Json(Language):
    suffixes = filetypes = ["json", "jsonc"]
    keys = paths("pair:key")
    bodies = words("document")
    lists = envelopes = words("object array")
    numbered = words("array")
    is_data = True
    gaps = (0, 0)

    def checker(self) -> JsonChecker:
        return JsonChecker()

    def children(self, node: Node) -> list[Node]:
        """The grammar takes a last comma for an error, or expects a value after it."""
        if not node.has_error:
            return node.children
        found = [child for child in node.children if not (child.is_missing and child.is_named)]
        return [c.children[0] if c.is_error and text_of(c) == "," else c for c in found]
