"""TOML, by the standard library."""

import tomllib

from neovain.syntax.formats import Format, Leaf, leaves_of


class TomlFormat(Format):
    joint = " = "
    bare_key = r"[A-Za-z0-9_-]+"

    def leaves(self, lines: list[str]) -> list[Leaf]:
        return [*leaves_of(tomllib.loads("\n".join([*lines, ""])))]

    def is_value(self, text: str) -> bool:
        try:
            return bool(self.leaves([f"key = {text}"]))
        except ValueError:
            return False
