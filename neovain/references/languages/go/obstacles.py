"""Why declarations cannot go to another package, or to a file that other builds take in."""

from collections import defaultdict
from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.languages.go import members, source
from neovain.references.languages.go.constraints import both, can_hold, constraint_of
from neovain.references.languages.go.cycles import new_cycle
from neovain.references.languages.go.modules import may_import
from neovain.references.languages.go.packages import qualifier_of
from neovain.references.languages.go.qualifiers import Reference, is_predeclared, uses_predeclared
from neovain.references.languages.go.relocation import Relocation
from neovain.references.languages.go.scopes import local_declaration
from neovain.references.languages.go.source import is_exported, node_of, occurrence_of
from neovain.references.occurrences import Location, Occurrence, names
from neovain.references.uses import listed, place
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def refuse_obstacles(relocation: Relocation, constraint: str) -> None:
    """`constraint` is the destination's."""
    if not relocation.leaves_package:
        return
    _refuse_namesakes(relocation, constraint)
    _refuse_stray_methods(relocation)
    _refuse_stray_versions(relocation)
    crossing = [
        e for e in relocation.inner + relocation.outer if e.package != relocation.user_of(e)
    ]
    for each in crossing:
        if problem := _why_not_importable(relocation, each):
            message = f"{each.name}, used at {place(_occurrence(each))}, would be in {problem}"
            raise EditFailed("bad_target", message)
    if cycle := new_cycle(relocation, crossing):
        packages, references = cycle
        message = f"that would make an import cycle: {' -> '.join(e.name for e in packages)}"
        raise EditFailed("import_cycle", message, *listed(map(_occurrence, references), 4))
    _refuse_unexported(relocation, crossing)


def _refuse_namesakes(relocation: Relocation, constraint: str) -> None:
    packages, target = relocation.packages, relocation.target
    files = packages.files(target)
    for package, name in relocation.names:
        rivals = packages.declarations(target, name) if package != target else []
        taken = [place(e) for e in rivals if can_hold(both(constraint, constraint_of(e.document)))]
        for file in (each for each in files if each.holds(name)):
            if name in packages.imported(file) or uses_predeclared(packages, file, name):
                taken.append(file.name)
        if taken:
            declared = packages.declarations(package, name)[0]
            hint = f"rename it first: `:Rename {_target(declared)} {name}2`"
            raise EditFailed("collision", f"{name} means something else in {a_few(taken)}", hint)
    hidden = [
        occurrence_of(document, node)
        for document, node in relocation.identifiers()
        if is_predeclared(packages, document, node) and packages.declarations(target, text_of(node))
    ]
    hidden += [
        _occurrence(each)
        for each in relocation.inner + relocation.outer
        if qualifier_of(each.node) and each.package == relocation.user_of(each)
        if local_declaration(each.document, each.node)
    ]
    if hidden:
        message = f"{hidden[0].word} would mean something else in package {target.name}"
        raise EditFailed("collision", message, *listed(hidden), "rename one of the two first")


def _refuse_stray_methods(relocation: Relocation) -> None:
    """A method is declared in the package of its type."""
    packages = relocation.packages
    for package in {packages.package_of(each) for each in relocation.moved} - {relocation.target}:
        for method in (each for file in packages.files(package) for each in _methods(file)):
            owner, is_moved = source.receiver_type(node_of(method)), _is_moved(relocation, method)
            is_parted = is_moved != ((package, owner) in relocation.names)
            if is_parted and (is_moved or not relocation.is_copy):
                message = f"{owner} and its method at {place(method)} must be in one package"
                raise EditFailed("bad_target", message)


def _methods(file: Document) -> list[Occurrence]:
    return [occurrence_of(file, n) for n in file.root.children if n.type == "method_declaration"]


def _refuse_stray_versions(relocation: Relocation) -> None:
    for package, name in () if relocation.is_copy else relocation.names:
        for each in relocation.packages.declarations(package, name):
            if not _is_moved(relocation, each):
                message = f"{name} is also declared for other builds, at {place(each)}"
                hint = "move each with :Move!, and repair the uses"
                raise EditFailed("bad_target", message, hint)


def _why_not_importable(relocation: Relocation, reference: Reference) -> str:
    modules, user = relocation.packages.modules, relocation.user_of(reference)
    package, path = reference.package, reference.path
    if not path:
        return "a folder with no go.mod above it, whose import path is unknown"
    if package and (package.name == "main" or package.name.endswith("_test")):
        return f"package {package.name}, which cannot be imported"
    if not may_import(modules.path_of(user.folder) or "", path):
        return f"{path}, which is internal and hidden from package {user.name}"
    if package and modules.folder_of(path, user.folder) != package.folder:
        return f"{path}, a module that package {user.name} does not get from this project"
    return ""


def _refuse_unexported(relocation: Relocation, crossing: list[Reference]) -> None:
    packages = relocation.packages
    uses: dict[Occurrence, list[Occurrence]] = defaultdict(list)
    for each in crossing:
        if each.package and not is_exported(each.name):
            declared = packages.declarations(packages.package_of(each.document), each.name)
            uses[declared[0]].append(_occurrence(each))
    for declaration, use in _crossing_members(relocation):
        uses[declaration].append(use)
    if uses:
        shown = a_few([each.word for each in uses])
        message = f"the two packages would share what is not exported: {shown}"
        steps = [f"`:Rename {_target(e)} {_exported(e.word)}`" for e in uses]
        rows = listed((its[0] for its in uses.values()), 4)
        raise EditFailed("still_used", message, *rows, f"export first: {' '.join(steps)}")


def _crossing_members(relocation: Relocation) -> Iterator[tuple[Occurrence, Occurrence]]:
    """Each unexported field or method with a use, or an interface, from which the move parts it."""
    packages, declared, used = relocation.packages, dict[Location, Occurrence](), []
    for package in {packages.package_of(each) for each in relocation.moved}:
        found = ((d, n) for d, n in relocation.identifiers() if packages.package_of(d) == package)
        spelled = {text_of(n) for d, n in found if members.is_use(packages, occurrence_of(d, n))}
        spelled |= {text_of(n) for _, n in relocation.identifiers() if members.is_declaration(n)}
        for name in sorted(each for each in spelled if not is_exported(each)):
            everywhere = names(packages.files(package), name)
            own = [each for each in everywhere if members.is_declaration(node_of(each))]
            declared |= {each.location: each for each in own}
            sides = {_is_moved(relocation, each) for each in own}
            uses = [each for each in everywhere if members.is_use(packages, each)]
            used += [each for each in uses if sides - {_is_moved(relocation, each)}]
    used = [each for each in used if _is_moved(relocation, each) or not relocation.is_copy]
    builds = relocation.resolver.builds
    required = [e for e in declared.values() if source.is_field(node_of(e), "method_elem", "name")]
    answers = builds.definitions(used) + builds.locations("textDocument/implementation", required)
    for use, answer in zip(used + required, answers, strict=True):
        for declaration in filter(None, map(declared.get, answer)):
            if _is_moved(relocation, declaration) != _is_moved(relocation, use):
                yield declaration, use


def _is_moved(relocation: Relocation, occurrence: Occurrence) -> bool:
    return relocation.is_moved(occurrence.document, node_of(occurrence))


def _occurrence(reference: Reference) -> Occurrence:
    return occurrence_of(reference.document, reference.node)


def _target(declared: Occurrence) -> str:
    owner = members.owner_name(declared) if members.is_declaration(node_of(declared)) else ""
    return f"{declared.document.name}:{owner}{'.' if owner else ''}{declared.word}"


def _exported(name: str) -> str:
    capital = name.lstrip("_")[:1].upper() + name.lstrip("_")[1:]
    return capital if is_exported(capital) else f"X{name}"
