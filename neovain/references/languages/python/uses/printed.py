"""Tests that expect a name in what Python prints: a repr, a traceback, or its own messages."""

import re

from neovain.references.languages.python.identifiers import enclosing, spelled
from neovain.references.languages.python.strings import string_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import text_of

_REASON = "a test may expect its name in some output"


def doubt_printed(
    found: Found, *, is_class: bool = False, is_record: bool = False, is_enum: bool = False
) -> None:
    """If the project's own strings spell the name, those are taken to be what is expected."""
    search = found.search
    strings = [each for each in search.texts(found.name) if string_of(each)]
    known = {*found.sure}
    is_spelled = any(not search.is_test(each.document) and each not in known for each in strings)
    expected = [each for each in strings if search.is_test(each.document)] + _outputs(found)
    if is_class:
        shown = [
            e
            for e in expected
            if not is_spelled
            or re.match(r"[(:]| object|'|$", e.after)
            or e.before.endswith(("<", "."))
        ]
    elif is_enum:
        shown = [each for each in expected if each.before.endswith(".")]
    elif is_record:
        shown = [
            e for e in expected if e.after.startswith("=") and re.search(r"\w\((.*, )?$", e.before)
        ]
    else:
        shown = [
            e
            for e in expected
            if not is_spelled
            and _is_checked(e)
            and re.match(r"\\?\(\\?\)|['\"`]\S|=| at ", e.after)
        ]
    unsure = {each for others in found.unsure.values() for each in others}
    found.printed += [each for each in shown if each not in unsure]
    found.doubt_any(_REASON, shown, likely=True)


def leave_printed(found: Found) -> Found:
    """For a change that keeps the name."""
    found.doubts = [each for each in found.doubts if each != _REASON]
    for receiver, unsure in [*found.unsure.items()]:
        found.unsure[receiver] = [each for each in unsure if each not in found.printed]
        if not found.unsure[receiver]:
            del found.unsure[receiver]
    found.likely = [each for each in found.likely if each in found.unsure]
    return found


def _is_checked(occurrence: Occurrence) -> bool:
    statement = enclosing(
        occurrence.node, "assert_statement", "with_clause", "expression_statement"
    )
    return not string_of(occurrence) or bool(re.search(r"assert|match=", text_of(statement)))


def _outputs(found: Found) -> list[Occurrence]:
    examples = found.search.examples_with(found.name)
    return [e for x in examples for e in spelled(x.host, found.name) if x.is_output(e.row)]
