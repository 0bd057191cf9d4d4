"""What breaks while modules load: a name that is used before its declaration has run."""

from collections.abc import Iterator
from typing import NamedTuple

from neovain.references.languages.javascript.modules import Modules, Origin
from neovain.references.languages.javascript.nodes import (
    CLASSES,
    FUNCTIONS,
    TYPED,
    ancestors,
    field,
    has_token,
    kind,
    parent_if,
    parts,
    statement_of,
)
from neovain.references.languages.javascript.scopes import (
    binding_at,
    is_declaration,
    is_variable,
    meaning_of,
    top_binding,
    uses_of,
)
from neovain.references.languages.javascript.statements import WHOLE, Statement, statements
from neovain.syntax.document import Document, per_text
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, text_of
from neovain.system.deadline import checkpoint

_NEVER_RUN = words("""import_statement export_clause type_annotation type_arguments type_parameters
    interface_declaration type_alias_declaration ambient_declaration function_signature type_query
    implements_clause""")
_FIELDS = ("field_definition", "public_field_definition")


class Use(NamedTuple):
    """A top-level name that some code needs as soon as it runs."""

    name: str
    is_called: bool
    member: str
    """What it reads of it, if anything."""


class EarlyUse(NamedTuple):
    """A module that needs a name before that is set."""

    user: str
    origin: Origin


class Loading:
    """A model of the order in which modules run, for one state of a project."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._loads: dict[str, list[tuple[str, Statement]]] = {}
        self._needs: dict[Document, dict[Origin, int]] = {}

    def loads(self, path: str) -> list[tuple[str, Statement]]:
        """The modules that one imports at run time, in order."""
        if path not in self._loads:
            checkpoint()
            document = self.modules.project.document(path)
            self._loads[path] = [
                (module.path, each)
                for each in (statements(document) if document else ())
                if document and (module := self.modules.module(document, each.specifier))
                if not module.name.endswith(".d.ts") and self._is_kept(document, each)
            ]
        return self._loads[path]

    def reached(self, start: str) -> set[str]:
        """It holds `start` only if that is in a cycle."""
        found, pending = set[str](), [start]
        while pending:
            new = {path for path, _ in self.loads(pending.pop())} - found
            found |= new
            pending += new
        return found

    def early_uses(self, entry: str) -> list[EarlyUse]:
        """What breaks if one module is loaded first."""
        found, done, started = list[EarlyUse](), set[str](), {entry}
        stack, has_cycle = [(entry, iter(self.loads(entry)))], False
        while stack:
            path, pending = stack[-1]
            other, statement = next(pending, (None, None))
            if other is None or statement is None:
                stack.pop()
                done.add(path)
                document = self.modules.project.document(path) if has_cycle else None
                needed = self.needs(document) if document else ()
                found += [EarlyUse(path, each) for each in needed if each.path not in done]
            elif other not in started:
                started.add(other)
                stack.append((other, iter(self.loads(other))))
            elif other not in done:
                has_cycle = True
                if statement.form == "require":  # it takes what is there at that moment
                    found += [EarlyUse(path, Origin(other, each.alias)) for each in statement.names]
        return found

    def misplaced(self, document: Document) -> list[EarlyUse]:
        """The names that a file needs above their own declarations."""
        found = []
        for origin, offset in self.needs(document).items():
            binding = top_binding(document, origin.name) if origin.path == document.path else None
            nodes = [each.node for each in binding.declarations if each.node] if binding else []
            if nodes and all(e.start_byte > offset and not _is_hoisted(e) for e in nodes):
                found.append(EarlyUse(document.path, origin))
        return found

    def needs(self, document: Document) -> dict[Origin, int]:
        """What a module uses while it loads, also through calls, with where it first does."""
        if document not in self._needs:
            needs: dict[Origin, int] = {}
            seen: set[tuple[Document, Node]] = set()
            for statement in parts(document.root):
                for origin in self.needed_by(document, statement, seen):
                    needs.setdefault(origin, statement.end_byte)
            self._needs[document] = needs
        return self._needs[document]

    def needed_by(
        self, document: Document, statement: Node, seen: set[tuple[Document, Node]]
    ) -> Iterator[Origin]:
        pending = [] if statement.type in FUNCTIONS else [(document, statement)]
        while pending:
            document, node = pending.pop()
            for use in _uses_in(document, node):
                origin = self.modules.origin(document, use.name)
                if origin.name == WHOLE and use.member:
                    origin = self.modules.origin_of_export(origin.path, use.member)
                module = self.modules.project.document(origin.path)
                binding = top_binding(module, origin.name) if module and module.language else None
                if not (module and binding):
                    continue
                nodes = [each.node for each in binding.declarations if each.node]
                # Compiled to CommonJS, not even a function is there before its module has run.
                if module.name.endswith(TYPED) or not all(map(_is_hoisted, nodes)):
                    yield origin
                for code in (one for each in nodes for one in _run_by(use, each)):
                    if (module, code) not in seen:
                        seen.add((module, code))
                        pending.append((module, code))

    def _is_kept(self, document: Document, statement: Statement) -> bool:
        """The compiler drops an import that only gives types."""
        if statement.is_type:
            return False
        if statement.form != "import" or not (statement.names and document.name.endswith(TYPED)):
            return True
        if self.modules.configs.options(document.path).get("verbatimModuleSyntax"):
            return True
        return any(not e.is_type and _is_used_as_value(document, e.alias) for e in statement.names)


def _is_used_as_value(document: Document, name: str) -> bool:
    binding = top_binding(document, name)
    nodes = (each.node for each in uses_of(document, binding)) if binding else ()
    used = (each for each in nodes if each and meaning_of(each) != "type")
    return any(all(outer.type != "type_query" for outer in ancestors(each)) for each in used)


def _is_hoisted(name: Node) -> bool:
    is_imported = statement_of(name).type == "import_statement"
    return is_imported or "function" in kind(name.parent) or kind(name.parent) in _NEVER_RUN


@per_text
def _uses_in(document: Document, start: Node) -> list[Use]:
    """Not in the functions that it only defines. One that it passes on may be called at once."""
    found, pending, seen = [], [start], {start}
    while pending:
        node = pending.pop()
        if node.type in _NEVER_RUN or (node != start and _is_deferred(node)):
            pending += [each for each in parts(node) if each.type == "decorator"]
        elif is_variable(node):
            is_value = meaning_of(node) != "type" and not is_declaration(node)
            if is_value and (binding := binding_at(document, node)) and binding.is_top_level:
                access = parent_if(node, "member_expression", "object")
                member = text_of(field(access, "property"))
                found.append(Use(text_of(node), _is_called(access or node), member))
        elif node.type == "this" and (access := parent_if(node, "member_expression")):
            body = next((e for e in ancestors(node) if e.type in ("class_body", "object")), None)
            methods = set(_members(body, text_of(field(access, "property")))) - seen
            seen |= methods
            pending += [part for each in methods for part in parts(each) if each.type in FUNCTIONS]
        else:
            pending += node.named_children
    return found


def _is_deferred(node: Node) -> bool:
    if node.type in _FIELDS:
        return not has_token(node, "static")
    return node.type in FUNCTIONS and not (_is_called(node) or kind(node.parent) == "arguments")


def _is_called(node: Node) -> bool:
    node = parent_if(node, "parenthesized_expression") or node
    calls = "call_expression new_expression decorator"
    return bool(parent_if(node, calls))


def _run_by(use: Use, name: Node) -> list[Node]:
    """The code that a call of a declared name runs."""
    value = field(name.parent, "value") or name.parent
    if not (use.is_called and value):
        return []
    if value.type in FUNCTIONS:
        return [value] if use.member in ("", "call", "apply") else []
    body = field(value, "body") if value.type in CLASSES else value
    if use.member:
        return [field(each, "value") or each for each in _members(body, use.member)]
    return [*_members(body, "constructor"), *(each for each in parts(body) if each.type in _FIELDS)]


def _members(body: Node | None, name: str) -> list[Node]:
    return [e for e in parts(body) if text_of(field(e, "name") or field(e, "key")) == name]
