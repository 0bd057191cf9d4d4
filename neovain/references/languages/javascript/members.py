"""What else may be a use of a member: untyped receivers, strings and types of its shape."""

import re
from functools import cache

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.callers import doubt_callers
from neovain.references.languages.javascript.known import (
    GLOBAL_OBJECTS,
    is_builtin_member,
)
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import (
    COMPONENTS,
    TYPED,
    ancestors,
    field,
    has_token,
    kind,
    parent_if,
    parts,
)
from neovain.references.languages.javascript.scopes import (
    binding_at,
    is_assigned,
    uses_of,
)
from neovain.references.languages.javascript.shapes import (
    Shape,
    arity_of,
    holds_no_function,
    is_private,
    list_of,
    owner_name,
    shape_of,
)
from neovain.references.languages.javascript.statements import form_of, imported
from neovain.references.languages.javascript.trial import compiles_alone
from neovain.references.occurrences import Occurrence, receiver_of
from neovain.references.resolver import Resolver
from neovain.references.uses import place
from neovain.syntax.nodes import Node, text_of


def link_strings(found: LinkedUses) -> None:
    """The server leaves `Pick<Job, "run">` and `spyOn(Job.prototype, "run")`."""
    links = found.links
    owners = {owner_name(links.node(each)) for each in found.declared if each.is_key}
    for each in [*links.unknown]:
        if links.node(each).type == "string" and receiver_named(links, each) in owners:
            links.join(found.sense, each)


def suspect_members(found: LinkedUses, resolver: Resolver) -> None:
    links, name = found.links, found.name
    if found.start.before.endswith("#"):
        return
    declared = [each for each in found.declared if each.is_key]
    shapes = [shape for each in declared if (shape := _shape(links, each))]
    found.may_inherit = any(each.unknown_bases for each in shapes)
    doubt_callers(found, shapes)
    others = [each for each in links.found if each.is_key and each not in found.senses]
    rivals = [each for each in others if each in links.declared]
    untyped = [e for e in others if e in links.unknown and may_be_member(links, e)]
    for each in untyped:
        node, receiver = links.node(each), receiver_named(links, each)
        found.suspect(receiver, each)
        if any(_is_copied_to(links.node(one), node) for one in declared):
            found.doubt(f"it is copied from {receiver}.{name}, which may be a caller's data")
        elif node.type != "string" or keys.is_plain_key(node):
            found.likely.append(receiver)
        else:
            found.doubt("a string spells it")
    namesakes = {e for e in others if links.found[e].role == "name" or e in rivals} - {*untyped}
    namesakes -= _suspect_rivals(found, resolver, rivals, shapes, bool(untyped))
    if untyped and namesakes:
        found.doubt("another thing has that name")
    elif untyped and is_builtin_member(name, resolver.program or ""):
        found.doubt("a built-in type has a member of that name")
    elif untyped and (data := _data_with(links.modules, name)):
        found.doubt(f"it is a key in {data}")
    if untyped and found.doubts and all(arity_of(links.node(each)) is None for each in declared):
        # Unlike a call, the read of a field says nothing of its object.
        owners = {owner_name(links.node(each)).lower() for each in declared}
        unlike = {r for e in untyped if not _resembles(r := receiver_named(links, e), owners)}
        found.likely = [each for each in found.likely if each not in unlike]
    found.likely = [each for each in dict.fromkeys(found.likely) if each in found.unsure]


def _resembles(receiver: str, owners: set[str]) -> bool:
    word = receiver.rpartition(".")[2].lower().strip("_")
    return word in ("this", "self") or (len(word) > 2 and any(word in each for each in owners))


def _suspect_rivals(
    found: LinkedUses, resolver: Resolver, rivals: list[Sense], shapes: list[Shape], is_open: bool
) -> set[Sense]:
    """Other members of that name. `is_open` says that an untyped use may mean any of them.

    A method that takes the same arguments then goes along, which leaves no doubt. Give those.
    """
    links, along = found.links, set[Sense]()
    arities = [arity_of(links.node(each)) for each in found.declared if each.is_key]
    may_be_other = any(map(_has_changing_receiver, found.sure))
    is_static = all(_is_static(links.node(each)) for each in found.declared)
    is_hidden = all(is_private(links.node(each)) for each in found.declared if each.is_key)
    compiles = cache(lambda: compiles_alone(found, resolver.server))
    for each in rivals:
        node, shape, group = links.node(each), _shape(links, each), links.group(each)
        if not group <= links.found.keys():
            continue
        fitting = [own for own in shapes if shape and (shape.accepts(own) or own.accepts(shape))]
        if is_hidden or is_private(node) or (None not in arities and holds_no_function(node)):
            fitting = []
        elif shape and shape.kind == "class_body" and _is_static(node) != is_static:
            fitting = [own for own in fitting if own.kind != "class_body"]
        is_sibling = shape and any(shape.bases & own.bases for own in shapes)
        is_alike = (arity := arity_of(node)) is not None and (is_sibling or arity in arities)
        goes_along = is_alike and (is_open or may_be_other)
        if fitting and shape and not (is_open or goes_along):
            # The compiler misses a member that is optional, and a literal that passes as `any`.
            is_checked = all(
                found.name in e.required and e.kind != "object" for e in (shape, *fitting)
            )
            fitting = [] if is_checked and compiles() else fitting
        if not (fitting or is_open or goes_along):
            continue
        found.suspect(owner := owner_name(node), each)
        found.namesakes[links.found[each]] = owner
        if goes_along:
            along |= group
        elif fitting:
            found.doubt(f"{owner} at {place(links.found[each])} has the same shape")
        found.likely += [owner] if fitting or each in along else []
    return along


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


def _shape(links: Links, sense: Sense) -> Shape | None:
    body = list_of(links.node(sense))
    is_list = body and body.type != "statement_block"
    return shape_of(links.modules, links.found[sense].document, body) if body and is_list else None


def may_be_member(links: Links, sense: Sense) -> bool:
    """Not one of a library's module or of a global such as `process`, nor a word in a comment."""
    node, document = links.node(sense), links.found[sense].document
    if (
        sense in links.declared
        or node.type == "comment"
        or parent_if(node, "import_specifier export_specifier")
    ):
        return False
    if attribute := parent_if(node, "jsx_attribute"):
        root = keys.root_of(field(attribute.parent, "name"))
    else:
        root = keys.root_of(keys.object_of(node))
    if not root or root.type != "identifier" or text_of(root) in GLOBAL_OBJECTS:
        return True
    if not (binding := binding_at(document, root)):
        return document.name.endswith(COMPONENTS) or not form_of(document)
    source = imported(document).get(text_of(root)) if binding.is_top_level else None
    return not (source and links.modules.is_foreign(document.path, source[0].specifier))


def receiver_named(links: Links, sense: Sense) -> str:
    """For a string, also what stands first in its brackets, as in `Pick<Job, "run">`."""
    node, each = links.node(sense), links.found[sense]
    owner = keys.object_of(node) if kind(node.prev_sibling) != "." else None
    if node.type == "string" and not owner:
        lists = (e for e in ancestors(node) if e.type not in ("literal_type", "union_type"))
        outer = next(lists)
        owner = field(outer, "right") or parts(outer)[0]
    name = re.fullmatch(r"([\w$.]+)(?:<.*>)?", text_of(owner))
    return name[1].removesuffix(".prototype") if name else receiver_of(each)


def _is_copied_to(declaration: Node, use: Node) -> bool:
    """As in `this.size = options.size`."""
    assignment = keys.assignment_to(declaration) or parent_if(declaration, "pair")
    return assignment is not None and assignment in ancestors(use)


def _data_with(modules: Modules, name: str) -> str | None:
    project = modules.project
    found = project.spelling(f'"{name}":', project.paths([".json"]))
    return found[0].name if found else None
