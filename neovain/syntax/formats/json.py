"""JSON, by the standard library, with any comments and last commas taken out."""

import json

from neovain.syntax.checkers.data import as_strict_json
from neovain.syntax.formats import Format, Leaf, Pairs, leaves_of


class JsonFormat(Format):
    def leaves(self, lines: list[str]) -> list[Leaf]:
        text = "\n".join(self.as_strict(lines)).strip() or "{}"
        return [*leaves_of(json.loads(text, object_pairs_hook=Pairs, parse_int=str))]

    def as_strict(self, lines: list[str]) -> list[str]:
        return as_strict_json("\n".join(lines)).split("\n")

    def is_value(self, text: str) -> bool:
        try:
            return bool(self.leaves([text])) and "/" not in text
        except ValueError:
            return False
