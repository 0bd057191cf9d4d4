"""Code that matters by being loaded, as it registers itself somewhere."""

import re
from collections.abc import Iterator

from neovain.references.languages.python.identifiers import binder_of, dotted, parts_of
from neovain.references.languages.python.moves.reads import names_in, path_from, reads_of
from neovain.references.languages.python.moves.timing import top_statement
from neovain.references.languages.python.origins import Origins
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

MUTATORS = frozenset(
    {"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "discard"}
    | {"sort", "reverse", "clear", "register"}
)

_REGISTERS = r"(?i)regist|receiver|listens_for|subscribe|shared_task"


def has_effects(origins: Origins, document: Document) -> bool:
    """Whether loading a module adds to something that another one holds."""
    pattern = r"@\w+\.\w|@?[\w.]*(?:regist|receiver)|[\w.]+\[.*\] = |\w+\.[\w.]+\("
    if not any(re.match(pattern, line) for line in document.lines):
        return False
    return any(
        holder is None or holder.document is not document
        for statement in parts_of(document.root)
        for holder in registries(origins, document, statement)
    )


def registries(origins: Origins, document: Document, statement: Node) -> Iterator[Variable | None]:
    """What a statement registers something with. None is a registry outside the project."""
    for callee in _run_for_effect(statement):
        path = dotted(callee)
        if not path:
            continue
        is_named_so = bool(re.search(_REGISTERS, text_of(path[-1])))
        found = origins.of(variable_of(document, path[0]))
        rest = [*map(text_of, path[1:])]
        while rest and found and not any(isinstance(each, Variable) for each in found):
            found = origins.along(found, [rest.pop(0)])
        variables = [each for each in found if isinstance(each, Variable)]
        if not variables and is_named_so:
            yield None
        for variable in variables:
            is_decorator = statement.type == "decorated_definition"
            is_item = bool(callee.parent and callee.parent.type == "subscript")
            if (
                is_named_so
                or is_item
                or (rest and (is_decorator or rest[-1] in MUTATORS))
                or (not rest and _changes_a_global(variable))
            ):
                yield variable
    if base := _registering_base(origins, document, statement):
        yield base


def amends(use: Occurrence) -> bool:
    """As in `f.cache = {}`, `TABLE[key] = value` and `TABLE.update(more)`."""
    path = path_from(use)
    target = path[-1].node.parent if path[1:] and path[-1].node else use.node
    while target and target.parent and target.parent.child_by_field_name("value") == target:
        if target.parent.type != "subscript":
            break
        target = target.parent
    call = target and target.parent
    if call and call.type == "call" and call.parent and call.parent.type == "expression_statement":
        return len(path) > 1 and _is_change(path)
    return bool(target and target != use.node and binder_of(target))


def _is_change(path: list[Occurrence]) -> bool:
    word = path[-1].word
    return word in MUTATORS or word.startswith(("set", "add", "register"))


def _run_for_effect(statement: Node) -> list[Node]:
    """The decorators, the function that is called, or the mapping that gets an item."""
    if statement.type == "decorated_definition":
        nodes = [parts_of(each)[0] for each in parts_of(statement) if each.type == "decorator"]
        return [each.child_by_field_name("function") or each for each in nodes]
    inner = parts_of(statement)[0] if statement.type == "expression_statement" else statement
    target = inner.child_by_field_name("left") if inner.type == "assignment" else None
    if target and target.type == "subscript":
        return target.children_by_field_name("value")
    return inner.children_by_field_name("function")


def _changes_a_global(function: Variable) -> bool:
    document = function.document
    for definition in (top_statement(each.node) for each in function.bindings if each.node):
        if not re.search(rf"\] *= |\.(?:{'|'.join(MUTATORS)})\(", text_of(definition)):
            continue
        rows = range(definition.start_point[0], definition.end_point[0] + 1)
        uses = (use for name in names_in(document, definition) for use in reads_of(document, name))
        if any(each.row in rows and amends(each) for each in uses):
            return True
    return False


def _registering_base(origins: Origins, document: Document, statement: Node) -> Variable | None:
    """A base that hears of its subclasses, or that is asked for them."""
    definition = statement.child_by_field_name("definition") or statement
    for base in parts_of(definition.child_by_field_name("superclasses")):
        for found in origins.of_expression(document, base.child_by_field_name("value") or base):
            if isinstance(found, Variable):
                texts = [text_of(top_statement(each.node)) for each in found.bindings if each.node]
                pattern = (
                    r"(?s)def __(?:init_subclass|new)__.*(?:\] *= *\w*cls|\.(?:append|add)\(\w*cls)"
                )
                is_asked = found.document.holds("__subclasses__") or _is_spelled(
                    origins, f"{found.name}.__subclasses__"
                )
                if is_asked or any(re.search(pattern, text) for text in texts):
                    return found
    return None


def _is_spelled(origins: Origins, text: str) -> bool:
    project = origins.modules.project
    return bool(project.spelling(text, project.paths([".py"])))
