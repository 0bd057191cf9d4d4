"""The words in a JSDoc comment that are names, and no prose."""

import re
from typing import Literal

from neovain.references.languages.javascript.nodes import FUNCTIONS, TYPED, descendants, kind
from neovain.references.languages.javascript.scopes import Binding, binding_at, bindings
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import text_of

_TYPE = r"(?:\{.*\}\s*)?"
_PARAMETER = rf"@(?:param|arg|argument)\s+{_TYPE}\[?(?:\.\.\.)?$"
_PROPERTY = rf"@prop(?:erty)?\s+{_TYPE}\[?$"
_LINK = r"(?:\{@link\w*|@see|@extends|@implements)\s+[\w$.#]*$"


def role_in_doc(occurrence: Occurrence) -> Literal["variable", "key"] | None:
    node, before, after = occurrence.node, occurrence.before, occurrence.after
    if kind(node) != "comment" or "@" not in before or not text_of(node).startswith("/**"):
        return None
    if re.search(_PROPERTY, before):
        return "key"
    if re.search(_LINK, before) or re.search(_PARAMETER, before) or _is_in_type(before):
        is_member = re.search(r"[\w$)][.#]$", before) or re.match(r"\??:", after)
        return "key" if is_member else "variable"
    return None


def binding_in_doc(occurrence: Occurrence) -> Binding | None:
    """The names of the function below the comment come first."""
    document, comment = occurrence.document, occurrence.node
    assert comment
    below = comment.next_named_sibling
    kinds = FUNCTIONS | {"function_signature", "method_signature", "abstract_method_signature"}
    heads = (each for each in descendants(below) if each.type in kinds) if below else iter(())
    function = next(heads, None)
    own = bindings(document, occurrence.word).get(function) if function else None
    if re.search(_PARAMETER, occurrence.before):
        return own
    is_link = re.search(_LINK, occurrence.before)
    return (own if is_link else None) or binding_at(document, comment, occurrence.word)


def is_in_type(occurrence: Occurrence) -> bool:
    """Whether it names a type, which only in JavaScript has to be in scope."""
    is_plain = not occurrence.document.name.endswith(TYPED)
    return is_plain and role_in_doc(occurrence) == "variable" and _is_in_type(occurrence.before)


def _is_in_type(before: str) -> bool:
    if re.search(r"@(?:extends|augments|implements)\s+(?:[\w$.]+<[^\s>][^>]*|[\w$.]+<)?$", before):
        return True  # these need no braces
    tag = re.search(r"(?<!\{)@\w+\s*(\{.*)", before)
    if not tag or tag[1].startswith("{@"):
        return False
    depth = 0
    for char in tag[1]:
        depth += (char == "{") - (char == "}")
        if not depth:
            return False
    return not (tag[1].count('"') % 2 or tag[1].count("'") % 2)
