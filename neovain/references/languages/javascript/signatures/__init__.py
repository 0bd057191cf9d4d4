"""The parameter lists and calls of JavaScript and TypeScript."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.keys import owner_of_this
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.nodes import field, has_token, kind, parent_if, parts
from neovain.references.languages.javascript.scopes import binding_at, variables
from neovain.references.languages.javascript.signatures.aliases import Aliases
from neovain.references.languages.javascript.signatures.imports import import_for
from neovain.references.languages.javascript.signatures.lists import (
    argument_of,
    call_of,
    parameter_of,
    signatures_of,
)
from neovain.references.languages.javascript.signatures.values import (
    EXPRESSIONS,
    is_assigned_on,
    is_inspected,
)
from neovain.references.occurrences import Location, Occurrence
from neovain.references.signatures.family import Argument, Obstacle, Parameter, Part, Signature
from neovain.references.signatures.reader import AS_VALUE, OVERRIDES, SignatureReader
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.language import words
from neovain.syntax.nodes import text_of

if TYPE_CHECKING:
    from neovain.references.languages.javascript import JavascriptResolver

_LITERAL_TYPES = {"number": "number", "string": "string", "true": "boolean", "false": "boolean"}


class JavascriptSignatures(SignatureReader):
    resolver: "JavascriptResolver"
    omitted = "undefined"
    effects = words("""call_expression new_expression await_expression yield_expression
        assignment_expression augmented_assignment_expression update_expression""")

    def widened(self, uses: Uses) -> Uses:
        assert isinstance(uses, LinkedUses)
        self._aliases = Aliases(self.resolver, uses)
        self._own = self._aliases.uses.start
        self._is_override = uses.is_member and bool(uses.foreign)
        return self._aliases.uses

    def parts_at(self, occurrence: Occurrence) -> Iterator[Part]:
        if occurrence == self._own and self._is_override:
            yield Obstacle(occurrence, OVERRIDES)
        for signature in (signatures := signatures_of(occurrence)):
            yield signature
            yield from self._obstacles(signature)
        is_declared = signatures and not parent_if(occurrence.node, EXPRESSIONS, "name")
        is_harmless = is_declared or self._aliases.is_link(occurrence) or is_inspected(occurrence)
        if obstacle := self._aliases.obstacles.get(occurrence):
            yield obstacle
        elif call := call_of(occurrence):
            yield call
        elif not is_harmless or is_assigned_on(occurrence):
            # Whatever calls a function may pass more than it takes, as `map` does.
            yield Obstacle(occurrence, AS_VALUE, allows_optional=self._own.word == "constructor")

    def parameter(self, text: str) -> Parameter | None:
        found = parts(self.parsed("class A { constructor() {} }", text, "ts"))
        return parameter_of(found[0]) if len(found) == 1 else None

    def argument(self, text: str) -> Argument | None:
        found = parts(self.parsed("f()", text, "ts") or self.parsed("f()", text, "tsx"))
        return argument_of(found[0]) if len(found) == 1 else None

    def spread(self, rest: Parameter) -> str:
        return f"...{rest.name}"

    def spelled(self, new: Parameter, signature: Signature) -> str:
        """A declaration takes no default or modifier, and plain JavaScript no type."""
        pattern, annotation, value = (field(new.node, e) for e in ("pattern", "type", "value"))
        if not _is_typed(signature.name):
            return text_of(pattern) + (f" = {text_of(value)}" if value else "")
        if signature.body:
            return text_of(new.node)
        inferred = _LITERAL_TYPES.get(kind(value), "" if _is_typed(self._own) else "any")
        if value and not (annotation or inferred):
            return ""
        mark = "?" if new.is_optional and not new.is_rest else ""
        return text_of(pattern) + mark + (text_of(annotation) or (inferred and f": {inferred}"))

    def may_omit(self, signature: Signature, parameter: Parameter) -> bool:
        return parameter.is_optional or not _is_typed(signature.name)

    def variables(self, document: Document, name: str) -> list[Occurrence]:
        return [each._replace(document=document) for each in variables(document, name)]

    def declared_at(self, found: list[Occurrence]) -> list[list[Location]]:
        """tsc is asked only about globals."""
        bindings = [each.node and binding_at(each.document, each.node) for each in found]
        unbound = [each for each, binding in zip(found, bindings, strict=True) if not binding]
        answers = iter(super().declared_at(unbound))
        return [
            [each.location for each in binding.declarations]
            if binding
            else [place for place in next(answers) if place.path != use.document.path]
            for use, binding in zip(found, bindings, strict=True)
        ]

    def import_for(self, home: Document, document: Document, name: str) -> str | None:
        return import_for(self.resolver.modules(), home, document, name)

    def _obstacles(self, signature: Signature) -> Iterator[Obstacle]:
        name, function = signature.name, signature.function
        if has_token(function, "get") or has_token(function, "set"):
            if name == self._own:
                raise EditFailed("bad_target", f"{name.word} is an accessor, whose list is fixed")
            yield Obstacle(name, "an accessor gets no other arguments")
        annotation = parts(field(name.node and name.node.parent, "type"))
        if signature.body and annotation and annotation[0].type != "function_type":
            yield Obstacle(name, "its type is declared elsewhere", True, allows_argument=False)
        for each in filter(signature.holds, self.variables(name.document, "arguments")):
            if each.node and owner_of_this(each.node) in (function, owner_of_this(function)):
                yield Obstacle(each, "it reads `arguments`")


def _is_typed(name: Occurrence) -> bool:
    return not name.document.name.endswith((".js", ".jsx", ".mjs", ".cjs"))
