"""Which names of its module some code reads, in quoted annotations too."""

import re
from collections.abc import Iterator

from neovain.references.languages.python.identifiers import (
    binds,
    enclosing,
    is_in_annotation,
    kind_of,
    spelled,
)
from neovain.references.languages.python.imports import import_at
from neovain.references.languages.python.moves.timing import function_around
from neovain.references.languages.python.scopes import (
    Variable,
    global_variable,
    look_up,
    variable_of,
)
from neovain.references.languages.python.strings import is_type
from neovain.references.occurrences import Occurrence
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

_MAY_BE_TYPE = r"""[\w\s.,\[\]|'"*()-]+|#\s*type:.*"""


@per_text
def uses_of(document: Document, name: str) -> list[Occurrence]:
    """Where a module's name is read, written or declared, but for the imports that bind it."""
    if not document.holds(name):
        return []
    plain = global_variable(document, name).occurrences
    found = [each for each in plain if each.node and not import_at(document, each.node)]
    for each in spelled(document, name):
        is_quoted = each.role == "text" and not each.before.endswith(".") and is_type(each)
        if is_quoted and each.node and look_up(document, each.node, name).is_global:
            found.append(each)
    return sorted(found, key=lambda each: each.location)


def uses_of_variable(variable: Variable) -> list[Occurrence]:
    """The same for a name of any scope."""
    document = variable.document
    if variable.is_global:
        return uses_of(document, variable.name)
    return [
        each for each in variable.occurrences if each.node and not import_at(document, each.node)
    ]


def reads_of(document: Document, name: str) -> list[Occurrence]:
    return [each for each in uses_of(document, name) if not is_binding(each)]


def global_writes(document: Document, name: str) -> list[Occurrence]:
    """Where a function binds a name of its module."""
    bindings = global_variable(document, name).bindings
    return [each for each in bindings if each.node and function_around(each.node)]


def undeleted(bindings: list[Occurrence]) -> list[Occurrence]:
    """Less those by `del`."""
    return [each for each in bindings if not enclosing(each.node, "delete_statement")]


def is_binding(use: Occurrence) -> bool:
    return bool(use.role == "name" and use.node and binds(use.node))


def path_from(use: Occurrence) -> list[Occurrence]:
    """A name, and the attributes that follow it."""
    found, node = [use], use.node
    if use.role != "name" or (node and node.parent and node.parent.type == "dotted_name"):
        while after := re.match(r"\.(\w+)", found[-1].after):
            column = found[-1].column + len(found[-1].word) + 1
            found.append(use._replace(column=column, word=after[1]))
        return found
    while node and (outer := node.parent):
        is_wrapper = outer.type == "list_splat" or (
            outer.type == "type" and _is_member(outer.parent)
        )
        if _is_member(outer) and not node.prev_sibling:
            last = outer.named_children[-1]
            row, column = use.document.point(last.start_point)
            found.append(Occurrence(use.document, row, column, text_of(last), "name", last))
        elif not is_wrapper:
            break
        node = outer
    return found


def excerpt_of(blocks: list[Block]) -> Document:
    """Their text alone, so that no work on it depends on the size of their file."""
    document, lines = blocks[0].document, []
    for block in blocks:
        text = document.text(block.start, block.code_end).split("\n")
        if block.body.is_list:
            text = ["{", *text, "}"]
        elif block.start[1] and block.starts_line:
            text = ["if 1:", block.indent + text[0], *text[1:]]
        lines += text
    return document.with_lines(lines)


def paths_in(blocks: list[Block]) -> set[str]:
    """The dotted names that some blocks read of their module, with every beginning of each."""
    excerpt, found = excerpt_of(blocks), set()
    for name in names_in(excerpt):
        for use in reads_of(excerpt, name):
            words = [each.word for each in path_from(use)]
            found |= {".".join(words[: count + 1]) for count in range(len(words))}
    return found


def names_in(document: Document, node: Node | None = None) -> list[str]:
    """The names of the module, builtins among them, that some code mentions."""
    found: dict[str, None] = {}
    for each in _leaves(node or document.root):
        text = text_of(each)
        if each.type != "identifier":
            words = re.findall(r"[^\W\d]\w*", text) if _may_be_type(each, text) else []
            found |= {word: None for word in words if word not in found and uses_of(document, word)}
        elif text not in found and kind_of(each) in ("reference", "declaration", "binding"):
            variable = variable_of(document, each)
            if variable.is_global or not variable.scope:
                found[text] = None
    return [*found]


def _may_be_type(node: Node, text: str) -> bool:
    owner = node.parent and node.parent.parent
    is_docstring = node.type != "comment" and owner and owner.type == "expression_statement"
    return not is_docstring and bool(re.fullmatch(_MAY_BE_TYPE, text) or is_in_annotation(node))


def _is_member(node: Node | None) -> bool:
    return bool(node and node.type in ("attribute", "member_type"))


def _leaves(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "string_content", "comment"):
            yield node
        else:
            pending += reversed(node.named_children)
