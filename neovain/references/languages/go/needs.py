"""The declarations that have to move along with others."""

from collections.abc import Iterator

from neovain.references.languages.go import source
from neovain.references.languages.go.constants import stands_alone
from neovain.references.languages.go.packages import Package, Packages
from neovain.references.occurrences import Occurrence
from neovain.syntax.blocks import Block, top_level
from neovain.syntax.definitions import holding
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


def completed(packages: Packages, blocks: list[Block], target: Package) -> list[Block]:
    """With a constant's group if values depend on that, and a type's methods if it goes far."""
    nodes = {(each.document, each.node) for each in blocks}
    found = []
    for block in blocks:
        owner = block.body.owner
        members = source.specs_of(owner.node) if owner else []
        is_whole = all((block.document, each) in nodes for each in members)
        found.append(owner if owner and (is_whole or not stands_alone(block.node)) else block)
    for block in found.copy():
        if (package := packages.package_of(block.document)) != target:
            for name in source.declared_by(block.node):
                found += _methods(packages, package, name)
    return _in_order(found)


def with_needs(
    packages: Packages, blocks: list[Block], target: Package, most: int, takes_exported: bool
) -> list[Block]:
    """With all that they use of their own package. Empty if those are too many."""
    found = _in_order(blocks)
    while len(found) <= most:
        whole = completed(packages, found, target)
        taken = {(each.document, name) for each in whole for name in source.declared_by(each.node)}
        needed = [
            _block_of(each.document, source.node_of(each))
            for block in whole
            for each in _used(packages, block, takes_exported)
            if (each.document, each.node) not in taken
        ]
        if not needed:
            return found
        found = _in_order(found + needed)
    return []


def label(block: Block) -> list[str]:
    """The names that a block declares."""
    if block.name:
        return [".".join(block.path)]
    return [text_of(each) for each in source.declared_by(block.node)] or ["_"]


def _used(packages: Packages, block: Block, takes_exported: bool) -> Iterator[Occurrence]:
    """A method's type counts even if it is exported."""
    package, document = packages.package_of(block.document), block.document
    receiver = source.receiver_type(block.node) if block.node.type == "method_declaration" else ""
    for node in source.identifiers(block.node):
        name = text_of(node)
        if source.may_be_field_key(node) or packages.meaning(document, node) != package:
            continue
        if takes_exported or name == receiver or not source.is_exported(name):
            yield from packages.declarations(package, name)


def _methods(packages: Packages, package: Package, name: Node) -> Iterator[Block]:
    if name.type == "type_identifier":
        for document in (each for each in packages.files(package) if each.holds(text_of(name))):
            for node in document.root.children:
                is_method = node.type == "method_declaration"
                if is_method and source.receiver_type(node) == text_of(name):
                    yield _block_of(document, node)


def _block_of(document: Document, node: Node) -> Block:
    """The declaration, or the member of a group, that holds a node."""
    point, rows = document.point(node.start_point), [node.start_point[0]]
    block = next(e for e in holding(top_level(document), rows) if e.start <= point < e.end)
    members = [] if block.name else [each for body in block.bodies for each in holding(body, rows)]
    return next((e for e in members if e.node.type in source.SPECS and e.end > point), block)


def _in_order(blocks: list[Block]) -> list[Block]:
    """Each once, with those of one file together."""
    files = {each: index for index, each in enumerate(dict.fromkeys(b.document for b in blocks))}
    found: list[Block] = []
    for block in sorted(blocks, key=lambda each: (files[each.document], each.start)):
        if not (found and found[-1].document is block.document and block.start < found[-1].end):
            found.append(block)
    return found
