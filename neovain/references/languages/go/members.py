"""Fields and methods: which declarations have to share a name, and which uses are theirs."""

import os
from collections import defaultdict
from collections.abc import Hashable
from typing import TYPE_CHECKING

from neovain.messages.wording import a_few
from neovain.references.languages.go import source
from neovain.references.languages.go.modules import is_standard, is_vendored
from neovain.references.languages.go.packages import Packages
from neovain.references.languages.go.source import ancestors, is_field, node_of
from neovain.references.occurrences import Location, Occurrence, names, receiver_of
from neovain.references.uses import Uses, place
from neovain.store.paths import is_under
from neovain.syntax.document import Document
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, follow, text_of

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

# The standard library looks for these at run time, in packages that a project need not import.
_WELL_KNOWN = words("""As Error Format GoString GobDecode GobEncode Is LogValue MarshalBinary
    MarshalJSON MarshalText MarshalXML MarshalYAML ServeHTTP String UnmarshalBinary UnmarshalJSON
    UnmarshalText UnmarshalXML UnmarshalYAML Unwrap""")


class GoUses(Uses):
    refusal = ""
    """Why no choice of uses could be renamed."""


def sort(resolver: "GoResolver", uses: GoUses, declared: Occurrence) -> None:
    """`declared` is the member's declaration, if the project has it."""
    packages, name = resolver.packages, uses.name
    own = packages.files(packages.package_of(declared.document)) or [declared.document]
    found = names(resolver.spelling(name) if source.is_exported(name) else own, name)
    resolver.server.open(dict.fromkeys(each.document for each in found))
    rivals = [each for each in found if is_declaration(node_of(each))]
    used = [each for each in found if is_use(packages, each)]
    if declared not in rivals:
        first, *answers = resolver.builds.definitions([declared, *used])
        same = [each for each, its in zip(used, answers, strict=True) if its and its == first]
        uses.sure = same or [declared]
        return
    uses.definitions = _family(resolver, uses, declared, rivals)
    uses.sure = uses.definitions.copy()
    settle(resolver, uses, used)


def settle(resolver: "GoResolver", uses: GoUses, doubtful: list[Occurrence]) -> None:
    """Take those that gopls traces to a sure occurrence."""
    ours = {each.location for each in uses.sure}
    for each, answer in zip(doubtful, resolver.builds.definitions(doubtful), strict=True):
        if not answer:
            uses.unsure[receiver_of(each)].append(each)
        elif not ours.isdisjoint(answer):
            uses.sure.append(each)
    if uses.unsure:
        uses.doubts.append("gopls cannot tell some types")


def is_declaration(node: Node) -> bool:
    holders = ("field_declaration", "method_declaration", "method_elem")
    return any(is_field(node, holder, "name") for holder in holders)


def is_method(declared: Occurrence) -> bool:
    return not is_field(node_of(declared), "field_declaration", "name")


def is_use(packages: Packages, occurrence: Occurrence) -> bool:
    """Whether it may be that of a member."""
    node = node_of(occurrence)
    is_member = packages.is_member(occurrence.document, node) and not is_declaration(node)
    return is_member or source.may_be_field_key(node)


def is_embedded(name: Node) -> bool:
    """Whether a type's name also declares a field."""
    while is_field(name, "qualified_type", "name") or is_field(name, "generic_type", "type"):
        name = name.parent or name
    field = name.parent
    return is_field(name, "field_declaration", "type") and not (field and names_of(field))


def names_of(field: Node) -> list[Node]:
    return field.children_by_field_name("name")


def literal_of(member: Node) -> Node | None:
    """The struct or the interface in which a member is declared."""
    return next((n for n in ancestors(member) if n.type in ("struct_type", "interface_type")), None)


def owner_name(declared: Occurrence) -> str:
    """Empty for a struct or an interface that has no name."""
    node = node_of(declared)
    if node.parent and node.parent.type == "method_declaration":
        return source.receiver_type(node.parent)
    spec = (literal_of(node) or node).parent
    return text_of(follow(spec, "name")) if spec and spec.type.startswith("type_") else ""


def owner_key(declared: Occurrence) -> tuple[str, str]:
    return os.path.dirname(declared.document.path), owner_name(declared)


def label(declared: Occurrence) -> str:
    owner = owner_name(declared)
    return f"{owner}.{declared.word}" if owner else f"that at {place(declared)}"


def _family(
    resolver: "GoResolver", uses: GoUses, declared: Occurrence, rivals: list[Occurrence]
) -> list[Occurrence]:
    """Join declarations that share a key. A method has those of the interfaces that it fits."""
    rivals = [each for each in rivals if is_method(each) == is_method(declared)]
    keys = {each: _keys(resolver.packages, each) for each in rivals}
    outside: dict[Occurrence, list[Location]] = {}
    if is_method(declared):
        answers = resolver.builds.locations("textDocument/implementation", rivals)
        for each, related in zip(rivals, answers, strict=True):
            outside[each] = [its for its in related if _is_outside(resolver, its.path)]
            keys[each] += [each.location, *(its for its in related if its not in outside[each])]
    holders = defaultdict(list)
    for each, its in keys.items():
        for key in its:
            holders[key].append(each)
    family = [declared]
    for member in family:  # it grows meanwhile
        for key in keys[member]:
            family += [each for each in holders.pop(key, []) if each not in family]
    if outside:
        _doubt_outsiders(resolver, uses, {each: outside[each] for each in family})
    return family


def _keys(packages: Packages, declared: Occurrence) -> list[Hashable]:
    """A type may be declared once for each platform, and like structs stand in for each other."""
    node, owner = node_of(declared), owner_name(declared)
    is_top = not any(each.type == "block" for each in ancestors(node))
    keys: list[Hashable] = []
    if owner and is_top:
        keys.append((packages.package_of(declared.document), owner))
    if not is_method(declared) and (not owner or _is_converted(packages, declared, owner)):
        keys.append(_shape(declared))
    return keys


def _shape(field: Occurrence) -> tuple[str, ...]:
    struct = literal_of(node_of(field))
    fields = struct.named_children[0].named_children if struct else []
    types = [(each, "".join(text_of(follow(each, "type")).split())) for each in fields]
    return tuple(f"{text_of(n)} {kind}" for each, kind in types if kind for n in names_of(each))


def _is_converted(packages: Packages, field: Occurrence, owner: str) -> bool:
    """Whether some value is converted to its struct, or to another with the same fields."""
    found = names(packages.spelling(field.word), field.word)
    fields = [each for each in found if is_field(node_of(each), "field_declaration", "name")]
    owners = {owner_name(each) for each in fields if _shape(each) == _shape(field)}
    return len(owners) > 1 and any(
        each.after.startswith(("(", ")(")) and not is_declaration(node_of(each))
        for name in owners - {""}
        for each in names(packages.spelling(name), name)
    )


def _is_outside(resolver: "GoResolver", path: str) -> bool:
    root = resolver.project.root
    return not is_under(path, root) or is_vendored(path, root)


def _doubt_outsiders(
    resolver: "GoResolver", uses: GoUses, related: dict[Occurrence, list[Location]]
) -> None:
    """Code outside the project may look for the method at run time, or supply it."""
    places = dict.fromkeys(each for its in related.values() for each in its)
    owners = [*dict.fromkeys(filter(None, (_outsider(resolver, e, uses.name) for e in places)))]
    if owners and (needed := _assigned_to(resolver, [*related], owners)):
        uses.refusal = f"{uses.name} implements {needed}, which is outside the project"
    elif owners:
        uses.doubts.append(f"it is bound to {a_few(owners)}, outside the project")
    elif uses.name in _WELL_KNOWN:
        uses.doubts.append("the standard library calls methods of that name")
    elif source.is_exported(uses.name) and (missing := _missing_imports(resolver, [*related])):
        uses.doubts.append(f"an interface of {a_few(missing)}, not downloaded, may need it")


def _assigned_to(resolver: "GoResolver", family: list[Occurrence], owners: list[str]) -> str | None:
    """The interface that the code needs a type to fit, as gopls says when it refuses a rename."""
    methods = [each for each in family if not literal_of(node_of(each))]
    answers = resolver.server.ask_at("textDocument/rename", methods, newName=f"{family[0].word}Zq")
    said = " ".join(each.get("error", {}).get("message", "") for each in answers)
    return next((each for each in owners if f"{each}.{family[0].word} " in said), None)


def _outsider(resolver: "GoResolver", at: Location, name: str) -> str | None:
    """The type that has a method there. None if the project does not import its package."""
    data = resolver.project.files.disk.read(at.path) or b""
    document = Document(os.path.basename(at.path), data.decode(errors="replace").split("\n"))
    clause = source.package_clause(document)
    method = next((each for each in names([document], name) if each.row == at.row), None)
    if not (clause and method and source.is_exported(owner := owner_name(method))):
        return None
    importers = resolver.spelling(clause.word)
    is_imported = any(clause.word in resolver.packages.imported(each) for each in importers)
    return f"{clause.word}.{owner}" if is_imported else None


def _missing_imports(resolver: "GoResolver", family: list[Occurrence]) -> list[str]:
    paths = [
        source.occurrence_of(document, spec.children[-1])
        for document in dict.fromkeys(each.document for each in family)
        for spec, each in source.imports(document).items()
        if not (is_standard(each.path) or resolver.packages.imported_package(document, each.path))
    ]
    answers = resolver.builds.definitions(paths)
    return sorted({each.word[1:-1] for each, its in zip(paths, answers, strict=True) if not its})
