"""Other members of the same name, which may have to be renamed together with ours."""

from functools import cache, partial

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.languages.javascript.nodes import TYPED, has_token
from neovain.references.languages.javascript.scopes import binding_at, is_assigned, uses_of
from neovain.references.languages.javascript.shapes import (
    Shape,
    arity_of,
    holds_no_function,
    is_private,
    list_of,
    owner_name,
    shape_of,
)
from neovain.references.languages.javascript.trial import compiles_with
from neovain.references.occurrences import Occurrence
from neovain.references.resolver import Resolver
from neovain.references.uses import place
from neovain.syntax.nodes import Node

_MOST_LITERALS = 4


def suspect_rivals(
    found: LinkedUses, resolver: Resolver, rivals: list[Sense], shapes: list[Shape], is_open: bool
) -> set[Sense]:
    """`is_open` says that an untyped use may mean any of them.

    Give those that go along and leave no doubt: a method that takes the same arguments, and a
    literal that the compiler cannot do without.
    """
    links = found.links
    rivals = [each for each in rivals if links.group(each) <= links.found.keys()]
    fitting = [each for each in rivals if _fits(found, each, shapes)]
    may_be_other = is_open or any(map(_has_changing_receiver, found.sure))
    going = [each for each in rivals if may_be_other and _is_alike(found, each, shapes)]
    if fitting and not (is_open or going):
        going, fitting = _tried(found, resolver, fitting, shapes)
    is_method = any(arity_of(links.node(e)) is not None for e in found.declared if e.is_key)
    for each in rivals:
        if not (is_open or each in fitting or each in going):
            continue
        found.suspect(owner := owner_name(links.node(each)), each)
        found.namesakes[links.found[each]] = owner
        if each in fitting and each not in going:
            found.doubt(f"{owner} at {place(links.found[each])} has the same shape")
        is_same_sort = is_method == (arity_of(links.node(each)) is not None)
        found.likely += [owner] if each in going or (each in fitting and is_same_sort) else []
    return {sense for each in going for sense in links.group(each)}


def link_statics(found: LinkedUses) -> None:
    """A static member overrides that of a base class, though the server keeps the two apart."""
    links = found.links
    statics = [e for e in sorted(links.declared) if e.is_key and _is_static(links.node(e))]
    shapes = {each: shape for each in statics if (shape := shape_at(links, each))}
    for each, shape in shapes.items():
        for other in shapes:
            if list_of(links.node(other)) in shape.bases:
                links.join(each, other)


def shape_at(links: Links, sense: Sense) -> Shape | None:
    body = list_of(links.node(sense))
    is_list = body and body.type != "statement_block"
    return shape_of(links.modules, links.found[sense].document, body) if body and is_list else None


def _tried(
    found: LinkedUses, resolver: Resolver, fitting: list[Sense], shapes: list[Shape]
) -> tuple[list[Sense], list[Sense]]:
    """Those that the compiler needs renamed, and those of which it cannot tell.

    It cannot clear a literal, which may reach our type by way of `any`.
    """
    if any(each.kind == "object" for each in shapes):
        return [], fitting
    own = {each: shape for each in fitting if (shape := shape_at(found.links, each))}
    literals = [each for each in own if own[each].kind == "object"]
    types = tuple(each for each in own if each not in literals)
    compiles = cache(partial(compiles_with, found, resolver.server, types))
    if compiles(()):
        return [], literals
    if not 0 < len(literals) <= _MOST_LITERALS or not compiles(tuple(literals)):
        return [], fitting
    needed = [each for each in literals if not compiles(tuple(e for e in literals if e != each))]
    return needed, [each for each in literals if each not in needed]


def _fits(found: LinkedUses, rival: Sense, shapes: list[Shape]) -> bool:
    """Whether its type could stand in for one of ours, or the other way round."""
    links, node = found.links, found.links.node(rival)
    own = [links.node(each) for each in found.declared if each.is_key]
    shape, is_method = shape_at(links, rival), None not in map(arity_of, own)
    if not shape or is_private(node) or all(map(is_private, own)):
        return False
    if is_method and holds_no_function(node):
        return False
    if shape.kind == "class_body" and _is_static(node) != all(map(_is_static, own)):
        shapes = [each for each in shapes if each.kind != "class_body"]
    return any(shape.accepts(each) or each.accepts(shape) for each in shapes)


def _is_alike(found: LinkedUses, rival: Sense, shapes: list[Shape]) -> bool:
    """Whether it is a method of a sibling class, or one that takes the same arguments."""
    links, shape = found.links, shape_at(found.links, rival)
    arities = [arity_of(links.node(each)) for each in found.declared if each.is_key]
    is_sibling = shape and any(shape.bases & each.bases for each in shapes)
    arity = arity_of(links.node(rival))
    return arity is not None and bool(is_sibling or arity in arities)


def _is_static(key: Node) -> bool:
    return bool(key.parent and has_token(key.parent, "static"))


def _has_changing_receiver(use: Occurrence) -> bool:
    """In JavaScript, a variable has the type of its first value, whatever it is set to later."""
    receiver = keys.object_of(use.node) if use.node else None
    if use.document.name.endswith(TYPED) or not receiver or receiver.type != "identifier":
        return False
    binding = binding_at(use.document, receiver)
    others = uses_of(use.document, binding) if binding else ()
    return any(each.node and is_assigned(each.node) for each in others)
