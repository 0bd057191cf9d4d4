"""JSON5, which adds unquoted keys, single quotes and more to JSON with comments."""

from typing import Any

import json5

from neovain.hosts.formats import UnusableSettings
from neovain.hosts.formats.jsonc import delete, is_empty, put

__all__ = ["delete", "parse", "put"]


def parse(text: str) -> Any:
    if is_empty(text):
        return {}
    try:
        value, error, position = json5.parse(text)
    except RecursionError:
        raise UnusableSettings("nested too deeply") from None
    if error:
        line = text.count("\n", 0, position) + 1
        raise UnusableSettings(f"line {line}: not valid JSON5")
    return value
