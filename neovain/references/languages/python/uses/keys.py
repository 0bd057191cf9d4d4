"""Keys of dictionaries that become keyword arguments through `**`."""

import re
from collections.abc import Callable, Iterator

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    class_of,
    is_parameter,
    last_word,
)
from neovain.references.languages.python.identifiers import enclosing, identifiers, unwrapped
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.strings import (
    arguments_of,
    call_of,
    call_with,
    callee_of,
    mapping_of,
    whole_string,
)
from neovain.references.languages.python.uses.calls import STORED, Calls, Taker
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.made_attributes import is_option
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.uses import place
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_DATA = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")


def add_keys(
    found: Found,
    calls: Calls,
    keywords: dict[Occurrence, list[Taker]],
    is_held: Callable[[], bool] = lambda: False,
) -> None:
    """`is_held` tells whether the function is passed around, so that any callee may be it."""
    search = found.search
    keys = {e: mapping_of(s) for e in search.texts(found.name) if (s := whole_string(e))}
    loose = [
        each
        for each, takers in keywords.items()
        if Taker(STORED) in takers and not _has_variable(takers)
    ]
    keys |= {each: mapping for each in keywords if each.node and (mapping := mapping_of(each.node))}
    read: list[Occurrence] = []
    for each, mapping in keys.items():
        if (
            mapping
            and each.before[:-1].endswith(".pop(")
            and _wrapper_passing(each.document, mapping)
        ):
            continue  # it is that function's own keyword
        takers = [*_takers(calls, each.document, mapping)] if mapping else []
        if any(taker.thing in found.variables and taker.is_sure for taker in takers):
            found.sure.append(each)
        elif any(taker.thing in found.variables for taker in takers):
            found.add_unsure([each], likely=True)
        elif not _has_variable(takers) and (not takers or Taker(None) in takers):
            (loose if _may_be_passed(found, each, mapping) else read).append(each)
    splat = next(_open_splats(found, calls), None)
    if not splat and loose and is_held():
        splat = next(_indirect_splats(found, calls), None)
    if splat:
        data = (
            o
            for each in search.other_files(found.name, _DATA)
            for o in occurrences(each, found.name)
        )
        loose += [
            each for each in data if each.role == "name" and each.after.lstrip("\"' ")[:1] in ":="
        ]
        reason = f"{place(splat)} passes a dictionary's keys as keywords"
        found.doubt_any(reason, loose, likely=True)
        if is_option(search, found.name):
            found.doubt(f"{reason}, and a command-line option has that name")
        if loose:
            found.doubt_any(
                reason,
                [e for e in read if keys[e] and not e.after[1:].startswith(":")],
                likely=True,
            )


def _has_variable(takers: list[Taker]) -> bool:
    return any(isinstance(each.thing, Variable) for each in takers)


def _may_be_passed(found: Found, key: Occurrence, mapping: Node | None) -> bool:
    """A key that is only read gets into no dictionary, and a literal's other keys must fit too."""
    if not mapping:
        return False
    if mapping.type != "dictionary" and last_word(callee_of(mapping)) != "dict":
        return (
            key.role == "name"
            or bool(re.match(r"""["']\] = """, key.after))
            or "setdefault(" in key.before
        )
    names = [
        text_of(each.child(0)).strip("\"'")
        for each in arguments_of(mapping) or mapping.named_children
        if each.type in ("pair", "keyword_argument")
    ]
    functions = [
        Function(e.document, e.scope) for e in found.variables if e.scope and not e.is_member
    ]
    takes_all = any(each.other_keywords() or all(map(each.keyword, names)) for each in functions)
    return all(map(str.isidentifier, names)) and (takes_all or not functions)


def _takers(calls: Calls, document: Document, mapping: Node) -> Iterator[Taker]:
    """Of the calls that a dictionary is unpacked into, itself or by way of a variable."""
    outer = mapping.parent
    holder = outer.child_by_field_name("left") if outer and outer.type == "assignment" else mapping
    if (call := call_with(mapping)) and last_word(callee_of(call)) == "update":
        holder = (callee_of(call) or call).child_by_field_name("object")
    nodes = [mapping]
    if holder and holder.type == "identifier":
        nodes = [each.node for each in variable_of(document, holder).occurrences if each.node]
    for node in nodes:
        call = call_with(node)
        if node.parent and node.parent.type == "dictionary_splat" and call:
            yield from calls.of_call(document, call)
        elif call and node.parent and text_of(node.parent.child(0)) in ("kwargs", "kwds"):
            for argument in arguments_of(call):  # as in `Thread(target=f, kwargs=...)`
                value = argument.child_by_field_name("value") or argument
                yield from calls.of_callee(document, value, is_called=False)


def _open_splats(found: Found, calls: Calls) -> Iterator[Occurrence]:
    """The calls that unpack a dictionary whose keys cannot be seen there."""
    search = found.search
    names = [*dict.fromkeys(name for each in found.variables for name in callee_names(found, each))]
    homes = [*dict.fromkeys(each.document for each in found.variables)]
    for name in names:
        documents = (
            homes if name in ("cls", "__init__", "__class__") else search.code.with_word(name)
        )
        for document in (each for each in documents if each.holds("**")):
            for node, occurrence in identifiers(document, name).items():
                call = call_of(node) or call_with(node)
                splats = [e for e in arguments_of(call) if e.type == "dictionary_splat"]
                if not splats or not any(
                    t.thing in found.variables for t in calls.of_call(document, call)
                ):
                    continue
                for splat in splats:
                    value = unwrapped(splat.named_children[-1])
                    wrapper = _wrapper_passing(document, value)
                    if wrapper:
                        owner = wrapper.owner if wrapper.name in ("__init__", "__new__") else None
                        names += [
                            n
                            for n in [owner.name if owner else wrapper.name]
                            if n and n not in names
                        ]
                    elif not _is_spelled_out(document, value):
                        yield occurrence


def _indirect_splats(found: Found, calls: Calls) -> Iterator[Occurrence]:
    """The same for calls of what a variable or an attribute holds."""
    for document in found.search.holding("**"):
        lines = (document.lines[row] for row in document.rows_with("**"))
        words = {
            word for line in lines for word in re.findall(r"(?<!def )\b(\w+)\([^#]*?\*\*\w", line)
        }
        for node, occurrence in (
            item for word in sorted(words) for item in identifiers(document, word).items()
        ):
            call = call_of(node)
            splats = [e for e in arguments_of(call) if e.type == "dictionary_splat"]
            values = (unwrapped(each.named_children[-1]) for each in splats)
            if all(_wrapper_passing(document, e) or _is_spelled_out(document, e) for e in values):
                continue
            if any(
                not t.thing or t.thing in found.variables for t in calls.of_call(document, call)
            ):
                yield occurrence


def callee_names(found: Found, variable: Variable) -> list[str]:
    """The words by which a parameter's function, or a field's class, is called."""
    owner: Class | None = class_of(variable) if variable.is_member else None
    if variable.scope and not owner:
        function = Function(variable.document, variable.scope)
        if function.name not in ("__init__", "__new__"):
            return [function.name] if function.name else []
        owner = function.owner
    classes = [owner, *found.search.hierarchy.descendants(owner)] if owner else []
    return [*(each.name for each in classes), "cls", "__init__", "__class__"]


def _wrapper_passing(document: Document, value: Node) -> Function | None:
    """The function whose own `**kwargs` a node is."""
    variable = variable_of(document, value) if value.type == "identifier" else None
    if not (variable and variable.scope and is_parameter(variable)):
        return None
    function = Function(document, variable.scope)
    return function if function.other_keywords() == variable else None


def _is_spelled_out(document: Document, value: Node) -> bool:
    """Whether it is a literal with plain keys, or a local variable that is only given such."""
    if value.type == "identifier":
        variable = variable_of(document, value)
        binders = [enclosing(each.node, "assignment") for each in variable.bindings]
        values = [each and each.child_by_field_name("right") for each in binders]
        uses = [
            e
            for e in variable.occurrences
            if e.after.startswith((".update(", "[")) and e.after[1:2] not in "\"'"
        ]
        is_literal = all(
            e and e.type != "identifier" and _is_spelled_out(document, e) for e in values
        )
        return bool(values) and is_literal and not uses
    if value.type == "dictionary":
        keys = [
            each.child_by_field_name("key") for each in value.named_children if not each.is_extra
        ]
        return all(each and each.type == "string" for each in keys)
    is_dict = last_word(callee_of(value)) == "dict"
    return is_dict and all(each.type == "keyword_argument" for each in arguments_of(value))
