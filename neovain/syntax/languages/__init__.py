"""One module for each language, with a class of the same name: go.py holds `Go`."""

import os
from functools import cache
from importlib import import_module
from typing import Literal

from neovain.syntax.language import Language

WITH_PARTS = (".vue", ".svelte", ".astro", ".html", ".htm", ".ipynb")
"""These hold code in other languages; see parts.py."""


def language_of(path: str, lines: list[str]) -> Language | None:
    """Go by the suffix, else by a `#!` line."""
    language = _listing("suffixes", os.path.splitext(path)[1][1:].lower())
    if language or not (lines and lines[0].startswith("#!")):
        return language
    programs = (os.path.basename(word).rstrip("0123456789.") for word in lines[0].split())
    return next(filter(None, (_listing("interpreters", each) for each in programs)), None)


def language_of_filetype(filetype: str) -> Language | None:
    """Go by Vim's name for it."""
    return language_named(filetype) if filetype in sources() else _listing("filetypes", filetype)


@cache
def language_named(name: str) -> Language:
    module = import_module(f"{__name__}.{name}")
    language: Language = getattr(module, name.title().replace("_", ""))()
    return language


@cache
def sources() -> dict[str, bytes]:
    """Each language's module as text, by its name. Reading all costs less than importing three."""
    found = {}
    for entry in (entry for folder in __path__ for entry in os.scandir(folder)):
        if entry.name[0].isalpha() and entry.name.endswith(".py"):
            with open(entry, "rb", buffering=0) as file:
                found[entry.name.removesuffix(".py")] = file.read()
    return found


@cache
def _listing(field: Literal["suffixes", "interpreters", "filetypes"], word: str) -> Language | None:
    """Find the language that lists a word, importing only modules that spell it in quotes."""
    quoted = f'"{word}"'.encode(errors="replace")
    names = [name for name, source in sources().items() if word and quoted in source]
    return next((each for each in map(language_named, names) if word in getattr(each, field)), None)
