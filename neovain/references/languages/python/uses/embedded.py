"""Code in strings: scripts, templates, and the pieces from which a program writes code."""

import os
import re

from neovain.references.languages.python.definitions import method_around
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.scopes import BUILTINS
from neovain.references.languages.python.strings import (
    is_prose,
    source_imported_from,
    string_of,
    whole_string,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.occurrences import Occurrence

_REASON = "generated code may use it"


def add_embedded_code(found: Found, texts: list[Occurrence]) -> None:
    """For a name at the top of a module."""
    modules = {module_of(each.document.path) for each in found.variables if each.is_global}
    strings = [*filter(string_of, texts)]
    _add_scripts(found, strings, modules)
    found.doubt_any(_REASON, [each for each in strings if _is_called(found, each)], likely=True)
    for module in modules:
        _doubt_qualified(found, strings, module)


def _add_scripts(found: Found, strings: list[Occurrence], modules: set[Module]) -> None:
    """A string that imports the name means it throughout."""
    find = found.search.modules.find
    scripts = [
        string_of(each)
        for each in strings
        if (source := source_imported_from(each)) and find(each.document.path, source) in modules
    ]
    own = [each for each in strings if string_of(each) in scripts and not each.before.endswith(".")]
    found.add_unsure(own, likely=True)


def _is_called(found: Found, each: Occurrence) -> bool:
    if found.name in BUILTINS or each.before.endswith((".", "<")):
        return False
    return bool(re.match(r"\((?!\))", each.after)) and _may_run(found, each)


def _doubt_qualified(found: Found, strings: list[Occurrence], module: Module) -> None:
    """As in `"runtime.Job(%r)"`, and in `"runtime." + name` where some string is the name."""
    search, word = found.search, os.path.basename(module.path)
    spelled = [each for each in strings if re.search(rf"(?<![\w.`]){word}\.\Z", each.before)]
    found.doubt_any(_REASON, [each for each in spelled if _may_run(found, each)], likely=True)
    if search.matches(f"{word}.", rf"""["']{word}\.(?:["'{{]|%s)"""):
        names = [each for each in strings if whole_string(each) and _may_run(found, each)]
        found.doubt_any(_REASON, names, likely=True)


def _may_run(found: Found, each: Occurrence) -> bool:
    search = found.search
    method = each.node and method_around(each.document, each.node)
    if is_prose(each) or (method and method.name in ("__repr__", "__str__")):
        return False
    return not search.is_test(each.document) and search.runs_strings(each.document)
