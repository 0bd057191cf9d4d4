"""Functions and classes that a decorator files under their own names."""

import re

from neovain.references.languages.python.definitions import Function, decorators_of
from neovain.references.languages.python.strings import (
    arguments_of,
    callee_of,
    string_of,
    whole_string,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.other_files import in_templates
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import text_of

_AS_FILTER_OR_TAG = r"(?:\||\{%-?)\s*$"


def doubt_registered(found: Found, texts: list[Occurrence]) -> None:
    """A string may then be its key, and a template may use it as a filter or a tag."""
    if not any(_is_registered(found, each) for each in found.definitions):
        return
    words = [*filter(string_of, texts), *in_templates(found.search, found.name)]
    used = [e for e in words if whole_string(e) or re.search(_AS_FILTER_OR_TAG, e.before)]
    found.doubt_any("a decorator registers it by its name", used, likely=True)


def _is_registered(found: Found, definition: Occurrence) -> bool:
    outer = definition.node and definition.node.parent
    for decorator in decorators_of(outer) if outer else ():
        if any(re.match(r"""(name=)?["']""", text_of(e)) for e in arguments_of(decorator)):
            continue  # it is given another name
        callee = callee_of(decorator) or decorator
        values = found.search.values.of(definition.document, callee)
        bodies = (text_of(each.node) for each in values if isinstance(each, Function))
        if "regist" in text_of(callee).lower() or any("__name__]" in each for each in bodies):
            return True
    return False
