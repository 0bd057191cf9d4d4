"""One module for each verb, with its record in `VERB`: `:ReplaceBlock` is replace_block.py."""

import os
from functools import cache
from importlib import import_module

from neovain.edits.verb import Verb


@cache
def verb_modules() -> dict[str, str]:
    """Each verb's module, by the verb's name. None is imported."""
    names = sorted(name.removesuffix(".py") for folder in __path__ for name in os.listdir(folder))
    return {name.title().replace("_", ""): name for name in names if name[0].isalpha()}


def verb_named(name: str) -> Verb:
    verb: Verb = import_module(f"{__name__}.{verb_modules()[name]}").VERB
    return verb
