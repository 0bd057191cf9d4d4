"""Take a parameter out of a function, and its argument out of each call."""

from neovain.edits.blocks.choices import Choice
from neovain.edits.blocks.parameters import drafted, extent, listed_under, names_in, reader_for
from neovain.edits.blocks.symbols import find_symbol
from neovain.edits.steps.arguments import Target, as_target
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.owners import block_around
from neovain.references.signatures.family import Family
from neovain.references.signatures.reader import SignatureReader
from neovain.references.signatures.removing import Removal
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.syntax.points import Point, shifted


def delete_parameter(context: VerbContext, target: Target, choice: Choice, *, bang: bool) -> str:
    owner, _, name = target.value.rpartition(".")
    verb, function = ":Delete" + "!" * bang, Target("name", owner, as_target(owner))
    context.resolvers.clear()  # what they know is from before the last target
    uses = find_symbol(context, function, lambda other: f"{verb} {other}.{name}").uses
    rewrite = f":Rewrite {uses.name}($$$A, $B) => {uses.name}($$$A)"
    reader = reader_for(context, uses.start.document, rewrite)
    uses = reader.widened(uses)

    def removal_for(family: Family) -> Removal:
        own = next((each for each in family.signatures if each.named(name)), None)
        if not (own and (old := own.named(name))):
            message = f"{name} is no parameter that the calls of {function.typed} pass by itself"
            raise EditFailed("bad_target", message, "take it out with :Replace")
        return Removal(reader, family, own, old)

    removal = drafted(context, reader, uses, removal_for, f"{verb} {target.typed}", choice)
    signatures = [signature for signature, _ in removal.parameters]
    done = extent(signatures, [call for call, _ in removal.arguments])
    report = [
        f"deleted the parameter {name} of {function.typed}: {done}",
        *_effects(reader, removal),
        *listed_under("comments and strings still name it:", _mentions(removal)),
    ]
    if not bang:
        _release_imports(context, removal)
    left = _uses_left(reader, removal)
    for document, edits in removal.changes.items():
        document.change(edits)
    _warn_of_captured(context, reader, left)
    context.go(uses.start.document, uses.start.row)
    return "\n".join(report)


def _release_imports(context: VerbContext, removal: Removal) -> None:
    for signature, parameter in removal.parameters:
        names = {*names_in(text_of(parameter.node))} - {parameter.name}
        context.released.setdefault(signature.name.document, set()).update(names)
    for call, argument in removal.arguments:
        names = {*names_in(text_of(argument.value))}
        context.released.setdefault(call.name.document, set()).update(names)


def _effects(reader: SignatureReader, removal: Removal) -> list[str]:
    found = [call.name for call, each in removal.arguments if reader.has_effects(each.node)]
    return listed_under("these lost an argument that may have had side effects:", found)


def _uses_left(reader: SignatureReader, removal: Removal) -> list[tuple[Document, str, set[Point]]]:
    """For each function, its parameter's name and where that will still stand."""
    left = []
    for signature, parameter in [each for each in removal.parameters if each[1].name]:
        document = signature.name.document
        found = [*filter(signature.spans, reader.variables(document, parameter.name))]
        gone = {each.location for each in found if removal.is_removed(each)}
        found = [each for each in found if each.location not in gone]
        answers = zip(found, reader.declared_at(found), strict=True)
        points = [(each.row, each.column) for each, places in answers if gone.intersection(places)]
        left.append((document, parameter.name, {*shifted(points, removal.changes[document])}))
    return left


def _warn_of_captured(
    context: VerbContext, reader: SignatureReader, left: list[tuple[Document, str, set[Point]]]
) -> None:
    """The check finds the uses that are now undefined, but not those that mean another thing."""
    for document, name, points in [each for each in left if each[2]]:
        found = [each for each in reader.variables(document, name) if each.location[1:] in points]
        answers = zip(found, reader.declared_at(found), strict=True)
        if rows := [*dict.fromkeys(each.row for each, places in answers if places)]:
            lines = a_few([str(row + 1) for row in rows])
            message = f"{name} now means another thing, on line {lines}"
            context.warn("still_used", message, document, rows[0])


def _mentions(removal: Removal) -> list[Occurrence]:
    found = []
    for signature, parameter in removal.parameters:
        if block := block_around(signature.name):
            rows = range(block.first, block.last + 1)
            words = occurrences(block.document, parameter.name, rows) if parameter.name else ()
            found += [each for each in words if each.role == "text"]
    return found
