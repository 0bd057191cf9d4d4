"""Give a thing another name, and see that every name still means what it did."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.references.languages.go import members, source
from neovain.references.languages.go.check import CompileErrors
from neovain.references.languages.go.companions import companions
from neovain.references.languages.go.constraints import both, can_hold, constraint_of
from neovain.references.languages.go.formatting import format_again, formatted
from neovain.references.languages.go.packages import Package
from neovain.references.languages.go.source import Import, is_exported, node_of
from neovain.references.occurrences import Occurrence, names, replacing
from neovain.references.uses import listed

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

_LITERALS = ("nil", "true", "false", "iota")
_UNKNOWN = "?"


class Rename:
    """It is made before the text has changed, and `finish` is called after."""

    def __init__(
        self, resolver: "GoResolver", uses: members.GoUses, taken: list[Occurrence], new: str
    ) -> None:
        self._resolver, self._uses, self._new = resolver, uses, new
        packages, first = resolver.packages, uses.definitions[0]
        self._taken = [e for e in taken if e.role == "name" and e.document.path.endswith(".go")]
        meaning = packages.meaning(first.document, node_of(first))
        self._package = meaning if isinstance(meaning, Package) else None
        self._has_members = any(packages.is_member(e.document, node_of(e)) for e in self._taken)
        self._has_members |= any(members.is_embedded(node_of(each)) for each in self._taken)
        along = [each for each in companions(packages, uses) if each not in taken]
        self._refuse_name(along)
        self._refuse_collision()

        self.changes = replacing([*taken, *along], new)
        taken += along  # they are no longer mentions
        if others := [*dict.fromkeys(map(members.label, uses.definitions))][1:]:
            resolver.notes += [f"along with {', '.join(others)}"] if self._is_member else []
        self._documents = [*dict.fromkeys(each.document for each in self._taken)]
        self._formatted = formatted(resolver.server, self.changes)
        if self._has_members:
            self._documents += [d for d in resolver.spelling(new) if d not in self._documents]
            owners = {members.owner_name(each) for each in uses.definitions} - {""}
            holders = [each for owner in sorted(owners) for each in resolver.spelling(owner)]
            self._errors = CompileErrors(resolver, [*self._documents, *holders])
        elif self._package:
            self._documents += [e for e in packages.files(self._package) if e.holds(new)]
        found = {*self._taken, *names(self._documents, new)}
        self._before = self._meanings(sorted(found, key=lambda each: each.location))

    def finish(self) -> None:
        """Raises EditFailed."""
        self._resolver.forget()
        if self._new != "_":
            found = names(dict.fromkeys(self._documents), self._new)
            found.sort(key=lambda each: each.location)
            if len(found) != len(self._before):
                raise self._taken_by("it has a meaning of its own in some of these", found)
            pairs = zip(found, self._before, self._meanings(found), strict=True)
            if changed := [each for each, old, new in pairs if old not in (new, _UNKNOWN)]:
                raise self._taken_by("these would change their meaning", changed)
        if self._has_members:
            self._errors.refuse_new(f"with {self._uses.name} renamed", self._text_only)
        format_again(self._resolver.server, self._formatted)

    @property
    def _is_member(self) -> bool:
        return members.is_declaration(node_of(self._uses.definitions[0]))

    @property
    def _text_only(self) -> str:
        return f"`:Rename! {self._uses.name} {self._new}` changes the word in the FILEs regardless"

    def _refuse_name(self, along: list[Occurrence]) -> None:
        packages, old, new = self._resolver.packages, self._uses.name, self._new
        own = {packages.package_of(each.document) for each in self._uses.definitions}
        if self._uses.refusal:
            raise EditFailed("foreign", self._uses.refusal, self._text_only)
        if new in _LITERALS:
            raise EditFailed("collision", f"{new} is predeclared in Go", "pick another name")
        special = ("init", "main") if self._package and self._package.name == "main" else ("init",)
        if self._package and (name := next((n for n in (old, new) if n in special), None)):
            raise EditFailed("foreign", f"Go itself calls the function {name}", self._text_only)
        if new == "_" and (used := [e for e in self._taken if e not in self._uses.definitions]):
            raise EditFailed("still_used", f"{old} is in use, and _ cannot be", *listed(used))
        if is_exported(old) and not is_exported(new):
            far = [e for e in self._taken if packages.package_of(e.document) not in own]
            far += [each for each in along if each.before.startswith("func Example")]
            if far := far or (self._uses.definitions[1:] if len(own) > 1 else []):
                message = f"other packages or examples use {old}, and could not see {new}"
                hint = "pick a name that starts with a capital"
                raise EditFailed("still_used", message, *listed(far), hint)
            if self._is_member:
                self._resolver.notes.append(f"encoders, templates and reflection cannot see {new}")

    def _refuse_collision(self) -> None:
        packages, new = self._resolver.packages, self._new
        first = self._uses.definitions[0]
        if new == "_":
            return
        rivals = []
        if self._package:
            rivals += packages.declarations(self._package, new)
            for document in packages.files(self._package):
                if document.holds(new) and (each := packages.imported(document).get(new)):
                    specs = [s for s, its in source.imports(document).items() if its == each]
                    rivals.append(source.occurrence_of(document, specs[0]))
        elif isinstance(packages.meaning(first.document, node_of(first)), Import):
            rivals += packages.declarations(packages.package_of(first.document), new)
        elif self._is_member:
            rivals += [each for each in self._uses.definitions if self._has_already(each)]
            if rivals:
                raise self._taken_by("the type of these has or inherits such a member", rivals)
            rivals += self._hiding()
        if rivals:
            raise self._taken_by("it is declared here", rivals)

    def _has_already(self, member: Occurrence) -> bool:
        """Whether its type declares the new name, or gets that from one that it embeds."""
        packages, owner = self._resolver.packages, members.owner_name(member)
        package, constraint = packages.package_of(member.document), constraint_of(member.document)
        types = packages.declarations(package, owner)
        if types and any(
            members.is_declaration(node_of(each))
            and members.owner_name(each) == owner
            and can_hold(both(constraint, constraint_of(each.document)))
            for each in names(packages.files(package), self._new)
        ):
            return True
        builds = self._resolver.builds
        return any(builds.has_member(each, self._new) for each in types if _embeds(each))

    def _hiding(self) -> list[Occurrence]:
        """The members of the new name in types that get the renamed one by embedding."""
        spelling = self._resolver.spelling
        found = names(spelling(self._new), self._new)
        declared = [each for each in found if members.is_declaration(node_of(each))]
        owners = [members.owner_name(each) for each in self._uses.definitions] if declared else []
        outer = set()
        for owner in filter(None, owners):  # it grows meanwhile
            for each in names(spelling(owner), owner):
                if members.is_embedded(node_of(each)) and members.owner_key(each) not in outer:
                    outer.add(members.owner_key(each))
                    owners.append(members.owner_name(each))
        return [each for each in declared if members.owner_key(each) in outer]

    def _meanings(self, found: list[Occurrence]) -> list[Hashable]:
        """In terms that the rename leaves alone: a declaration goes by its place in `found`."""
        packages = self._resolver.packages
        index = {each.location: number for number, each in enumerate(found)}
        asked = [e for e in found if self._has_members and members.is_use(packages, e)]
        has_rivals = len(found) > len(self._taken)
        builds = self._resolver.builds if has_rivals else self._resolver.plain_builds
        answers = dict(zip(asked, builds.definitions(asked), strict=True))
        meanings: list[Hashable] = []
        for each in found:
            meaning = packages.meaning(each.document, node_of(each))
            if answers.get(each):
                meanings.append(tuple(index.get(its, its[:2]) for its in answers[each]))
            elif members.is_use(packages, each):
                meanings.append(_UNKNOWN)
            elif isinstance(meaning, Import):
                meanings.append(meaning.path)
            elif meaning is None or isinstance(meaning, Package):
                meanings.append(meaning)
            else:
                meanings.append(index.get(source.occurrence_of(each.document, meaning).location))
        return meanings

    def _taken_by(self, reason: str, found: list[Occurrence]) -> EditFailed:
        message = f"{self._new} is taken: {reason}"
        return EditFailed("collision", message, *listed(found), "pick another name")


def _embeds(declared: Occurrence) -> bool:
    spec = node_of(declared).parent or node_of(declared)
    return any(members.is_embedded(n) or n.type == "type_elem" for n in source.descendants(spec))
