"""Kotlin."""

from neovain.syntax.language import Language, paths, words
from neovain.syntax.languages.java import Java
from neovain.syntax.nodes import Node
from neovain.syntax.synthetic import SyntheticNode

_BELOW_ENTRIES = "enum_body_declarations"


class Kotlin(Language):
    suffixes = ["kt", "kts"]
    family = Java.family
    functions = paths("""function_declaration secondary_constructor lambda_literal
        anonymous_function anonymous_initializer getter setter""")
    types = paths("class_declaration object_declaration companion_object")
    values = paths("""property_declaration:variable_declaration/identifier type_alias:type
        enum_entry:identifier""")
    namers = {"secondary_constructor": lambda _: "constructor"}
    prefixes = words("annotation")
    bodies = words(f"source_file block class_body {_BELOW_ENTRIES}")
    lists = words("enum_class_body")
    arms = words(_BELOW_ENTRIES)
    headed = words("lambda_literal when_expression")
    ignored = words("shebang")
    has_enum_members = True
    header = r"package |import |@file:"
    opening = r"package [\w.]+;?$"
    has_braces = True
    has_overloads = True
    keywords = words("""as break class continue do else false for fun if in interface is null object
        package return super this throw true try typealias typeof val var when while""")
    scopes = "block when_expression"
    member_lists = """class_declaration|object_declaration|object_literal|enum_entry/class_body
        enum_class_body"""
    with_receiver = "lambda_literal function_declaration[.]"
    nested = "multi_variable_declaration|qualified_identifier"
    parameters = """*/type_parameters/type_parameter^ catch_block|setter<(
        class_declaration/primary_constructor/class_parameters/class_parameter>:
        lambda_literal/lambda_parameters/**/variable_declaration^"""
    loop_variables = "for_statement/**/variable_declaration^"
    hoisted = """class_declaration|object_declaration|function_declaration.name type_alias.type
        enum_entry^ import<as"""
    initialized = "property_declaration|when_subject/**/variable_declaration^ parameter^"
    aliased = "import[as]/qualified_identifier$"
    imports = "import/qualified_identifier$"
    fields = "class_parameter[val|var]>:"
    named_arguments = "value_argument>="
    unrelated = "=label return_expression.label package_header/** labeled_expression"
    dots = ". ?. ::"
    spaces = {
        "type": """user_type|type_parameter class_declaration|object_declaration.name
            type_alias.type""",
        "method": "function_declaration.name",
        "method value type": """call_expression^ call_expression^/navigation_expression$
            infix_expression|callable_reference navigation_expression<::""",
        "value method": "parameter|variable_declaration|class_parameter[function_type]",
    }
    redeclares = has_file_classes = has_implicit_self = always_marks_overrides = True
    heritage = "delegation_specifiers"
    type_aliases = "type_alias"
    well_known = "main"
    exposed = r"\b(operator|external)\b.*\bNAME\("
    package, library_roots, templates = Java.package, Java.library_roots, Java.templates
    operations = Language.operations | words("infix_expression")
    special_arguments = {"spread_expression": b""}
    strict = "never"
    grammar_gaps = {r"\bdynamic\b": "x"}

    def children(self, node: Node) -> list[Node]:
        if node.type == "source_file":
            return [_as_annotation(child) for child in node.children]
        return _enum_children(node) if node.type == "enum_class_body" else node.children

    def other_spellings(self, name: str) -> list[str]:
        return Java().other_spellings(name)

    def is_interpolated(self, text: Node, start: int, end: int, source: bytes) -> bool:
        return source.endswith(b"$", 0, start) and not source.endswith(b"\\$", 0, start)


def _enum_children(node: Node) -> list[Node]:
    """As in Java: a list of entries, and a body of its own from the `;` on."""
    children = node.children
    cut = next((index for index, child in enumerate(children) if child.type == ";"), None)
    if cut is None or not (rest := children[cut:-1]):
        return children
    below = SyntheticNode(_BELOW_ENTRIES, rest[0].start_point, rest[-1].end_point, rest.copy)
    return [*children[:cut], below.as_node(), children[-1]]


def _as_annotation(node: Node) -> Node:
    """The grammar often takes `@Suppress("x")` above a declaration for a statement."""
    last = node
    while last.type == "annotated_expression":
        last = last.children[-1]
    if last is node or last.type != "parenthesized_expression":
        return node
    return SyntheticNode("annotation", node.start_point, node.end_point).as_node()
