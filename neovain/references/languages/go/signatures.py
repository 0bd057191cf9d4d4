"""Go's parameter lists and calls."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from neovain.references.languages.go import source
from neovain.references.languages.go.packages import Package
from neovain.references.languages.go.scopes import local_declaration
from neovain.references.languages.go.source import is_field, node_of
from neovain.references.occurrences import Location, Occurrence, names
from neovain.references.signatures.family import (
    Argument,
    Call,
    Obstacle,
    Parameter,
    Part,
    Signature,
)
from neovain.references.signatures.lists import ItemList
from neovain.references.signatures.reader import AS_VALUE, SignatureReader, not_a_function
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, follow, text_of
from neovain.syntax.points import TextEdit

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

_FUNCTIONS = words("function_declaration method_declaration method_elem")
# With type arguments, the grammar may take a function for a type, or for an array.
_CALLEE_FIELDS = {
    "selector_expression": "field",
    "qualified_type": "name",
    "generic_type": "type",
    "index_expression": "operand",
    "type_instantiation_expression": "type",
}


class GoSignatures(SignatureReader):
    resolver: "GoResolver"
    effects = words("call_expression <-")

    def widened(self, uses: Uses) -> Uses:
        starts = [each for each in [uses.start, *uses.definitions] if each in uses.definitions]
        if not (own := next(filter(None, map(_signature, starts)), None)):
            raise not_a_function(uses)
        self._own, uses.start = own, own.name
        return uses

    def parts_at(self, occurrence: Occurrence) -> Iterator[Part]:
        if occurrence.role != "name":
            return
        if signature := _signature(occurrence):
            yield signature
            if signature.function.type != "method_elem" and not signature.body:
                yield Obstacle(occurrence, "its body is not written in Go")
            if occurrence.word in ("main", "init") and not follow(signature.function, "receiver"):
                yield Obstacle(occurrence, "Go itself calls it")
        elif listed := _arguments_after(node_of(occurrence)):
            yield self._call(occurrence, ItemList(occurrence.document, listed))
        else:
            yield Obstacle(occurrence, AS_VALUE)

    def parameter(self, text: str) -> Parameter | None:
        found = _parameters(self.parsed("func f() {}", text, "go"))
        return found[0] if len(found) == 1 else None

    def argument(self, text: str) -> Argument | None:
        listed = self.parsed("var _ = f()", text, "go")
        found = listed.named_children if listed else []
        return _argument(found[0]) if len(found) == 1 else None

    def spread(self, rest: Parameter) -> str:
        return f"{rest.name}..."

    def spelled(self, new: Parameter, signature: Signature) -> str:
        """Either all parameters have names, or none has."""
        text = text_of(new.node)
        if not signature.parameters or bool(new.name) == bool(signature.parameters[0].name):
            return text
        return text.removeprefix(new.name).lstrip() if new.name else f"_ {text}"

    def removing(self, signature: Signature, parameter: Parameter) -> list[TextEdit]:
        """The others of `a, b int` keep the type."""
        document, group = signature.name.document, parameter.node.children_by_field_name("name")
        if len(group) < 2:
            return super().removing(signature, parameter)
        at = [*map(text_of, group)].index(parameter.name)
        if at:
            start, end = group[at - 1].end_point, group[at].end_point
        else:
            start, end = group[0].start_point, group[1].start_point
        return [(document.point(start), document.point(end), "")]

    def variables(self, document: Document, name: str) -> list[Occurrence]:
        is_member = self.resolver.packages.is_member
        found = [e for e in names([document], name) if not is_member(document, node_of(e))]
        return [each for each in found if not each.after.startswith(":") or each.after[1:2] == "="]

    def declared_at(self, found: list[Occurrence]) -> list[list[Location]]:
        """gopls is asked about all but the local ones, which it may not see on this platform."""
        local = [local_declaration(each.document, node_of(each)) for each in found]
        others = [each for each, node in zip(found, local, strict=True) if not node]
        answers = iter(super().declared_at(others))
        return [
            [source.occurrence_of(each.document, node).location] if node else next(answers)
            for each, node in zip(found, local, strict=True)
        ]

    def import_for(self, home: Document, document: Document, name: str) -> str | None:
        packages = self.resolver.packages
        item = packages.imported(home).get(name)
        spelled = [each for each in names([document], name) if each.after.startswith(".")]
        is_lacking = any(not packages.meaning(document, node_of(each)) for each in spelled)
        return f"import {item}" if item and is_lacking else None

    def has_effects(self, node: Node) -> bool:
        return super().has_effects(node) or text_of(node).startswith("<-")

    def _call(self, name: Occurrence, items: ItemList) -> Call | Obstacle:
        arguments, own = [*map(_argument, items.nodes)], self._own
        receivers = int(self._is_method_expression(name, len(arguments)))
        is_lone_call = [each.node.type for each in arguments] == ["call_expression"]
        if is_lone_call and len(own.parameters) + receivers > 1:
            return Obstacle(name, "its arguments may be the several results of a call")
        return Call(name, items, arguments[receivers:])

    def _is_method_expression(self, name: Occurrence, count: int) -> bool:
        """As in `T.Method(x)`, which only the count tells where there is no variadic parameter."""
        own, selector = self._own, node_of(name).parent
        if own.function.type == "function_declaration" or not selector:
            return False
        if len(own.parameters) == len(own.positional):
            return count > len(own.parameters)
        operand = selector.named_children[0]
        while operand.type in ("parenthesized_expression", "unary_expression", "index_expression"):
            operand = operand.named_children[0]
        operand = follow(operand, "field") or operand
        packages = self.resolver.packages
        meaning = packages.meaning(name.document, operand)
        if isinstance(meaning, Package):
            declared = [node_of(e) for e in packages.declarations(meaning, text_of(operand))]
        else:
            declared = [] if not meaning or isinstance(meaning, source.Import) else [meaning]
        return any(each.type == "type_identifier" for each in declared)


def _signature(name: Occurrence) -> Signature | None:
    """That of a function, a method, or a variable that is declared with a function literal."""
    node = node_of(name)
    function = node.parent if node.parent and node.parent.type in _FUNCTIONS else _literal_of(node)
    listed = function and follow(function, "parameters")
    if not (function and listed) or node == follow(function, "result"):
        return None
    return Signature(name, ItemList(name.document, listed), _parameters(listed), function)


def _literal_of(name: Node) -> Node | None:
    outer = name.parent
    if outer and is_field(name, "var_spec", "name") and not follow(outer, "type"):
        return follow(outer, "value/func_literal") if follow(outer, "name") else None
    if outer and outer.parent and is_field(outer, "short_var_declaration", "left"):
        return follow(outer.parent, "right/func_literal") if outer.child_count == 1 else None
    return None


def _parameters(listed: Node | None) -> list[Parameter]:
    found = []
    for item in [each for each in listed.named_children if not each.is_extra] if listed else ():
        is_rest = item.type.startswith("variadic")
        group = [*map(text_of, item.children_by_field_name("name"))] or [""]
        found += [Parameter(item, name, is_rest, is_rest) for name in group]
    return found


def _argument(node: Node) -> Argument:
    return Argument(node, spreads="positions" if node.type == "variadic_argument" else "")


def _arguments_after(name: Node) -> Node | None:
    """The node that holds the parentheses, if the name is called."""
    node = name
    while outer := node.parent:
        if is_field(node, "call_expression", "function"):
            return follow(outer, "arguments")
        if is_field(node, "type_conversion_expression", "type"):
            return outer
        is_callee = is_field(node, outer.type, _CALLEE_FIELDS.get(outer.type, "none"))
        if not (is_callee or outer.type == "parenthesized_expression"):
            break
        node = outer
    return None
