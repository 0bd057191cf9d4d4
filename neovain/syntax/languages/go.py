"""Go."""

from neovain.syntax.language import IdentifierRole, Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of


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
    keywords = words("""break case chan const continue default defer else fallthrough for func go
        goto if import interface map package range return select struct switch type var""")
    member_lists = words("field_declaration_list")
    type_names = Language.type_names | words("package_identifier")
    binders = Language.binders | words("var_spec")
    calls = words("call type_conversion")
    signatures = words("method_elem")
    special_arguments = {"variadic_argument": rb",?\Z"}  # the grammar lets anything follow
    grammar_gaps = {r"\bnew\((?!\**(?:\[|<-|(?:map|chan|struct|interface|func)\b))": "f("}

    def identifier_role(self, name: Node, outer: Node) -> IdentifierRole | None:
        pair = outer.parent or outer
        if outer.type == "literal_element" and pair.child_by_field_name("key") == outer:
            return "plain" if _is_collection(pair.parent or pair) else "key"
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
