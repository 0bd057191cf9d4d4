"""Sort the occurrences of a name. Scopes settle all but members and the keys of literals."""

import os
from typing import TYPE_CHECKING

from neovain.references.languages.go import members, reflection, source
from neovain.references.languages.go.members import GoUses
from neovain.references.languages.go.packages import Meaning, Package, is_package_name
from neovain.references.languages.go.scopes import local_declaration, scope_of
from neovain.references.languages.go.source import Import, is_field, may_be_field_key, node_of
from neovain.references.occurrences import Occurrence, names, occurrences, receiver_of
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver


def declarations(document: Document, name: str) -> list[Occurrence]:
    top = source.top_level_names(document).get(name, [])
    return [
        each
        for each in names([document], name)
        if (node := node_of(each)) in top
        or members.is_declaration(node)
        or is_field(node, "import_spec", "name")
        or (node.type != "field_identifier" and local_declaration(document, node) == node)
    ]


def find_uses(resolver: "GoResolver", start: Occurrence) -> GoUses:
    packages, uses = resolver.packages, GoUses(start)
    if is_package_name(node_of(start)):
        folder = packages.project.name_of(os.path.dirname(start.document.path))
        uses.definitions, uses.sure = [start], [start]
        uses.refusal = (
            f"{start.word} is a package: :RenameFile renames it with its folder, {folder}"
        )
        return uses
    declared = start
    if members.is_use(packages, start):
        (answer,) = resolver.builds.definitions([start])
        found = names(resolver.spelling(start.word), start.word)
        declared = next((each for each in found if each.location in answer), start)
    if packages.is_member(declared.document, node_of(declared)):
        members.sort(resolver, uses, declared)
    else:
        _by_scope(resolver, uses, declared)
    if uses.definitions:
        reflection.add_doubts(resolver.packages, uses)
    return uses


def _by_scope(resolver: "GoResolver", uses: GoUses, start: Occurrence) -> None:
    packages, document = resolver.packages, start.document
    meaning = packages.meaning(document, node_of(start))
    found = _candidates(resolver, start, meaning)
    ours = [each for each in found if packages.meaning(each.document, node_of(each)) == meaning]
    if isinstance(meaning, Package):
        uses.definitions = packages.declarations(meaning, start.word).copy()
    elif isinstance(meaning, Import):
        uses.definitions = [e for e in ours if is_field(node_of(e), "import_spec", "name")]
    elif meaning:
        uses.definitions = [source.occurrence_of(document, meaning)]
    else:
        qualifier = receiver_of(start) if start.before.endswith(".") else None
        ours = [e for e in ours if qualifier == (receiver_of(e) if e.before[-1:] == "." else None)]

    doubtful = [each for each in ours if may_be_field_key(node_of(each))]
    uses.sure = [each for each in ours if not may_be_field_key(node_of(each))]
    if any(members.is_embedded(node_of(each)) for each in ours):  # the field has the type's name
        doubtful += [e for e in found if members.is_use(packages, e) and e not in doubtful]
    if meaning and doubtful:
        members.settle(resolver, uses, doubtful)


def _candidates(resolver: "GoResolver", start: Occurrence, meaning: Meaning) -> list[Occurrence]:
    document, name = start.document, start.word
    if isinstance(meaning, Import):
        return names([document], name)
    if isinstance(meaning, Package) and not source.is_exported(name):
        return names(resolver.packages.files(meaning), name)
    if meaning is None or isinstance(meaning, Package):
        return names(resolver.spelling(name), name)
    scope = scope_of(document, meaning)
    rows = range(scope.start_point[0], scope.end_point[0] + 1)
    return [each for each in occurrences(document, name, rows) if each.role == "name"]
