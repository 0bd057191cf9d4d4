"""The other names by which a function or a constructor is called."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.keys import is_shorthand, owner_of_this
from neovain.references.languages.javascript.nodes import (
    CLASSES,
    ancestors,
    field,
    kind,
    parent_if,
    parts,
    script_of,
    start_of,
)
from neovain.references.languages.javascript.signatures.lists import call_of, signatures_of
from neovain.references.languages.javascript.signatures.values import (
    EXPRESSIONS,
    given_to,
    holder_of,
    target_of,
    unwrapped,
    whole_of,
)
from neovain.references.languages.javascript.statements import (
    WHOLE,
    exports,
    is_exports_object,
    loaded_by,
    statements,
)
from neovain.references.occurrences import Location, Occurrence, occurrences, receiver_of
from neovain.references.signatures.family import Obstacle
from neovain.references.signatures.reader import AS_VALUE, merge, not_a_function
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

if TYPE_CHECKING:
    from neovain.references.languages.javascript import JavascriptResolver


class Aliases:
    """Follows imports and exports under other names, plain variables, and subclasses."""

    def __init__(self, resolver: "JavascriptResolver", uses: Uses) -> None:
        self._resolver, self._modules = resolver, resolver.modules()
        self.obstacles: dict[Occurrence, Obstacle] = {}
        self._links: set[Location] = set()
        """Where one of its names hands it to another."""
        self._classes: list[Node] = []
        """Those that have this constructor."""
        self._is_replaced = False
        """Whether a subclass has one of its own."""
        self.uses = self._first(uses)
        self._followed = {uses.start}
        for each in self.uses.sure:  # which grows
            for alias in [e for e in self._aliases(each) if e not in self._followed]:
                self._followed.add(alias)
                if alias not in self.uses.sure or is_shorthand(alias.node):
                    merge(self.uses, resolver.uses(alias))
        if self._classes:
            self._add_own_class()

    def is_link(self, use: Occurrence) -> bool:
        """Or a variable or a field that has no function yet."""
        holder = holder_of(use)
        is_empty = holder and text_of(given_to(use)) in ("", "null", "undefined")
        return use.location in self._links or bool(is_empty and not field(holder, "type"))

    def _first(self, uses: Uses) -> Uses:
        start = uses.start
        if start.word == "constructor" and start.node and signatures_of(start):
            owner = owner_of_this(start.node)
            if not (name := _name_of(start.document, owner)):
                raise EditFailed("bad_target", "the class of that constructor has no name")
            uses = self._resolver.uses(name)
        for each in [e for e in [uses.start, *uses.definitions] if e in uses.definitions]:
            if signatures_of(each):
                uses.start = each
                return uses
            for node in (each.node and each.node.parent, unwrapped(given_to(each))):
                if node and node.type in CLASSES:
                    return self._of_class(uses, each, node)
        raise not_a_function(uses)

    def _of_class(self, uses: Uses, name: Occurrence, node: Node) -> Uses:
        if not _constructors(name.document, node):
            hint = (
                f"name the class that it inherits one from, or add one with `:Append {name.word}`"
            )
            raise EditFailed("bad_target", f"{name.word} has no constructor of its own", hint)
        uses.start = _constructors(name.document, node)[0]
        return uses

    def _aliases(self, use: Occurrence) -> Iterator[Occurrence]:
        document, node = use.document, use.node
        if not node:
            return
        outer, value = node.parent, unwrapped(given_to(use))
        for owner in (outer if field(outer, "name") == node else None, value):
            if owner and owner.type in CLASSES and owner not in self._classes:
                self._classes.append(owner)
                self.uses.sure += _constructors(document, owner)
        is_class = kind(outer).endswith("class_declaration") or kind(value) == "class"
        self._links.update([use.location] if is_class else [])
        if value and value.type in EXPRESSIONS.split() and (inner := field(value, "name")):
            yield _at(document, inner)
        if parent_if(whole_of(use), "extends_clause class_heritage"):
            yield from self._subclass(use)
        elif alias := self._alias(use):
            self._links.update([use.location, alias.location])
            yield alias
        elif value and (loaded_by(value) or loaded_by(field(value, "object"))):
            self._links.add(use.location)
        for export in exports(document).values():
            is_it = export.local == use.word or _is_whole_export(use)
            is_ours = is_it and export.statement in ancestors(node)
            if export.name in ("default", WHOLE) and is_ours and self._is_exported_at(use):
                self._links.add(use.location)
                yield from self._importers(document, export.name, {document})

    def _is_exported_at(self, use: Occurrence) -> bool:
        """Rather than used within the function that is exported."""
        return not any(e.type in ("statement_block", "class_body") for e in ancestors(use.node))

    def _alias(self, use: Occurrence) -> Occurrence | None:
        document, node = use.document, use.node
        outer = node and node.parent
        if specifier := parent_if(node, "import_specifier export_specifier", "name"):
            new = field(specifier, "alias")
            if text_of(new) == "default" and field([*ancestors(node)][-2], "source"):
                self.obstacles[use] = Obstacle(use, "it is passed on as a default export")
            return _at(document, new) if new and text_of(new) != "default" else None
        if is_shorthand(node):
            return use if kind(outer) == "object_pattern" or is_exports_object(outer) else None
        if entry := parent_if(node, "pair_pattern", "key"):
            variable = field(entry, "value")
            return _at(document, variable) if variable and variable.type == "identifier" else None
        if not (target := target_of(use)) or field(target.parent, "type"):
            return None
        alias = _at(document, field(target, "property") or target)
        is_variable = target.type == "identifier" and kind(target.parent) == "variable_declarator"
        holder = field(target, "object") or (parent_if(target, "pair") or target).parent
        is_ours = any(each.location == alias.location for each in self.uses.sure)
        return alias if is_variable or is_ours or is_exports_object(holder) else None

    def _subclass(self, base: Occurrence) -> Iterator[Occurrence]:
        document = base.document
        node = next(each for each in ancestors(base.node) if each.type in CLASSES)
        if _constructors(document, node):
            self._is_replaced = True
            found = _spelled(document, "super")
            self.uses.sure += [e for e in found if call_of(e) and _owner(e) == node]
        elif name := _name_of(document, node):
            yield name
        else:
            return
        self._links.add(base.location)

    def _importers(self, module: Document, name: str, seen: set[Document]) -> Iterator[Occurrence]:
        """The names that other files give to a default export, or to `module.exports`."""
        for document, specifier, _ in self._modules.importers([module.path]):
            place = _at(document, specifier.node)
            statement = next((e for e in statements(document) if e.source == specifier.node), None)
            whole = [e for e in statement.names if e.original == WHOLE] if statement else []
            for each in statement.names if statement else ():
                if each.original not in ("default", name):
                    continue
                if each.alias in ("", "default") and document not in seen:
                    yield from self._importers(document, "default", seen | {document})
                for alias in _spelled(document, each.alias) if each.alias else ():
                    if each.node in (alias.node, *ancestors(alias.node)):
                        self._links.add(alias.location)
                        yield alias
            is_loose = bool(whole and name != WHOLE) or not statement
            if is_loose and specifier.use in ("import", "mock"):
                loader = specifier.node.parent and specifier.node.parent.parent
                is_member = parent_if(loader, "member_expression", "object")
                if not is_member if name == WHOLE else _spelled(document, "default")[:1]:
                    self.obstacles[place] = Obstacle(place, AS_VALUE)
                    self.uses.sure.append(place)

    def _add_own_class(self) -> None:
        """`new this()` and `new x.constructor()` stand for any subclass too."""
        inherits = any("extends" in text_of(e).partition("{")[0] for e in self._classes)
        for word, text in (("this", "new this"), ("constructor", ".constructor")):
            found = (e for d in self._modules.spelling(text) for e in _spelled(d, word))
            for each in [
                e for e in found if parent_if(whole_of(e), "new_expression", "constructor")
            ]:
                is_own = word == "this" or each.before.endswith("this.")
                if is_own and _owner(each) in self._classes:
                    self.uses.sure.append(each)
                    if self._is_replaced:
                        reason = "it may also reach the constructor of another class"
                        self.obstacles[each] = Obstacle(each, reason, allows_optional=True)
                elif inherits or not is_own:
                    self.uses.unsure[receiver_of(each)].append(each)
                    self.uses.doubts[:1] = ["a class is called without its name"]


def _is_whole_export(use: Occurrence) -> bool:
    return is_exports_object(target_of(use)) or bool(parent_if(whole_of(use), "export_statement"))


def _constructors(document: Document, of: Node) -> list[Occurrence]:
    """With its overloads."""
    found = (field(each, "name") for each in parts(field(of, "body")))
    return [_at(document, each) for each in found if each and text_of(each) == "constructor"]


def _name_of(document: Document, of: Node | None) -> Occurrence | None:
    name = field(parent_if(of, "variable_declarator") or of, "name")
    return _at(document, name) if name else None


def _owner(use: Occurrence) -> Node | None:
    return owner_of_this(use.node) if use.node else None


def _spelled(document: Document, word: str) -> list[Occurrence]:
    """With keywords, and without comments and strings."""
    found = occurrences(script_of(document), word)
    return [each._replace(document=document) for each in found if each.role != "text"]


def _at(document: Document, node: Node) -> Occurrence:
    return Occurrence(document, *start_of(document, node), text_of(node), "name", node)
