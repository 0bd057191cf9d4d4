"""JSON, with or without comments."""

from neovain.syntax.checkers.data import JsonChecker
from neovain.syntax.language import Language, paths, words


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
