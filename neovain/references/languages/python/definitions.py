"""Classes and functions as records, and what their own text says of them."""

from collections import defaultdict
from typing import NamedTuple

from neovain.references.languages.python.identifiers import (
    binder_of,
    binds,
    dotted,
    enclosing,
    identifiers,
    is_within,
    kind_of,
    object_of,
    parameter_list_of,
    parts_of,
    spelled,
    unwrapped,
)
from neovain.references.languages.python.scopes import Variable, scope_of, variable_of
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

CONSTRUCTORS = ("__init__", "__new__")

_CLASS_NAMES = ("cls", "klass", "class_", "mcs", "mcls", "metacls")
_PROPERTIES = ("property", "getter", "setter", "deleter", "attr", "attribute", "reify")


class Class(NamedTuple):
    document: Document
    node: Node

    @property
    def name(self) -> str:
        return text_of(self.node.child_by_field_name("name"))

    def member(self, name: str) -> Variable:
        """It stands for the attribute of the instances too."""
        return Variable(self.document, self.node, name)

    def definitions(self, name: str) -> list[Occurrence]:
        """Where its body binds a name, and where its methods assign that attribute of `self`."""
        if not self.document.holds(name):
            return []
        return self.member(name).bindings + _assigned(self.document, name).get(self.node, [])

    def functions(self, name: str) -> "list[Function]":
        return functions_of(self.member(name)) if self.document.holds(name) else []


class Instance(NamedTuple):
    of: Class
    is_super: bool = False
    """Its attributes are looked up past the class itself."""


class Parameter(NamedTuple):
    node: Node
    """Its identifier."""
    stars: int
    has_default: bool
    by_position: bool
    by_keyword: bool

    @property
    def name(self) -> str:
        return text_of(self.node)


class Function(NamedTuple):
    """Or a lambda."""

    document: Document
    node: Node

    @property
    def name(self) -> str:
        return text_of(self.node.child_by_field_name("name"))

    @property
    def owner(self) -> Class | None:
        scope = scope_of(self.node)
        return Class(self.document, scope) if scope.type == "class_definition" else None

    @property
    def parameters(self) -> list[Parameter]:
        return _parameters(self.document, self.node)

    @property
    def is_property(self) -> bool:
        return any(name.lower().endswith(_PROPERTIES) for name in decorator_names(self.node))

    def keyword(self, name: str) -> Variable | None:
        """The parameter that takes a keyword argument, unless that is `**kwargs`."""
        is_taken = any(each.by_keyword and each.name == name for each in self.parameters)
        return Variable(self.document, self.node, name) if is_taken else None

    def other_keywords(self) -> Variable | None:
        """Its `**kwargs`."""
        names = (each.name for each in self.parameters if each.stars == 2)
        return next((Variable(self.document, self.node, name) for name in names), None)

    @property
    def passed(self) -> list[Parameter]:
        """Less a method's `self`."""
        parameters = self.parameters
        is_bound = self.owner and "staticmethod" not in decorator_names(self.node)
        return (
            parameters[1:] if is_bound and parameters and parameters[0].by_position else parameters
        )

    def parameter_for(self, call: Node, argument: Node) -> Variable | None:
        if argument.parent and argument.parent.type == "keyword_argument":
            return self.keyword(text_of(argument.parent.child(0)))
        arguments = parts_of(call.child_by_field_name("arguments"))
        positional = [each for each in self.passed if each.by_position or each.stars == 1]
        if not positional or argument not in arguments:
            return None
        index = min(arguments.index(argument), len(positional) - 1)
        return Variable(self.document, self.node, positional[index].name)

    def results(self, keyword: str = "return") -> list[Node]:
        """What follows each of its own `return` or `yield` keywords."""
        tokens = (each.node for each in spelled(self.document, keyword) if each.node)
        own = [t for t in tokens if is_within(t, self.node) and scope_of(t) == self.node]
        return [part for token in own if token.type == keyword for part in parts_of(token.parent)]


def declarations(document: Document, name: str) -> list[Occurrence]:
    """The bindings of a name, and the assignments to that attribute of `self`."""
    assigned = {each for found in _assigned(document, name).values() for each in found}
    return [o for node, o in identifiers(document, name).items() if o in assigned or binds(node)]


def class_of(member: Variable) -> Class:
    assert member.scope
    return Class(member.document, member.scope)


def function_of(parameter: Variable) -> Function:
    assert parameter.scope
    return Function(parameter.document, parameter.scope)


def functions_of(variable: Variable) -> list[Function]:
    """The `def` statements that bind it."""
    return [
        Function(variable.document, node) for node in _bound_by(variable, "function_definition")
    ]


def classes_of(variable: Variable) -> list[Class]:
    return [Class(variable.document, node) for node in _bound_by(variable, "class_definition")]


def is_parameter(variable: Variable) -> bool:
    first = variable.bindings[0].node if variable.bindings else None
    return bool(first and parameter_list_of(first))


def decorators_of(definition: Node) -> list[Node]:
    """Their expressions."""
    parent = definition.parent
    if not parent or parent.type != "decorated_definition":
        return []
    return [parts_of(each)[0] for each in parent.children if each.type == "decorator"]


def decorator_names(definition: Node) -> list[str]:
    return [
        last_word(each.child_by_field_name("function") or each)
        for each in decorators_of(definition)
    ]


def last_word(node: Node | None) -> str:
    """The `c` of `a.b().c`, and a plain name itself. It is empty for other expressions."""
    return text_of(last_identifier(node))


def last_identifier(node: Node | None) -> Node | None:
    node = node and unwrapped(node)
    if node and node.type in ("attribute", "member_type", "dotted_name"):
        node = node.named_children[-1]
    return node if node and node.type in ("identifier", "type") else None


def self_of(variable: Variable) -> Class | Instance | None:
    """What a method's `self` or `cls` stands for."""
    name, function = variable.name, variable.scope
    if not function or function.type not in ("function_definition", "lambda"):
        return None
    method = Function(variable.document, function)
    # Any other function in a class's body may be a helper of that body.
    if not ("self" in name or name in _CLASS_NAMES or method.name == "__init__"):
        return None
    owner, decorators = method.owner, decorator_names(function)
    if not owner or "staticmethod" in decorators:
        return None
    is_first = [each.name for each in method.parameters[:1]] == [name]
    if not (is_first or (name == "self" and not is_parameter(variable))):
        return None
    is_class = is_first and (name in _CLASS_NAMES or "classmethod" in decorators)
    return owner if is_class else Instance(owner)


def method_around(document: Document, node: Node) -> Function | None:
    """The nearest function that stands in a class's body."""
    function = enclosing(node, "function_definition")
    while function and not Function(document, function).owner:
        function = enclosing(function.parent, "function_definition")
    return Function(document, function) if function else None


def _bound_by(variable: Variable, kind: str) -> list[Node]:
    parents = (each.node.parent for each in variable.bindings if each.node)
    return [parent for parent in parents if parent and parent.type == kind]


@per_text
def _assigned(document: Document, name: str) -> dict[Node, list[Occurrence]]:
    found = defaultdict(list)
    for node, occurrence in identifiers(document, name).items():
        if node.parent and kind_of(node) == "attribute" and is_assigned(node):
            path = dotted(object_of(node))
            if owner := len(path) == 1 and self_of(variable_of(document, path[0])):
                found[(owner.of if isinstance(owner, Instance) else owner).node].append(occurrence)
    return dict(found)


def is_assigned(attribute: Node) -> bool:
    """For the identifier of an attribute."""
    binder = attribute.parent and binder_of(attribute.parent)
    return bool(binder and binder.type not in ("delete_statement", "augmented_assignment"))


@per_text
def _parameters(document: Document, function: Node) -> list[Parameter]:
    found: list[Parameter] = []
    by_position = True
    for item in parts_of(function.child_by_field_name("parameters")):
        if item.type == "positional_separator":
            found = [each._replace(by_keyword=False) for each in found]
            continue
        node = item
        while node.type != "identifier" and node.named_children:
            node = node.named_children[0]
        stars = len(text := text_of(item)) - len(text.lstrip("*"))
        by_position = by_position and not stars
        if node.type == "identifier":
            found.append(Parameter(node, stars, "default" in item.type, by_position, not stars))
    return found
