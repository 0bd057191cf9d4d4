"""Attributes that no class defines, as a library or the program makes them from strings."""

import re

from neovain.references.languages.python.uses.search import Search

_OPEN_OBJECT = (
    r"Namespace\(\*\*|self\.__dict__ = (?!state)|__dict__\.update\((?!\w+\.__dict__|state)"
    r"|__getattr__ = "
)


def is_made(search: Search, name: str) -> bool:
    return is_option(search, name) or _is_tuple_field(search, name) or _is_key(search, name)


def is_option(search: Search, name: str) -> bool:
    """Whether argparse or optparse stores an option or an argument under a name."""
    flag = name.replace("_", "[-_]")
    pattern = rf"""(?:["']--{flag}|(?:dest ?= ?|add_argument\(\s*)["']{name})["']"""
    texts = ("add_argument(", "add_option(")
    paths = (path for text in texts for path in search.code.paths_with(text))
    return any(re.search(pattern, search.code.by_path[path]) for path in paths)


def _is_tuple_field(search: Search, name: str) -> bool:
    makers = ("namedtuple(", "NamedTuple(", "make_dataclass(")
    return any(
        re.search(rf"{re.escape(maker)}[^=]*?\b{name}\b", text[: text.find("\n\n")])
        for maker in makers
        for path in search.code.paths_with(maker)
        for text in re.split(rf"(?={re.escape(maker)})", search.code.by_path[path] + "\n")[1:]
    )


def _is_key(search: Search, name: str) -> bool:
    """Of a dictionary, where some object takes a dictionary's keys as its attributes."""
    if not search.matches(name, rf"""["']{name}["']:"""):
        return False
    return any(search.matches(text, _OPEN_OBJECT) for text in ("Namespace(", "__dict__", "__geta"))
