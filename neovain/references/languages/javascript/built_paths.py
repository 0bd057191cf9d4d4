"""Strings that load a module by the path of its built copy, as generated code does."""

import os
import re

from neovain.references.languages.javascript.modules import Modules


def built_paths(modules: Modules, path: str) -> list[str]:
    """The places, such as `'require("pkg/dist/runtime/quote")'` for lib/runtime/quote.ts."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    package = modules.configs.package_of(path)[1].get("name")
    tail = f"{os.path.basename(folder)}/{name}"
    if not isinstance(package, str):
        return []
    pattern = rf"""["'`]{re.escape(package)}/[\w/.-]*{re.escape(tail)}(?:\.\w+)?\\?["'`]"""
    return [
        f"{document.name}:{row + 1}"
        for document in modules.spelling(tail)
        for row in document.rows_with(tail)
        if re.search(pattern, document.lines[row])
    ]
