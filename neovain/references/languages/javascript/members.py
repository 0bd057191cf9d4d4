"""What else may be a use of a member: untyped receivers, strings and types of its shape."""

import re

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
    ancestors,
    field,
    kind,
    parent_if,
    parts,
)
from neovain.references.languages.javascript.rivals import shape_at, suspect_rivals
from neovain.references.languages.javascript.scopes import (
    binding_at,
)
from neovain.references.languages.javascript.shapes import (
    arity_of,
    owner_name,
)
from neovain.references.languages.javascript.statements import form_of, imported
from neovain.references.occurrences import receiver_of
from neovain.references.resolver import Resolver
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
    shapes = [shape for each in declared if (shape := shape_at(links, each))]
    found.may_inherit = any(each.unknown_bases for each in shapes)
    doubt_callers(found, shapes)
    own = found.start.node and owner_name(found.start.node)
    for each in declared:
        if (owner := owner_name(links.node(each))) not in (own, "{}"):
            found.namesakes[links.found[each]] = owner
    others = [each for each in links.found if each.is_key and each not in found.senses]
    rivals = [each for each in others if each in links.declared]
    untyped = [e for e in others if e in links.unknown and may_be_member(links, e)]
    untyped = [each for each in untyped if not _is_of_another_constructor(found, each)]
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
    namesakes -= suspect_rivals(found, resolver, rivals, shapes, bool(untyped))
    if untyped and namesakes:
        found.doubt("another thing has that name")
    elif untyped and is_builtin_member(name, resolver.program or ""):
        found.doubt("a built-in type has a member of that name")
    elif untyped and (data := _data_with(links.modules, name)):
        found.doubt(f"it is a key in {data}")
    if found.doubts:
        unlike = {receiver_named(links, e) for e in untyped if not _is_likely(found, e)}
        found.likely = [each for each in found.likely if each not in unlike]
    found.likely = [each for each in dict.fromkeys(found.likely) if each in found.unsure]


def _is_likely(found: LinkedUses, use: Sense) -> bool:
    """By the arguments of a call. The read of a field has only its receiver's name to go by."""
    links, node = found.links, found.links.node(use)
    own = [links.node(each) for each in found.declared if each.is_key]
    word = receiver_named(links, use).rpartition(".")[2].lower().strip("_")
    if word == "self" or (len(word) > 2 and any(word in owner_name(e).lower() for e in own)):
        return True
    arities = [each for each in map(arity_of, own) if each is not None]
    call = parent_if(parent_if(node, "member_expression"), "call_expression", "function")
    if not arities:
        return word == "this"
    return bool(call) and bool(parts(field(call, "arguments")) or not min(arities))


def _is_of_another_constructor(found: LinkedUses, use: Sense) -> bool:
    """As `this.size` is in a prototype's method, unless some line links that function to ours."""
    links = found.links
    other = keys.constructor_of(links.node(use))
    if not other or links.declared.isdisjoint(links.group(use)):
        return False
    owners = {owner_name(links.node(each)) for each in found.declared if each.is_key}
    document = links.found[use].document
    lines = (document.lines[row] for row in document.rows_with(other, as_word=True))
    return not any(owner in line for line in lines for owner in owners)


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
