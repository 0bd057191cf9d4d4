"""Which occurrences of one word mean the same thing.

Scopes and imports link variables. The server links members and globals: its own rename alone
stops at re-exports, and at CommonJS.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.jsdoc import binding_in_doc, role_in_doc
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import (
    COMPONENTS,
    field,
    kind,
    parent_if,
    parts,
    script_of,
    start_of,
)
from neovain.references.languages.javascript.scopes import (
    Binding,
    binding_at,
    is_variable,
    overloaded_with,
    top_binding,
)
from neovain.references.languages.javascript.specifiers import declarations_beside
from neovain.references.languages.javascript.statements import (
    WHOLE,
    exports,
    imported,
    is_exports_object,
    statements,
)
from neovain.references.occurrences import Location, Occurrence, occurrences
from neovain.references.servers.server import Server
from neovain.store.paths import is_under
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


class Sense(NamedTuple):
    """An occurrence as a variable, or as a key. `{ id }` has both senses."""

    location: Location
    is_key: bool


class Links:
    """A graph of senses. One that is no occurrence lies outside the project."""

    def __init__(self, modules: Modules, word: str, documents: Iterable[Document]) -> None:
        self.modules, self.word = modules, word
        self.found: dict[Sense, Occurrence] = {}
        self.unknown: dict[Sense, None] = {}
        """Those that nothing has explained so far, in order."""
        self.declared: set[Sense] = set()
        self.modules_named: dict[Sense, str] = {}
        """For each key that names an export, the module's specifier."""
        self.refusal = ""
        self._edges: defaultdict[Sense, set[Sense]] = defaultdict(set)
        self._by_owner: dict[tuple[str, str], Sense] = {}
        self._asked: set[Sense] = set()
        for document in documents:
            for each in occurrences(script_of(document), word):
                self._add(each._replace(document=document))
        for sense, each in self.found.items():
            link = self._link_key if sense.is_key else self._link_variable
            if not link(sense, each, self.node(sense)):
                self.unknown[sense] = None

    def node(self, sense: Sense) -> Node:
        """For a quoted key, its string."""
        each = self.found[sense]
        node = keys.quoted_key(each) if each.role == "text" else None
        assert each.node
        return node or each.node

    def group(self, start: Sense) -> set[Sense]:
        group, pending = {start}, [start]
        while pending:
            new = self._edges[pending.pop()] - group
            group |= new
            pending += new
        return group

    def join(self, one: Sense, other: Sense) -> None:
        self._edges[one].add(other)
        self._edges[other].add(one)

    def ask_definitions(self, server: Server) -> None:
        """For all that is unknown."""
        server.open(dict.fromkeys(e.document for e in self.found.values() if _is_readable(e)))
        asked = [each for each in self.unknown if _is_readable(self.found[each])]
        answers = server.definitions([self.found[each] for each in asked])
        for sense, locations in zip(asked, answers, strict=True):
            if kind(self.found[sense].node) == "shorthand_property_identifier":
                if len(locations) < 2:  # one answer is the variable's
                    self.declared.add(sense)
                    continue
                del self.unknown[sense]
                locations = [each for each in locations if self._is_typed_member(each)]
                self.declared.update([] if locations else [sense])
            if sense in self.modules_named:  # an import that leads nowhere answers with itself
                own = {each.location for each in self.group(sense)}
                locations = [each for each in locations if each not in own]
            for other in self._senses_at(locations, server.root):
                self.unknown.pop(sense, None)
                self.join(sense, other)
                if other in self.found and other.is_key:
                    self.declared.add(other)

    def ask_family(self, server: Server, start: Sense) -> None:
        """Link a member to what it overrides or implements, and to what does that to it."""
        while asked := self._heads(self.group(start)):
            self._asked.update(asked)
            found, stand_in = [self.found[each] for each in asked], f"{self.word}Zq9"
            for answer in server.ask_at("textDocument/rename", found, newName=stand_in):
                self.refusal = answer.get("error", {}).get("message") or self.refusal
                for uri, edits in ((answer.get("result") or {}).get("changes") or {}).items():
                    own = (e for e in edits if not e["newText"].startswith(f"{self.word}:"))
                    for location in (server.location(uri, each["range"]) for each in own):
                        for other in self._senses_at([location], server.root):
                            self.unknown.pop(other, None)
                            self.join(start, other)

    def _is_typed_member(self, location: Location) -> bool:
        each = self.found.get(Sense(location, True))
        return bool(each and parent_if(each.node, "property_signature method_signature"))

    def _heads(self, group: set[Sense]) -> list[Sense]:
        """Where to ask. At a shorthand, the server would answer for the variable."""
        own = sorted(each for each in group if each in self.found and each.is_key)
        own = [each for each in own if _is_readable(self.found[each])]
        usable = [each for each in own if not keys.is_shorthand(self.node(each))]
        heads = [each for each in usable if each in self.declared] or usable[:1]
        return [each for each in heads if each not in self._asked]

    def _senses_at(self, locations: list[Location], root: str) -> list[Sense]:
        """The answer for a call also holds the function that a member was set to."""
        # The server's place for `#name` and `"name"` is one column early.
        near = [each._replace(column=each.column + by) for each in locations for by in (0, 1)]
        for is_key in (True, False):
            if senses := [sense for each in near if (sense := Sense(each, is_key)) in self.found]:
                return senses
        return [Sense(each, True) for each in locations if _is_foreign(each.path, root)]

    def _add(self, each: Occurrence) -> None:
        if each.role == "name" and each.node:
            as_variable, as_key = is_variable(each.node), keys.is_key(each.node)
            as_key = as_key or keys.is_parameter_property(each.node)
        else:
            role = role_in_doc(each)
            as_variable, as_key = role == "variable", role == "key" or bool(keys.quoted_key(each))
        if as_variable:
            self.found[Sense(each.location, False)] = each
        if as_key:
            self.found[Sense(each.location, True)] = each

    def _link_variable(self, sense: Sense, each: Occurrence, node: Node) -> bool:
        document = each.document
        binding = binding_in_doc(each) if each.role == "text" else binding_at(document, node)
        if not binding:
            return False
        self.join(sense, _sense_of(binding))
        if each not in binding.declarations:
            return True
        self._join_declared(sense, document)
        if function := overloaded_with(node):
            self.join(sense, self._by_owner.setdefault((document.path, function), sense))
        value = field(parent_if(node, "variable_declarator", "name"), "value")
        if kind(value) in ("function_expression", "class"):
            self._join_node(sense, document, field(value, "name"))
        elif value and keys.module_named(document, field(value, "object")):
            return self._join_node(sense, document, field(value, "property")) or self._declare(
                sense
            )
        if binding.is_top_level and self.word in imported(document):
            statement, name = imported(document)[self.word]
            if name.original == self.word:
                return True
            if self._join_default(sense, document, statement.specifier, name.original):
                return True
        return self._declare(sense)

    def _link_key(self, sense: Sense, each: Occurrence, node: Node) -> bool:
        document, twin = each.document, Sense(sense.location, False)
        specifier = keys.module_holding(document, node)
        is_exported = is_exports_object(keys.object_of(node) or keys.declaring_list(node))
        if twin in self.found and (specifier or is_exported or not keys.is_shorthand(node)):
            self.join(sense, twin)
            if specifier:
                self.declared.discard(twin)
        if specifier:
            self.modules_named[sense] = specifier
            return self._join_export(sense, document, specifier)
        if outer := parent_if(node, "export_specifier namespace_export"):
            self._link_alias(sense, document, outer)
        elif is_exported:
            self._link_export(sense, document, node)
        elif owner := keys.constructor_of(node):
            self.join(sense, self._by_owner.setdefault((document.path, owner), sense))
            if keys.assignment_to(node) or keys.declaring_list(node):
                self._declare(sense)
        return bool(outer or is_exported) or sense in self.declared

    def _link_alias(self, sense: Sense, document: Document, specifier: Node) -> None:
        if specifier.type == "export_specifier" and not field(specifier, "alias"):
            return
        original = field(specifier, "name")
        source = original and keys.module_holding(document, original)
        if not (source and self._join_default(sense, document, source, text_of(original))):
            self._declare(sense)

    def _link_export(self, sense: Sense, document: Document, key: Node) -> None:
        """In CommonJS, a variable that is exported under its own name is one thing with it."""
        self.join(sense, self._by_owner.setdefault((document.path, WHOLE), sense))
        value = field(keys.assignment_to(key), "right") or field(key.parent, "value")
        if kind(value) in ("function_expression", "class", "member_expression"):
            is_passed_on = keys.module_named(document, field(value, "object"))
            value = field(value, "property" if is_passed_on else "name")
        is_set = keys.assignment_to(key) or keys.declaring_list(key)
        if is_set and not (keys.is_shorthand(key) or self._join_node(sense, document, value)):
            self._declare(sense)

    def _join_declared(self, sense: Sense, document: Document) -> None:
        """An export is one thing with its declaration in the .d.ts file beside it."""
        export, path = exports(document).get(self.word), declarations_beside(document.path)
        is_exported = export and export.local == self.word
        top = top_binding(document, self.word) if is_exported and path else None
        if top and _sense_of(top) == sense and (other := self.modules.project.document(path)):
            declared = exports(other).get(self.word)
            self._join_node(sense, other, declared.node if declared else None)

    def _join_export(self, sense: Sense, importer: Document, specifier: str) -> bool:
        module = self.modules.module(importer, specifier)
        if not module and self.modules.is_foreign(importer.path, specifier):
            self.join(sense, Sense(Location(specifier, 0, 0), True))
            return True
        exporter = self.modules.exporter(module, self.word) if module else None
        nodes = _exporting(exporter, self.word) if exporter else ()
        return bool(exporter) and any(
            self._join_node(sense, exporter, n) for n in nodes if exporter
        )

    def _join_default(self, sense: Sense, importer: Document, specifier: str, name: str) -> bool:
        """A default export that is imported under its own name is renamed with it."""
        if name not in ("default", WHOLE) or importer.name.endswith(COMPONENTS):
            return False
        origin = self.modules.origin_of_import(importer, specifier, name)
        module = self.modules.project.document(origin.path) if origin.name == self.word else None
        binding = top_binding(module, self.word) if module else None
        if binding:
            self.join(sense, _sense_of(binding))
        return bool(binding)

    def _join_node(self, sense: Sense, document: Document, node: Node | None) -> bool:
        if not node or not node.type.endswith("identifier") or text_of(node) != self.word:
            return False
        other = Sense(Location(document.path, *start_of(document, node)), keys.is_key(node))
        if is_joined := other in self.found or not self.modules.is_built(document):
            self.join(sense, other)
        return is_joined

    def _declare(self, sense: Sense) -> bool:
        self.declared.add(sense)
        return True


def _sense_of(binding: Binding) -> Sense:
    return Sense(binding.declarations[0].location, False)


def _exporting(module: Document, name: str) -> Iterator[Node | None]:
    """Where a module spells the name of one of its exports."""
    if name in exports(module):
        yield exports(module)[name].node
    for statement in statements(module):
        for each in statement.names if statement.form == "export" else ():
            if each.alias == name:
                yield parts(each.node if statement.braces else parts(each.node)[0])[-1]


def _is_readable(occurrence: Occurrence) -> bool:
    return not occurrence.document.name.endswith(COMPONENTS)


def _is_foreign(path: str, root: str) -> bool:
    return not is_under(path, root) or "node_modules" in path[len(root) :].split(os.sep)
