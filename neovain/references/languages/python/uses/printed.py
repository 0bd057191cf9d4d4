"""Tests that expect a name in what Python prints: a repr, a traceback, or its own messages."""

import re

from neovain.references.languages.python.definitions import Class, decorator_names
from neovain.references.languages.python.identifiers import enclosing, is_within, spelled
from neovain.references.languages.python.strings import is_prose, is_type, string_of, whole_string
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import text_of

_REASON = "a test may expect its name in some output"
_TAKES_NAME = r"\.__(?:qual)?name__|(?:str|repr)\((?:type\(|\w+\.__class__)"


def doubt_printed(found: Found, *, is_record: bool = False, is_enum: bool = False) -> None:
    """For anything but a class. What the project's own strings spell is not Python's doing."""
    expected = _expected(found)
    if is_enum:
        shown = [each for each in expected if each.before.endswith(".")]
    elif is_record:
        shown = [
            e for e in expected if e.after.startswith("=") and re.search(r"[( \"']$", e.before)
        ]
    elif _is_spelled(found):
        shown = []
    else:
        shown = [
            e
            for e in expected
            if _is_checked(e)
            and not whole_string(e)
            and re.match(r"\\?\(\\?\)|['`]\S| at (0x|\.)", e.after)
        ]
    _doubt(found, shown)


def add_printed_class(found: Found, classes: list[Class]) -> None:
    """With no classes, it is one that a call such as `namedtuple` makes."""
    search, expected = found.search, _expected(found)
    is_shown = not classes or any(shows_its_name(search, each) for each in classes)
    is_spelled = _is_spelled(found)
    by_python = [
        e
        for e in expected
        if re.match(r"' object|'>| object\b|: ", e.after)
        and (_is_checked(e) or "." in e.before[-1:])
        and not is_spelled
    ]
    in_repr = [e for e in expected if re.match(r"\\?\(", e.after) or e.before.endswith("<")]
    checked = [each for each in expected if _is_checked(each)]
    _doubt_own_repr(found, classes, expected)
    if not is_shown:
        is_taken = not is_spelled and search.matches("name__", _TAKES_NAME)
        _doubt(found, by_python + (checked if is_taken else []))
        return
    if len(search.code.with_word(f"class {found.name}")) == 1 and not _is_spelled(found, "<"):
        _doubt(found, [each for each in checked if each.before.endswith("<")], is_plain=True)
    if not is_spelled:
        plain = [
            e
            for e in expected
            if string_of(e) and not is_prose(e) and " " not in text_of(string_of(e))
        ]
        _doubt(
            found,
            [e for e in plain if e in in_repr or (e in checked and "repr" in e.before + e.after)],
            is_plain=True,
        )
    _doubt(
        found,
        by_python + in_repr + (checked + _compared(found) if is_spelled else expected),
    )


def _doubt_own_repr(found: Found, classes: list[Class], expected: list[Occurrence]) -> None:
    """A `__repr__` spells the name, while a test may take it from the class."""
    search = found.search
    methods = [function for each in classes for function in each.functions("__repr__")]
    own = [
        each
        for method in methods
        for each in spelled(method.document, found.name)
        if each.node and string_of(each) and is_within(each.node, method.node)
    ]
    tests = [each for each in search.code.with_word(found.name) if search.is_test(each)]
    texts = (search.code.by_path[each.path] for each in tests)
    if own and any(re.search(r"repr\(.*\n?.*__name__|__name__.*\n?.*repr\(", e) for e in texts):
        _doubt(found, own + [each for each in expected if each.before.endswith("<")])


def leave_printed(found: Found) -> Found:
    """For a change that keeps the name."""
    found.doubts = [each for each in found.doubts if each != _REASON]
    for receiver, unsure in [*found.unsure.items()]:
        found.unsure[receiver] = [each for each in unsure if each not in found.printed]
        if not found.unsure[receiver]:
            del found.unsure[receiver]
    found.likely = [each for each in found.likely if each in found.unsure]
    return found


def shows_its_name(search: Search, of: Class) -> bool:
    """Whether its repr, or some other method, gives the name of the class."""
    bases = [each.name for each in search.hierarchy.outside_bases(of)]
    lineage = search.values.ancestors(of)
    if any(re.search(_TAKES_NAME, text_of(each.node)) for each in lineage):
        return True
    if any(each.functions("__repr__") for each in lineage):
        return False
    is_known = any(
        re.search(r"Error$|Exception$|Warning$|Enum$|[tT]uple|Model$|Dict$", e) for e in bases
    )
    return is_known or any(decorator_names(each.node) for each in lineage)


def _doubt(found: Found, shown: list[Occurrence], *, is_plain: bool = False) -> None:
    unsure = {each for others in found.unsure.values() for each in others}
    found.printed += [each for each in shown if each not in unsure]
    if is_plain:
        found.add_unsure(shown, likely=True)
    else:
        found.doubt_any(_REASON, shown, likely=True)


def _expected(found: Found) -> list[Occurrence]:
    """In the strings of tests, less the messages of failed assertions, and in doctests' output."""
    search, known = found.search, set(found.sure)
    strings = [e for e in search.texts(found.name) if string_of(e) and search.is_test(e.document)]
    examples = search.examples_with(found.name)
    outputs = [e for x in examples for e in spelled(x.host, found.name) if x.is_output(e.row)]
    return [
        e for e in strings if e not in known and not _is_complaint(e) and not is_type(e)
    ] + outputs


def _compared(found: Found) -> list[Occurrence]:
    """The strings that the project itself compares with a repr."""
    strings = filter(string_of, found.search.texts(found.name))
    return [
        e
        for e in strings
        if re.search(r"repr|\bstr\(", text_of(enclosing(e.node, "comparison_operator")))
    ]


def _is_spelled(found: Found, after: str = "") -> bool:
    """By a string of the project's own, and not of its tests."""
    search, known = found.search, set(found.sure)
    strings = (e for e in search.texts(found.name) if string_of(e) and not is_type(e))
    return any(
        e not in known
        and e.before.endswith(after)
        and not search.is_test(e.document)
        and "__all__" not in text_of(enclosing(e.node, "assignment"))
        for e in strings
    )


def _is_complaint(occurrence: Occurrence) -> bool:
    statement, node = enclosing(occurrence.node, "assert_statement"), occurrence.node
    if statement and node:
        return not is_within(node, statement.named_children[0])
    return bool(re.search(r"\b(skip\w*|xfail|fail)\(|\b(reason|msg|id)=", occurrence.before))


def _is_checked(occurrence: Occurrence) -> bool:
    statement = enclosing(
        occurrence.node, "assert_statement", "with_clause", "expression_statement"
    )
    return not string_of(occurrence) or bool(
        re.search(r"assert|match=|expected", text_of(statement))
    )
