"""`:AddParam`: a function gets a parameter, and its calls an argument.

With `!`, the places that cannot be made to fit are left, and draw a warning.
"""

import re

from neovain.edits.blocks.choices import take_choice
from neovain.edits.blocks.parameters import drafted, extent, listed_under, names_in, reader_for
from neovain.edits.blocks.symbols import find_symbol
from neovain.edits.steps.arguments import take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.references.occurrences import Occurrence
from neovain.references.signatures.adding import Addition
from neovain.references.signatures.family import Argument, Family, Parameter, Signature
from neovain.references.signatures.reader import SignatureReader
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.nodes import QUOTED, text_of


def add_param(context: VerbContext, step: VerbStep) -> str:
    target, rest = take_target(step.argument)
    rest, choice = take_choice(rest)
    typed = re.fullmatch(rf"((?:{QUOTED}|.)+?)(?:\s+pass\s+(.+))?", rest)
    if not typed:
        raise step.misuse()
    verb = ":AddParam" + "!" * step.bang
    uses = find_symbol(context, target, lambda other: f"{verb} {other} {rest}").uses
    rewrite = f":Rewrite {uses.name}($$$A) => {uses.name}($$$A, {typed[2] or 'ARG'})"
    reader = reader_for(context, uses.start.document, rewrite)
    new, argument = _read(reader, step, typed[1], typed[2])
    uses, own_step = reader.widened(uses), f"{verb} {target.typed} {rest}"
    if uses.doubts and choice is None and new.is_optional and not argument and reader.has_keywords:
        choice = []  # the unsure calls need no change

    def addition_for(family: Family) -> Addition:
        for signature in family.signatures:
            _check_free(reader, signature, new, argument)
        addition = Addition(reader, family, new, argument)
        if addition.lacking and not step.bang:
            places = [call.name for call in addition.lacking]
            message = f"{counted(len(places), 'call')} would lack the argument"
            hint = f"give a default, or say what they pass: `{own_step} pass ARG`"
            raise EditFailed("bad_step", message, *listed(places), hint)
        return addition

    def advice(addition: Addition) -> list[str]:
        if new.is_optional or not all(each.allows_optional for each in addition.obstacles):
            return []
        return ["these would keep working if the parameter had a default"]

    addition = drafted(context, reader, uses, addition_for, own_step, choice, advice)
    report = _report(addition, new, target.typed)
    for document, edits in addition.changes.items():
        document.change(edits)
    home, passed = uses.start.document, text_of(argument and argument.value)
    needed = [name for name in names_in(typed[1]) if name != new.name]
    _import(reader, home, [each.name for each in addition.signatures], needed)
    _import(reader, home, [each.name for each in addition.given], names_in(passed))
    context.refactored.names.update(re.findall(r"[\w$]+", rest))
    context.go(home, uses.start.row)
    return "\n".join(report)


def _read(
    reader: SignatureReader, step: VerbStep, parameter: str, passed: str | None
) -> tuple[Parameter, Argument | None]:
    new, argument = reader.parameter(parameter), reader.argument(passed) if passed else None
    if not new:
        raise step.misuse(f"{parameter} is not one parameter")
    if passed and (not argument or (argument.spreads and not new.is_rest)):
        raise step.misuse(f"{passed} is not one argument")
    if argument and argument.keyword not in ("", new.name) and not new.is_rest:
        raise step.misuse(f"{passed} is no argument for {new.name}")
    return new, argument


def _check_free(
    reader: SignatureReader, signature: Signature, new: Parameter, argument: Argument | None
) -> None:
    """The body may use the name if that is undefined so far, or is what the calls will pass."""
    if new.name in ("", "_"):
        return
    document, function = signature.name.document, signature.function
    found = [each for each in reader.variables(document, new.name) if signature.spans(each)]
    first, last = document.point(function.start_point), document.point(function.end_point)
    is_passed = argument and text_of(argument.value) == new.name
    taken = [
        each
        for each, places in zip(found, reader.declared_at(found), strict=True)
        for place in places
        if (place.path == document.path and first <= place[1:] < last)
        or (signature.holds(each) and not is_passed)
    ]
    if taken:
        message = f"{new.name} means something else in {signature.name.word}"
        raise EditFailed("collision", message, *listed(taken), "pick another name")


def _import(
    reader: SignatureReader, home: Document, places: list[Occurrence], names: list[str]
) -> None:
    """Where a file is left without one of the names, the check fails the call."""
    for document in dict.fromkeys(each.document for each in places if each.document is not home):
        for name in [each for each in names if "." not in each]:
            if statement := reader.import_for(home, document, name):
                reader.resolver.add_import(document, statement)


def _report(addition: Addition, new: Parameter, target: str) -> list[str]:
    calls = addition.given + addition.passing_on + addition.padded
    done = extent(addition.signatures, calls)
    own, index = addition.signatures[:1], addition.index
    later = [each.name for s in own if index is not None for each in s.parameters[index:]]
    where = f", before {later[0]}" if later and later[0] else ""
    if index is None and new.by_position:
        where = ", to be passed by keyword"
    return [
        f"added {new.name or text_of(new.node)} to {target}{where}: {done}",
        *listed_under("these pass it on:", [each.name for each in addition.passing_on]),
        *listed_under("these take fewer parameters, and stay:", [s.name for s in addition.shorter]),
        *listed_under("calls through these get the default:", addition.unreached),
    ]


VERB = Verb("T PARAM [pass ARG] [also R,... | only]", add_param, may_ask_server=True, reflows=True)
