"""Sort every occurrence of a word into ours, another's and unsure."""

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.links import Links, Sense
from neovain.references.languages.javascript.members import (
    link_strings,
    suspect_members,
)
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import (
    ancestors,
    kind,
    parent_if,
)
from neovain.references.languages.javascript.rivals import link_statics
from neovain.references.languages.javascript.scopes import (
    binding_at,
    is_declaration,
    is_namespace,
)
from neovain.references.languages.javascript.statements import exports, form_of, imported
from neovain.references.languages.javascript.templates import (
    suspect_generated_code,
    suspect_templates,
)
from neovain.references.languages.javascript.unresolved import suspect_imports
from neovain.references.occurrences import Occurrence, names
from neovain.references.resolver import Resolver
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node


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
        link_strings(LinkedUses(start, sense, links))
        link_statics(LinkedUses(start, sense, links))
    found = LinkedUses(start, sense, links)
    found.is_member = is_member
    if found.foreign or links.refusal or not found.definitions:
        return found
    found.suspect_declarations()
    if is_member:
        suspect_members(found, resolver)
    else:
        suspect_imports(found)
    suspect_templates(found, documents)
    if is_member:
        suspect_generated_code(found, documents)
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
    is_own = kind(keys.object_of(key)) == "this" or keys.constructor_of(key)
    return bool(keys.assignment_to(key) and is_own)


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
