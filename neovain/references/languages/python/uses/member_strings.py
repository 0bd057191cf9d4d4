"""Strings that may name a member, other than those that `getattr` and the like are given."""

import re

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    decorator_names,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    identifiers,
    is_within,
    kind_of,
)
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.strings import (
    COLLECTIONS,
    arguments_of,
    call_with,
    callee_of,
    computed_names,
    is_format_field,
    is_prose,
    is_type,
    mapping_of,
    path_of,
    reflected_on,
    string_of,
    whole_string,
)
from neovain.references.languages.python.uses.attributes import Site
from neovain.references.languages.python.uses.dotted_names import (
    add_dotted_names,
    add_other_files,
    meanings_of_type,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.frameworks import computed_on_self
from neovain.references.languages.python.uses.groups import Group
from neovain.references.languages.python.uses.library import is_plain_base
from neovain.references.languages.python.uses.printed import doubt_printed
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_OPENS = r"__dict__|vars\(|_asdict\(|asdict\(|\bfields\(|__getitem__[^\n]*\n[^\n]*getattr"
_DUMPS = ("asdict(", "model_dump", "__dict__", "vars(")


def sites_in_strings(found: Found) -> list[Site]:
    """Strings that reach a `getattr` by a loop or a call, and the fields of format strings."""
    sites = []
    for each in found.search.texts(found.name):
        string = whole_string(each)
        if (
            string
            and not reflected_on(string)
            and _reaches_getattr(found.search, each.document, string)
        ) or (string_of(each) and each.before.endswith(".") and _is_formatted(each)):
            sites.append(Site(each, None))
    return sites


def add_member_strings(found: Found, groups: list[Group]) -> None:
    search = found.search
    classes = [each for group in groups for each in group.classes]
    lineage = {relative for each in classes for relative in search.hierarchy.relatives(each)}
    texts = search.texts(found.name)
    for each in texts:
        if is_type(each) and any(m in found.variables for m in meanings_of_type(search, each)):
            found.sure.append(each)
    add_dotted_names(found)
    whole = {each: s for each in texts if (s := whole_string(each)) and not reflected_on(s)}
    for each, string in whole.items():
        if _is_validated(each, string, classes):
            found.sure.append(each)
    bases = [base for each in classes for base in search.hierarchy.outside_bases(each)]
    is_field = any(
        each.member(found.name).bindings and not each.functions(found.name) for each in classes
    )
    is_enum = any(base.name.startswith("enum.") for base in bases)
    is_mapping = any(base.name.endswith("TypedDict") for base in bases)
    is_model = any(
        not is_plain_base(base) and not base.name.startswith("unittest") for base in bases
    )
    if is_field and (is_enum or is_mapping or is_model):
        found.doubt_any("its class goes by the names of its fields", whole, likely=is_mapping)
    if (
        is_field
        and is_enum
        and any(e.after.endswith("auto()") for e in found.definitions)
        and any("Str" in b.name for b in bases)
    ):
        found.doubt("its value is made from its name")
    is_record = is_field and any(decorator_names(each.node) or bases for each in classes)
    is_opened = any(re.search(_OPENS, text_of(each.node)) for each in lineage)
    is_computed = any(computed_on_self(search, each) for each in lineage)
    for each, string in whole.items():
        if _may_be_name(search, each, string, lineage, is_opened or is_computed, is_record):
            found.doubt_any("a string may name it", [each], likely=not mapping_of(string))
    fields = [e for e in texts if string_of(e) and (is_format_field(e) or e.before.endswith("%("))]
    if is_opened:
        found.doubt_any(
            "a string may name it",
            [e for e in fields if any(e.node and is_within(e.node, c.node) for c in lineage)],
            likely=True,
        )
    code = [
        e
        for e in texts
        if string_of(e) and re.search(r"[\w)\]}%]\.$", e.before) and not is_prose(e)
    ]
    found.doubt_any(
        "a string may hold code that uses it", [e for e in code if _may_be_code(search, e)]
    )
    doubt_printed(found, is_record=is_record, is_enum=is_enum)
    add_other_files(found, r"[\w)\]]\.$")


def _is_formatted(occurrence: Occurrence) -> bool:
    """As in `"{job.name}".format(job=job)`, and not as in a template's `{{ job.name }}`."""
    return bool(re.search(r"(?<!\{)\{[\w.\[\]]*\.$", occurrence.before)) and is_format_field(
        occurrence
    )


def _may_be_code(search: Search, occurrence: Occurrence) -> bool:
    """A file's name, an address or a library's dotted name is none."""
    string = text_of(string_of(occurrence))
    path = path_of(occurrence)
    before = occurrence.before.removesuffix(".".join(path[:-1]) + ".")
    if before.endswith(("/", "\\", "@", "-")):
        return False
    if re.fullmatch(r"""\w*["'][\w.:]+["']""", string):
        return not search.origins.modules.find(
            occurrence.document.path, path[0] or "_"
        ) and not call_is_patch(occurrence)
    return True


def call_is_patch(occurrence: Occurrence) -> bool:
    string = string_of(occurrence)
    return bool(
        string
        and last_word(callee_of(call_with(string)))
        in ("patch", "setattr", "getLogger", "import_module")
    )


def _is_validated(occurrence: Occurrence, string: Node, classes: list[Class]) -> bool:
    """As in pydantic's `@field_validator("name")`."""
    is_inside = any(
        each.document is occurrence.document and is_within(string, each.node) for each in classes
    )
    return is_inside and bool(
        re.search(r"validat|serializer", last_word(callee_of(call_with(string))))
    )


def _may_be_name(
    search: Search,
    occurrence: Occurrence,
    string: Node,
    lineage: set[Class],
    is_open: bool,
    is_record: bool,
) -> bool:
    document = occurrence.document
    if "__name__" in document.lines[occurrence.row]:
        return True
    if mapping_of(string):
        is_dumped = is_record and any(search.holding(word) for word in _DUMPS[:2])
        builds_classes = document.holds("(type)") or (
            document.holds("type(")
            and re.search(r"\btype\(.*,.*\{", document.lines[occurrence.row])
        )
        return is_open or is_dumped or bool(builds_classes) or any(map(document.holds, _DUMPS[2:]))
    if is_open or computed_names(document) or any(map(document.holds, ("dir(", *_DUMPS))):
        return True
    is_inside = any(each.document is document and is_within(string, each.node) for each in lineage)
    is_distinct = bool(re.search(r"_|[a-z][A-Z]", occurrence.word))
    is_listed = string.parent and string.parent.type in COLLECTIONS
    return bool(is_distinct or (is_inside and is_listed)) and search.matches(
        "attr(", r"[gs]etattr\([^,]+, *[^\"' ]"
    )


def _reaches_getattr(search: Search, document: Document, node: Node, depth: int = 3) -> bool:
    """Follow a string through collections, loops, constants and parameters."""
    while node.parent and node.parent.type in (*COLLECTIONS, "binary_operator"):
        if node.parent.type == "binary_operator" and node.type == "string":
            return False
        node = node.parent
    if node.parent and node.parent.type == "attribute" and node.prev_sibling:
        return _reaches_getattr(search, document, node.parent, depth)
    if node.type != "string" and reflected_on(node):
        return True
    return depth > 0 and any(
        _reaches_getattr(search, d, n, depth - 1) for d, n in _next_reads(search, document, node)
    )


def _next_reads(search: Search, document: Document, value: Node) -> list[tuple[Document, Node]]:
    """Where the name that a value is given to is read."""
    outer, call = value.parent, call_with(value)
    variables: list[Variable] = []
    if outer and value in outer.children_by_field_name("right"):
        target = outer.child_by_field_name("left")
        if target and target.type == "identifier":
            variables = [variable_of(document, target)]
    elif call and last_word(callee_of(call)) == "parametrize":
        definition = (enclosing(call, "decorated_definition") or call).child_by_field_name(
            "definition"
        )
        variables = [Variable(document, definition, text_of(arguments_of(call)[0]).strip("\"'"))]
    elif call:
        callees = search.values.of(document, callee_of(call))
        variables = [
            v
            for each in callees
            if isinstance(each, Function) and (v := _parameter_for(each, call, value))
        ]
    reads = [
        (v.document, e.node)
        for v in variables
        for e in v.occurrences
        if e.node and kind_of(e.node) == "reference"
    ]
    for member in (each for each in variables if each.is_member):
        owners = (
            search.values.ancestors(Class(member.document, member.scope)) if member.scope else []
        )
        for source in dict.fromkeys(each.document for each in owners):
            reads += [
                (source, n) for n in identifiers(source, member.name) if kind_of(n) == "attribute"
            ]
    return reads


def _parameter_for(function: Function, call: Node, argument: Node) -> Variable | None:
    if argument.parent and argument.parent.type == "keyword_argument":
        return function.keyword(text_of(argument.parent.child(0)))
    if argument not in arguments_of(call):
        return None
    is_bound = bool(function.owner) and "staticmethod" not in decorator_names(function.node)
    positional = [each for each in function.parameters if each.by_position or each.stars == 1]
    index = min(arguments_of(call).index(argument) + is_bound, len(positional) - 1)
    return (
        Variable(function.document, function.node, positional[index].name) if positional else None
    )
