"""The attributes that a class has, and the other attributes that are read of one receiver."""

import re

from neovain.references.languages.python.definitions import Class
from neovain.references.languages.python.identifiers import enclosing, is_within, parts_of
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import variable_of
from neovain.references.languages.python.uses.attributes import Site
from neovain.references.languages.python.uses.library import is_plain_base
from neovain.references.languages.python.uses.search import Search
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

_GUARDS = ("block", "module", "boolean_operator", "conditional_expression", "elif_clause")
_DEFINED = r"""(?m)(?:def |class |self\.|cls\.|["'])(\w+)|(\w+) = |^ +(\w+):"""


def has_attribute(search: Search, classes: list[Class], name: str) -> bool | None:
    """Of some classes or their relatives. None if it may come from outside or at run time."""
    hierarchy = search.hierarchy
    above = {relative for each in classes for relative in hierarchy.relatives(each)}
    if any(name in _spelled_in(*each) for each in above):
        return True
    if any(name in _spelled_in(*heir) for each in classes for heir in hierarchy.descendants(each)):
        return True
    bases = {base for each in classes for base in hierarchy.outside_bases(each)}
    is_common = search.is_common(name)
    if any(is_common or not is_plain_base(each) for each in bases - {Outside("builtins.object")}):
        return None
    is_dynamic = any(
        re.search(r"__getattr|setattr\(|__dict__\W*[\[u]", text_of(e.node)) for e in above
    )
    return None if is_dynamic or search.matches(f".{name} = ", rf"(?<!self)\.{name} = ") else False


def implements(search: Search, of: Class, protocol: Class) -> bool:
    """Whether a class has all the members of a `Protocol`."""
    if of == protocol or not is_protocol(search, protocol):
        return False
    names = {name for each in search.values.ancestors(protocol) for name in members_of(each)}
    own = search.values.ancestors(of)
    return all(name.startswith("__") or any(e.definitions(name) for e in own) for name in names)


def is_protocol(search: Search, of: Class) -> bool:
    bases = search.values.bases(of)
    return any(isinstance(each, Outside) and each.name.endswith(".Protocol") for each in bases)


def members_of(of: Class) -> list[str]:
    """Its own methods and annotated fields."""
    found = []
    for statement in parts_of(of.node.child_by_field_name("body")):
        definition = statement.child_by_field_name("definition") or statement
        if definition.type == "function_definition":
            found.append(text_of(definition.child_by_field_name("name")))
        elif definition.type == "expression_statement":
            found += re.findall(r"\A(\w+) *:", text_of(definition))
    return found


def read_before(site: Site) -> set[str]:
    """The attributes that the receiver surely has, as they were read on the way to a site."""
    receiver = site.receiver
    if not receiver or receiver.type != "identifier":
        return set()
    variable = variable_of(site.occurrence.document, receiver)
    return {
        name[1]
        for each in (variable.occurrences if len(variable.bindings) == 1 else ())
        if each.node and each.node.start_byte < receiver.start_byte
        if (name := re.match(r"\.([^\W_]\w*|_[^\W_]\w*)(?!\w| = )", each.after))
        if is_within(receiver, enclosing(each.node, *_GUARDS))
    }


def read_nearby(site: Site, *, in_file: bool = False) -> set[str]:
    """The attributes of a receiver of that spelling in its function, or for `self.x` its class."""
    receiver = text_of(site.receiver)
    if not re.fullmatch(r"[\w.]+", receiver) or receiver in ("self", "cls"):
        return set()
    kind = "class_definition" if receiver.startswith("self.") else "function_definition"
    around = (not in_file and enclosing(site.receiver, kind)) or site.occurrence.document.root
    return _attributes(site.occurrence.document, around, receiver) - {site.occurrence.word}


@per_text
def _attributes(document: Document, around: Node, receiver: str) -> set[str]:
    found = re.finditer(rf"{re.escape(receiver)}\.(?!__)(\w+)", text := text_of(around))
    return {
        each[1] for each in found if not re.match(r"[\w.]", text[each.start() - 1 : each.start()])
    }


@per_text
def _spelled_in(document: Document, node: Node) -> set[str]:
    """By the text alone, and so with more than a class really defines."""
    return {"".join(each) for each in re.findall(_DEFINED, text_of(node))}
