"""Variables that are read by name, through `locals()`, `globals()` or `eval`."""

from neovain.references.languages.python.definitions import (
    last_word,
)
from neovain.references.languages.python.identifiers import (
    identifiers,
    is_within,
    spelled,
    unwrapped,
)
from neovain.references.languages.python.scopes import (
    Variable,
    scope_of,
)
from neovain.references.languages.python.strings import (
    arguments_of,
    call_of,
    call_with,
    callee_of,
    is_format_field,
    is_prose,
    string_of,
)
from neovain.references.languages.python.uses.found import Found
from neovain.syntax.nodes import Node


def add_read_by_name(found: Found, variable: Variable) -> None:
    document = variable.document
    for word in ("globals" if variable.is_global else "locals", "vars", "eval", "exec"):
        names = identifiers(document, word) if document.holds(word) else {}
        calls = [call for node in names if not node.prev_sibling and (call := call_of(node))]
        for call in (each for each in calls if is_within(each, variable.scope)):
            _add_call(found, variable, word, call)
    if variable.is_global and document.holds("locals()"):
        for node in identifiers(document, "locals"):
            if (call := call_of(node)) and scope_of(call) == variable.scope:
                _add_call(found, variable, "globals", call)


def _add_call(found: Found, variable: Variable, word: str, call: Node) -> None:
    document, runs_code = variable.document, word in ("eval", "exec")
    is_local = word in ("locals", "vars")
    if not runs_code and (arguments_of(call) or (is_local and scope_of(call) != variable.scope)):
        return
    strings = [each for each in spelled(document, found.name) if string_of(each)]
    fields = [each for each in strings if is_format_field(each) or each.before.endswith("%(")]
    if not runs_code and (template := _template_of(call)):
        own = (each for each in fields if each.node and is_within(each.node, template))
        found.sure += [each for each in own if each.before.endswith(("{", "%("))]
        return
    reason = f"{word}() at {document.name}:{call.start_point.row + 1} may read it by name"
    if is_local and not variable.is_global:
        found.doubt(reason)
    named = [each for each in strings if each in fields or not is_prose(each)]
    around = call if runs_code else variable.scope
    inside = [each for each in named if each.node and is_within(each.node, around)]
    found.doubt_any(reason, inside, likely=True)


def _template_of(call: Node) -> Node | None:
    """The string of `"...".format(**call)`, `"...".format_map(call)` or `"..." % call`."""
    callee, outer = callee_of(call_with(call)), call.parent
    template = outer.named_children[0] if outer and outer.type == "binary_operator" else None
    if callee and last_word(callee) in ("format", "format_map"):
        template = callee.child_by_field_name("object")
    is_literal = template and unwrapped(template).type in ("string", "concatenated_string")
    return template if is_literal else None
