"""Go."""

from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of
from neovain.syntax.scope_traits import KeyRole


def _method_name(node: Node) -> str | None:
    receiver = text_of(follow(node, "receiver/parameter_declaration/type"))
    return f"{receiver.lstrip('*').partition('[')[0]}.{text_of(follow(node, 'name'))}"


class Go(Language):
    suffixes = ["go"]
    functions = paths("function_declaration method_declaration method_elem func_literal")
    types = paths("type_spec type_alias")
    values = paths("const_spec var_spec field_declaration")
    namers = {"method_declaration": _method_name}
    wrappers = words("type_declaration const_declaration var_declaration")
    bodies = words("source_file block field_declaration_list var_spec_list import_spec_list")
    lists = words("literal_value")
    headed = words("""interface_type type_declaration const_declaration expression_switch_statement
        type_switch_statement select_statement expression_case type_case default_case
        communication_case""")
    transparent = words("statement_list")
    grouped = words("const_spec import_spec type_spec var_spec")
    header = r"package |import\b"
    indent = "\t"
    method = r"func\b"
    opening = r"package [\w.]+;?$"
    trailing_comma = True
    has_braces = True
    has_labels = True
    keywords = words("""break case chan const continue default defer else fallthrough for func go
        goto if import interface map package range return select struct switch type var""")
    scopes = """block if_statement for_statement expression_switch_statement type_switch_statement
        expression_case type_case default_case communication_case function_type"""
    member_lists = "field_declaration_list|interface_type"
    nested = "pointer_type|qualified_type|generic_type"
    parameters = "*/type_parameter_list/type_parameter_declaration.name"
    loop_variables = """for_statement/range_clause[:=].left/expression_list
        type_switch_statement.alias/expression_list"""
    hoisted = """function_declaration|method_elem|field_declaration|type_spec|type_alias.name
        import_spec.name"""
    initialized = """var_spec|const_spec|parameter_declaration|variadic_parameter_declaration.name
        short_var_declaration|receive_statement[:=].left/expression_list"""
    fields = "method_declaration.name field_declaration^/**/=type_identifier"
    unrelated = "=label_name package_clause"
    spaces = {
        "value type": "import_spec field_declaration^/**/=type_identifier",
        "type": "=type_identifier|package_identifier type_parameter_declaration.name",
    }
    self_names = ""
    has_variable_keys = has_exact_types = True
    is_nominal = False
    shapes = "interface_type"
    type_aliases = "type_alias"
    type_wrappers = "struct_type|interface_type"
    constructions = paths("composite_literal:type type_assertion_expression:type")
    method_receiver = "receiver/parameter_declaration/type"
    private_mark = own_mark = r"\b[a-z_]\w*\Z"
    well_known = r"""init main (Unm|M)arshal\w+ As Close Error Flush Format GoString Is Len Less Pop
        Push Read\w* RoundTrip Scan Seek ServeHTTP Set String Swap TestMain Unwrap Value Write\w*"""
    modules = "folders"
    package = r"package (\w+)"
    manifest = "go.mod"
    calls = words("call type_conversion")
    signatures = words("method_elem")
    special_arguments = {"variadic_argument": rb",?\Z"}  # the grammar lets anything follow
    grammar_gaps = {r"\bnew\((?!\**(?:\[|<-|(?:map|chan|struct|interface|func)\b))": "f("}

    def key_role(self, name: Node) -> KeyRole | None:
        outer = name.parent or name
        pair = outer.parent or outer
        if outer.type == "literal_element" and pair.child_by_field_name("key") == outer:
            return None if _is_collection(pair.parent or pair) else "key"
        return None


def _is_collection(literal: Node) -> bool:
    """Its keys are values. An inner literal takes its type from the one around it."""
    depth = 0
    while literal.parent and literal.type != "composite_literal":
        depth, literal = depth + (literal.type == "literal_value"), literal.parent
    kind = literal.child_by_field_name("type")
    for _ in range(depth - 1):
        kind = kind and (kind.child_by_field_name("value") or kind.child_by_field_name("element"))
    return bool(kind and kind.type.endswith(("map_type", "slice_type", "array_type")))
