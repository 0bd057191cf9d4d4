"""Sort every occurrence of a word into ours, another's and unsure."""

import os
import re

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.known import CALLED_BY_NAME, is_builtin_member
from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.namespaces import passed_around
from neovain.references.languages.javascript.nodes import (
    COMPONENTS,
    ancestors,
    field,
    has_token,
    kind,
    parent_if,
    parts,
    script_of,
)
from neovain.references.languages.javascript.scopes import (
    binding_at,
    is_declaration,
    is_namespace,
    top_binding,
)
from neovain.references.languages.javascript.shapes import Shape, list_of, owner_name, shape_of
from neovain.references.languages.javascript.specifiers import (
    is_relative,
    package_name,
    split_suffix,
)
from neovain.references.languages.javascript.statements import exports, form_of, imported
from neovain.references.occurrences import Occurrence, names, receiver_of
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses, place
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.text.lines import word_offsets

_GLOBAL_OBJECTS = ("window", "globalThis", "global", "self")
# Inside quotes or braces, or a tag.
_IN_TEMPLATE = r"""(?:="[^"]*|='[^']*|\{[^}]*|</?|use:|^\s*)$"""


class LinkedUses(Uses):
    """Also in which sense each occurrence is the thing's."""

    def __init__(self, start: Occurrence, sense: Sense, links: Links) -> None:
        super().__init__(start)
        self.sense, self.links = sense, links
        self.is_member = self.may_inherit = False
        self.namesakes: dict[Occurrence, str] = {}
        """The like-named members among the unsure, with their owners."""
        self.senses = links.group(sense)
        """The sure ones, and then the unsure ones too."""
        self.foreign = sorted(each.location for each in self.senses if each not in links.found)
        """Where a library declares it."""
        own = sorted(self.senses & links.found.keys())
        self.sure = [*dict.fromkeys(links.found[each] for each in own)] or [start]
        self.declared = [each for each in own if each in links.declared]
        self.definitions = [*dict.fromkeys(links.found[each] for each in self.declared)]

    def suspect(self, receiver: str, sense: Sense) -> None:
        """Make it unsure, with all that is linked to it."""
        group = self.links.group(sense) & self.links.found.keys()
        new = sorted(
            e for e in group if self.senses.isdisjoint([e, Sense(e.location, not e.is_key)])
        )
        self.senses.update(new)
        if new:
            self.unsure[receiver] += dict.fromkeys(self.links.found[each] for each in new)

    def doubt(self, reason: str) -> None:
        self.doubts += [] if reason in self.doubts else [reason]


def uses(resolver: Resolver, modules: Modules, start: Occurrence) -> LinkedUses:
    """A name that its file keeps to itself needs no other file, and no server."""
    if start.word.startswith("#"):
        start = start._replace(column=start.column + 1, word=start.word[1:])
    sense = _sense_of(start)
    found = LinkedUses(start, sense, Links(modules, start.word, [start.document]))
    if _is_private(found):
        return found
    server, documents = resolver.server, [start.document, *modules.spelling(start.word)]
    links = Links(modules, start.word, dict.fromkeys(documents))
    links.ask_definitions(server)
    if is_member := _is_member(LinkedUses(start, sense, links)):
        links.ask_family(server, sense)
        _link_strings(LinkedUses(start, sense, links))
    found = LinkedUses(start, sense, links)
    found.is_member = is_member
    if found.foreign or links.refusal or not found.definitions:
        return found
    if is_member:
        _suspect_members(found, resolver.program or "")
    else:
        _suspect_imports(found)
    _suspect_templates(found, documents, is_member)
    return found


def declarations(document: Document, name: str) -> list[Occurrence]:
    """A key in a literal counts only where nothing else has the name."""
    found, literal_keys = [], []
    for each in names([document], name):
        node = each.node
        if node and kind(keys.declaring_list(node)) == "object":
            literal_keys += [] if keys.is_shorthand(node) else [each]
        elif node and (is_declaration(node) or keys.declaring_list(node) or _is_field(node)):
            found.append(each)
    return found or literal_keys


def _is_field(key: Node) -> bool:
    return bool(keys.assignment_to(key)) and kind(keys.object_of(key)) == "this"


def _sense_of(start: Occurrence) -> Sense:
    """A shorthand counts as a key only where a target can name it so: in a named object."""
    node = start.node
    is_key = bool(node and keys.is_key(node))
    if node and keys.is_shorthand(node):
        declarator = parent_if(parent_if(node, "object"), "variable_declarator")
        is_key = bool(declarator) and all("function" not in e.type for e in ancestors(node))
    return Sense(start.location, is_key)


def _is_private(found: LinkedUses) -> bool:
    links, document = found.links, found.start.document
    if found.foreign or not found.declared or any(each.is_key for each in found.senses):
        return False
    scopes = [binding_at(document, links.node(each)) for each in found.declared]
    if any(each and is_namespace(each.scope) for each in scopes):
        return False
    if not any(each and each.is_top_level for each in scopes):
        return True
    is_exported = any(each.local == found.name for each in exports(document).values())
    return bool(form_of(document)) and not is_exported and found.name not in imported(document)


def _is_member(found: LinkedUses) -> bool:
    """Rather than a variable, or an export."""
    if not found.declared:
        return found.sense.is_key and found.sense not in found.links.modules_named
    exported = {export.node for e in found.definitions for export in exports(e.document).values()}
    nodes = (found.links.node(each) for each in found.declared if each.is_key)
    return any(
        e not in exported and not parent_if(e, "export_specifier namespace_export") for e in nodes
    )


def _link_strings(found: LinkedUses) -> None:
    """The server leaves `Pick<Job, "run">` and `spyOn(Job.prototype, "run")`."""
    links = found.links
    owners = {owner_name(links.node(each)) for each in found.declared if each.is_key}
    for each in [*links.unknown]:
        if links.node(each).type == "string" and _receiver(links, each) in owners:
            links.join(found.sense, each)


def _suspect_members(found: LinkedUses, program: str) -> None:
    links, name = found.links, found.name
    if found.start.before.endswith("#"):
        return
    declared = [each for each in found.declared if each.is_key]
    shapes = [shape for each in declared if (shape := _shape(links, each))]
    found.may_inherit = any(each.unknown_bases for each in shapes)
    _doubt_callers(found, shapes)
    others = [each for each in links.found if each.is_key and each not in found.senses]
    rivals = [each for each in others if each in links.declared]
    untyped = [e for e in others if e in links.unknown and _may_be_member(links, e)]
    for each in untyped:
        node, receiver = links.node(each), _receiver(links, each)
        found.suspect(receiver, each)
        if any(_is_copied_to(links.node(one), node) for one in declared):
            found.doubt(f"it is copied from {receiver}.{name}, which may be a caller's data")
        elif node.type != "string" or keys.is_plain_key(node):
            found.likely.append(receiver)
        else:
            found.doubt("a string spells it")
    namesakes = [e for e in others if links.found[e].role == "name" and e not in untyped]
    for each in rivals:
        shape, owner = _shape(links, each), owner_name(links.node(each))
        fits = shape and any(shape.accepts(own) or own.accepts(shape) for own in shapes)
        is_sibling = bool(untyped and shape and any(shape.bases & own.bases for own in shapes))
        if (fits or untyped) and links.group(each) <= links.found.keys():
            found.suspect(owner, each)
            found.namesakes[links.found[each]] = owner
            found.likely += [owner] if fits or is_sibling else []
            if is_sibling:
                namesakes = [one for one in namesakes if one not in links.group(each)]
            elif fits:
                found.doubt(f"{owner} at {place(links.found[each])} has the same shape")
    if untyped and namesakes:
        found.doubt("another thing has that name")
    elif untyped and is_builtin_member(name, program):
        found.doubt("a built-in type has a member of that name")
    elif untyped and (data := _data_with(links.modules, name)):
        found.doubt(f"it is a key in {data}")
    found.likely = [each for each in dict.fromkeys(found.likely) if each in found.unsure]


def _doubt_callers(found: LinkedUses, shapes: list[Shape]) -> None:
    """Code that the server cannot see may call it by its name."""
    if found.name in CALLED_BY_NAME and any(each.kind != "enum_body" for each in shapes):
        found.doubt(f"the runtime may use {found.name} by that name")
    members = [each.node.parent for each in found.definitions if each.node and each.node.parent]
    overrides = all(has_token(each, "override_modifier") for each in members)
    is_unused = len(found.sure) == len(found.definitions)
    for base in (name for each in shapes for name in each.unknown_bases):
        if (overrides or is_unused) and not _is_global(found, base):
            found.doubt(f"it may override a member of {base}")


def _is_global(found: LinkedUses, name: str) -> bool:
    root = re.split(r"\W", name)[0]
    return not any(top_binding(each.document, root) for each in found.definitions)


def _shape(links: Links, sense: Sense) -> Shape | None:
    body = list_of(links.node(sense))
    is_list = body and body.type != "statement_block"
    return shape_of(links.modules, links.found[sense].document, body) if body and is_list else None


def _may_be_member(links: Links, sense: Sense) -> bool:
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
    if not root or root.type != "identifier" or text_of(root) in _GLOBAL_OBJECTS:
        return True
    if not (binding := binding_at(document, root)):
        return document.name.endswith(COMPONENTS) or not form_of(document)
    source = imported(document).get(text_of(root)) if binding.is_top_level else None
    return not (source and links.modules.is_foreign(document.path, source[0].specifier))


def _receiver(links: Links, sense: Sense) -> str:
    """For a string, also what stands first in its brackets, as in `Pick<Job, "run">`."""
    node, each = links.node(sense), links.found[sense]
    owner = keys.object_of(node) if kind(node.prev_sibling) != "." else None
    if node.type == "string" and not owner:
        lists = (e for e in ancestors(node) if e.type not in ("literal_type", "union_type"))
        outer = next(lists)
        owner = field(outer, "right") or parts(outer)[0]
    name = re.match(r"[\w$.]+", text_of(owner))
    return name[0].removesuffix(".prototype") if name else receiver_of(each)


def _is_copied_to(declaration: Node, use: Node) -> bool:
    """As in `this.size = options.size`."""
    assignment = keys.assignment_to(declaration) or parent_if(declaration, "pair")
    return assignment is not None and assignment in ancestors(use)


def _data_with(modules: Modules, name: str) -> str | None:
    project = modules.project
    found = project.spelling(f'"{name}":', project.paths([".json"]))
    return found[0].name if found else None


def _suspect_imports(found: LinkedUses) -> None:
    links = found.links
    files = dict.fromkeys(each.document for each in found.sure)
    is_global = any(not form_of(each.document) for each in found.definitions)
    members = []
    for sense in [each for each in links.unknown if links.found[each].role == "name"]:
        each, node = links.found[sense], links.node(sense)
        if specifier := links.modules_named.get(sense):
            if _may_lead_to(links.modules, each.document, specifier, [*files]):
                found.suspect(receiver_of(each), sense)
                found.doubt(f"cannot tell what {specifier} exports")
        elif not sense.is_key or text_of(keys.object_of(node)) in _GLOBAL_OBJECTS:
            if is_global or each.document.name.endswith(COMPONENTS):
                found.suspect(receiver_of(each), sense)
                found.doubt("it may be used as a global")
        elif _may_be_member(links, sense):
            members.append(sense)
    loose = [e for e in links.found if e.is_key and (e in links.declared or e in links.unknown)]
    loose = [e for e in loose if e not in found.senses and links.node(e).type != "comment"]
    exporters = {each.path for each in files if found.name in exports(each)}
    for document, holder in passed_around(links.modules, exporters) if loose else ():
        call = holder.parent if kind(holder.parent) == "arguments" else None
        inside = [each for each in loose if call and call in ancestors(links.node(each))]
        for sense in [*members, *inside]:
            found.suspect(_receiver(links, sense), sense)
            found.doubt(f"{document.name}:{holder.start_point[0] + 1} passes its module around")


def _may_lead_to(
    modules: Modules, importer: Document, specifier: str, files: list[Document]
) -> bool:
    """For an import that cannot be followed, as a bundler's alias or a built file is in the way."""
    if module := modules.module(importer, specifier):
        return module in files or modules.is_built(module) or module.path not in modules.sources
    if is_relative(specifier) or package_name(specifier) in modules.configs.packages:
        return True
    steps = {step for each in files for step in split_suffix(each.path)[0].split(os.sep)[-2:]}
    return specifier.startswith(("@/", "~", "#", "$")) or specifier.rpartition("/")[2] in steps


def _suspect_templates(found: LinkedUses, documents: list[Document], is_member: bool) -> None:
    """What a component spells outside its script."""
    for document in dict.fromkeys(each for each in documents if each.name.endswith(COMPONENTS)):
        script, binding = script_of(document), top_binding(document, found.name)
        is_ours = binding and Sense(binding.declarations[0].location, False) in found.senses
        words = [
            Occurrence(document, row, column, found.name, "name")
            for row in document.rows_with(found.name)
            for column in word_offsets(document.lines[row], found.name, r"[\w$]")
            if script.lines[row][column] == " "
        ]
        words = [each for each in words if re.search(_IN_TEMPLATE, each.before)]
        if not is_member:
            words = [each for each in words if not re.search(r"[\w)\]?]\.$", each.before)]
        if words and (is_member or is_ours or not binding):
            found.unsure[receiver_of(words[0])] += words
            found.doubt("a component's template spells it")
