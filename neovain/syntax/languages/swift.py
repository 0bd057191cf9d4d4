"""Swift."""

from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of

_TYPED = "function_declaration protocol_function_declaration typealias_declaration"


def _first_name(node: Node) -> str:
    """The grammar calls a return type a name too."""
    return text_of(node.child_by_field_name("name"))


def _type_name(node: Node) -> str:
    name = _first_name(node).partition("<")[0].rpartition(".")[2]
    return f"extension {name}" if text_of(follow(node, "declaration_kind")) == "extension" else name


class Swift(Language):
    suffixes = ["swift"]
    functions = paths("""function_declaration protocol_function_declaration init_declaration
        deinit_declaration lambda_literal computed_property""")
    types = paths("class_declaration protocol_declaration")
    values = paths("property_declaration:name/bound_identifier typealias_declaration enum_entry")
    namers = {"class_declaration": _type_name, "deinit_declaration": lambda _: "deinit"}
    namers |= dict.fromkeys(_TYPED.split(), _first_name)
    headed = words("switch_statement switch_entry")
    bodies = words("source_file function_body class_body enum_class_body protocol_body statements")
    transparent = words("statements")
    ignored = words("shebang_line")
    extension = "extension"
    header = r"(@\w+ )?import "
    has_braces = True
    has_overloads = True
    keywords = words("""as break case catch class continue default defer do else enum extension
        false for func guard if import in init inout internal is let nil operator private protocol
        public repeat return self static struct subscript super switch throw throws true try
        typealias var where while""")
    scopes = "statements switch_entry catch_block subscript_declaration"
    scope_closers = "else"
    member_lists = "class_body|enum_class_body|protocol_body"
    nested = "pattern"
    parameters = """*/type_parameters/type_parameter^
        lambda_literal/lambda_function_type/*/lambda_parameter.name/=simple_identifier"""
    loop_variables = """for_statement.item/** if_statement|while_statement.bound_identifier>=
        if_statement|while_statement/pattern/**"""
    hoisted = """class_declaration|protocol_declaration|typealias_declaration.name
        function_declaration|protocol_function_declaration|enum_entry.name
        protocol_property_declaration/pattern associatedtype_declaration.name"""
    initialized = """property_declaration.name/** guard_statement.bound_identifier>=
        pattern.bound_identifier switch_pattern/pattern[value_binding_pattern]/**/pattern^
        parameter.name/=simple_identifier"""
    literal_keys = "value_argument_label tuple_expression.name enum_type_parameters"
    shorthands = "function_declaration|protocol_function_declaration|init_declaration/parameter^"
    unrelated = "parameter.external_name import_declaration/identifier"
    key_separator = " "
    self_names = "self Self super"
    redeclares = has_implicit_self = True
    heritage = "inheritance_specifier"
    extensions = "class_declaration[extension].name/user_type"
    type_aliases = "typealias_declaration"
    well_known = "callAsFunction main projectedValue wrappedValue"
    exposed = r"@(objc|IBAction|IBOutlet)\b"
    operations = words("""additive_expression comparison_expression conjunction_expression
        disjunction_expression equality_expression infix_expression multiplicative_expression
        nil_coalescing_expression prefix_expression range_expression""")
    strict = "never"
    grammar_gaps = {r"@[\w<>]+ (?=@_|_ )|@_\w+(?!\w*\()": ""}
