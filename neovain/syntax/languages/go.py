from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of


def _method_name(node: Node) -> str | None:
    receiver = text_of(follow(node, "receiver/parameter_declaration/type"))
    return f"{receiver.lstrip('*').partition('[')[0]}.{text_of(follow(node, 'name'))}"


LANGUAGE = Language(
    "go",
    functions="function_declaration method_declaration method_elem func_literal",
    types="type_spec type_alias",
    values="const_spec var_spec field_declaration",
    namers={"method_declaration": _method_name},
    wrappers="type_declaration const_declaration var_declaration",
    bodies="source_file block field_declaration_list var_spec_list import_spec_list",
    lists="literal_value",
    headed="""interface_type type_declaration const_declaration expression_switch_statement
        type_switch_statement select_statement expression_case type_case default_case
        communication_case""",
    transparent="statement_list",
    header=r"package |import\b",
    method=r"func\b",
    trailing_comma=True,
    opening=r"package [\w.]+;?$",
    has_braces=True,
)
