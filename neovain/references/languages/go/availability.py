"""Declarations must stay in the builds that use them, and out of those that lack what they use."""

import os
import re
from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.references.languages.go import members, source
from neovain.references.languages.go.constraints import (
    TEST,
    both,
    constraint_of,
    implies,
    without_test,
)
from neovain.references.languages.go.relocation import Relocation
from neovain.references.languages.go.source import node_of, occurrence_of
from neovain.references.occurrences import Occurrence
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.nodes import follow, text_of


def refuse_other_builds(relocation: Relocation, name: str, new: str) -> None:
    """They are to land in the file `name`, whose constraint is `new`."""
    for document in relocation.moved:
        old = constraint_of(document)
        if not implies(new, without_test(old)) and not relocation.is_copy:
            message = f"{document.name} is {_described(old)}, but {name} is {_described(new)}"
            raise EditFailed("bad_target", message)
        if not implies(new, old) and (lost := _needs_of_tests(relocation, document)):
            raise EditFailed("bad_target", f"these need a test file, unlike {name}", *listed(lost))
        if not (relocation.is_copy or implies(old, new)):
            if left := [*_uses_left_out(relocation, document, new)]:
                message = f"{name} is {_described(new)}, unlike these uses"
                raise EditFailed("still_used", message, *listed(left))
            relocation.resolver.notes.append(f"{name} is {_described(new)}")


def _described(constraint: str) -> str:
    if not constraint:
        return "in every build"
    return f"built only for {re.sub(rf'(?<![a-z]){TEST}$', 'tests', constraint)}"


def _needs_of_tests(relocation: Relocation, document: Document) -> list[Occurrence]:
    """Tests themselves, and uses of what only test files declare."""
    if not implies(constraint_of(document), TEST):
        return []
    functions = [n for n in relocation.moved[document] if n.type == "function_declaration"]
    found = [n for each in functions for n in source.declared_by(each)]
    found = [n for n in found if re.match(r"(Test|Benchmark|Fuzz|Example)(?![a-z])", text_of(n))]
    for each in relocation.inner:
        if each.document is document and each.package and not source.may_be_field_key(each.node):
            declared = relocation.packages.declarations(each.package, each.name)
            left = [d for d in declared if not relocation.is_moved(d.document, node_of(d))]
            if left and all(d.document.path.endswith("_test.go") for d in left):
                found.append(each.node)
    return [occurrence_of(document, node) for node in found]


def _uses_left_out(relocation: Relocation, document: Document, new: str) -> Iterator[Occurrence]:
    """A test file's names are also hidden from the tests of other folders."""
    old, is_test = constraint_of(document), implies(new, TEST)
    for each in _uses(relocation, document):
        is_far = os.path.dirname(each.document.path) != relocation.target.folder
        if (is_test and is_far) or not implies(both(old, constraint_of(each.document)), new):
            yield each


def _uses(relocation: Relocation, document: Document) -> Iterator[Occurrence]:
    """Those that stay. An interface that a method fits counts as one, and so does `init` itself."""
    for node in relocation.moved[document]:
        is_method = node.type == "method_declaration"
        for name in filter(None, [follow(node, "name")] if is_method else source.declared_by(node)):
            start = occurrence_of(document, name)
            if start.word in ("init", "main"):
                yield from [start] if relocation.destination else []
                continue
            uses = relocation.resolver.uses(start)
            for each in uses.taking(uses.unsure):
                is_use = each not in uses.definitions or _is_interfaces(each)
                if is_use and not (each.node and relocation.is_moved(each.document, each.node)):
                    yield each


def _is_interfaces(declared: Occurrence) -> bool:
    return bool(members.literal_of(node_of(declared)))
