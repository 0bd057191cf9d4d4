"""Strings that may name a member, other than those that are known to reach a `getattr`."""

import re

from neovain.references.languages.python.definitions import Class, decorator_names, last_word
from neovain.references.languages.python.identifiers import enclosing, is_within
from neovain.references.languages.python.scopes import scope_of
from neovain.references.languages.python.strings import (
    call_with,
    callee_of,
    is_format_field,
    is_prose,
    is_type,
    mapping_of,
    reflected_on,
    string_of,
    whole_string,
)
from neovain.references.languages.python.uses.dotted_names import add_dotted_names, meanings_of_type
from neovain.references.languages.python.uses.flows import flow_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.groups import Group
from neovain.references.languages.python.uses.library import is_standard
from neovain.references.languages.python.uses.lookups import open_lookups
from neovain.references.languages.python.uses.other_files import add_templates
from neovain.references.languages.python.uses.printed import doubt_printed
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import Node, text_of

_AS_DICT = r"__dict__|\bvars\(|asdict\(|model_dump\(|__[gs]etstate__"
# A class that gives its attributes out as keys, or takes keys in as attributes.
_TRADES_KEYS = (
    r"return (?:(?!==|!=|hash\(|%|format|\bf[\"']).)*(?:__dict__|vars\(self|asdict\()(?!.*[=!]=)"
    r"|__dict__\.update\((?!\w+\.__dict__)|\.items\(\):\s+setattr\(self"
    r"|__getitem__.*\s+return getattr"
)
_REASON = "a string may name it"


def add_member_strings(found: Found, groups: list[Group], others: set[Occurrence]) -> None:
    """`others` are known to be another thing's."""
    search, name = found.search, found.name
    classes = [each for group in groups for each in group.classes]
    texts = [each for each in search.texts(name) if each not in others]
    whole = {each: s for each in texts if (s := whole_string(each)) and not reflected_on(s)}
    whole = {e: s for e, s in whole.items() if not _is_listed_by_another(search, e, classes)}
    is_listed = any(
        each in whole and not _is_slot(each) and not search.is_test(each.document)
        for group in groups
        for each in group.uses
    )
    found.sure += [
        e for e in texts if is_type(e) and found.variables.keys() & meanings_of_type(search, e)
    ]
    found.sure += [each for each, string in whole.items() if _is_validated(each, string, classes)]
    add_dotted_names(found)

    lineage = {relative for each in classes for relative in search.hierarchy.relatives(each)}
    fields = [each for each in classes if each.member(name).bindings and not each.functions(name)]
    bases = [base for each in fields for base in search.hierarchy.outside_bases(each)]
    is_enum = any(base.name.startswith("enum.") for base in bases)
    is_mapping = any(base.name.endswith("TypedDict") for base in bases)
    is_record = any(base.name.endswith("NamedTuple") or not is_standard(base) for base in bases)
    is_record = is_record or any(decorator_names(each.node) for each in fields)
    if is_enum or is_mapping or not all(map(is_standard, bases)):
        found.doubt_any("its class goes by the names of its fields", whole, likely=is_mapping)
    if any("StrEnum" in b.name for b in bases) and any(
        "auto()" in e.after for e in found.definitions
    ):
        found.doubt("its value is made from its name")

    has_keys = is_listed or any(re.search(_TRADES_KEYS, text_of(each.node)) for each in lineage)
    has_keys = has_keys or (is_record and bool(search.holding("asdict(")))
    for each, string in whole.items():
        if (
            _may_be_key(each, string, has_keys)
            if mapping_of(string)
            else _may_be_name(search, each, string, lineage)
        ):
            found.doubt_any(_REASON, [each], likely=True)
    for each in filter(string_of, texts):
        is_field = is_format_field(each) or each.before.endswith("%(")
        if is_field and not each.before.endswith(".") and _is_near(each, _AS_DICT):
            found.doubt_any(_REASON, [each], likely=any(_is_inside(each, c) for c in lineage))
        elif _may_be_code(search, each):
            found.doubt_any("a string may hold code that uses it", [each], likely=True)
    doubt_printed(found, is_record=is_record or is_listed, is_enum=is_enum)
    add_templates(found, r"[\w)\]]\.$")


def _is_listed_by_another(search: Search, occurrence: Occurrence, classes: list[Class]) -> bool:
    """As in the `fields = ["size"]` of an unrelated class that has a `size` of its own."""
    scope = occurrence.node and scope_of(occurrence.node)
    if not scope or scope.type != "class_definition":
        return False
    owner = Class(occurrence.document, scope)
    is_related = any(search.hierarchy.are_related(owner, each) for each in classes)
    return not is_related and bool(search.values.definer(owner, occurrence.word))


def _is_slot(occurrence: Occurrence) -> bool:
    return "__match_args__" in occurrence.before


def _is_inside(occurrence: Occurrence, owner: Class) -> bool:
    node = occurrence.node
    return bool(node and owner.document is occurrence.document and is_within(node, owner.node))


def _is_near(occurrence: Occurrence, pattern: str) -> bool:
    around = enclosing(occurrence.node, "function_definition") or enclosing(
        occurrence.node, "expression_statement"
    )
    return bool(re.search(pattern, text_of(around)))


def _is_validated(occurrence: Occurrence, string: Node, classes: list[Class]) -> bool:
    """As in pydantic's `@field_validator("name")`."""
    callee = last_word(callee_of(call_with(string)))
    is_validator = re.fullmatch(r"(field_)?validator|validates|field_serializer", callee)
    return bool(is_validator) and any(_is_inside(occurrence, each) for each in classes)


def _may_be_key(occurrence: Occurrence, string: Node, has_keys: bool) -> bool:
    """Of an instance's `__dict__`, or of the namespace of a class that is being made."""
    owner = enclosing(string, "class_definition")
    is_in_metaclass = re.search(
        r"\btype\b|Meta\b", text_of(owner and owner.child_by_field_name("superclasses"))
    )
    return (
        has_keys
        or bool(is_in_metaclass)
        or _is_near(occurrence, rf"{_AS_DICT}|\btype\([^()]*,|\.items\(\):\s+setattr\(")
    )


def _may_be_name(search: Search, occurrence: Occurrence, string: Node, lineage: set[Class]) -> bool:
    document = occurrence.document
    if re.search(r"__name__|\bdir\(|__slots__|__dict__|\bvars\(", document.lines[occurrence.row]):
        return True
    if not flow_of(search, document, string).is_lost:
        return False
    near = {document, *(each.document for each in lineage)}
    if any(open_lookups(search, each, lineage) for each in near):
        return True
    is_distinct = re.search(r"[^_]_|[a-z][A-Z]", occurrence.word)
    far = (each for each in search.holding("getattr(") if not search.is_test(each))
    return bool(is_distinct) and any(open_lookups(search, each, lineage) for each in far)


def _may_be_code(search: Search, occurrence: Occurrence) -> bool:
    """A template's expression, or code in a project that can run it."""
    if not re.search(r"[\w)\]}%]\.$", occurrence.before) or re.search(r"/\S*$", occurrence.before):
        return False
    if re.search(r"(\{\{|\{%|\$\{|<%)[^}]*$", occurrence.before) or re.match(
        r"[^{]*(\}\}|%\})", occurrence.after
    ):
        return True
    is_path = re.fullmatch(r"""\w*["'][\w.:-]+["']""", text_of(string_of(occurrence)))
    if is_path:
        return last_word(
            callee_of(call_with(string_of(occurrence) or occurrence.document.root))
        ) in ("eval", "attrgetter")
    return not is_prose(occurrence) and search.runs_strings(occurrence.document)
