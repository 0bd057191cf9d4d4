from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of

_TYPED = "function_declaration protocol_function_declaration typealias_declaration"


def _first_name(node: Node) -> str:
    """The grammar calls a return type a name too."""
    return text_of(node.child_by_field_name("name"))


def _type_name(node: Node) -> str:
    is_extension = text_of(follow(node, "declaration_kind")) == "extension"
    return "extension " * is_extension + _first_name(node).partition("<")[0].rpartition(".")[2]


LANGUAGE = Language(
    "swift",
    functions="""function_declaration protocol_function_declaration init_declaration
        deinit_declaration lambda_literal computed_property""",
    types="class_declaration protocol_declaration",
    values="property_declaration:name/bound_identifier typealias_declaration enum_entry",
    namers=dict.fromkeys(_TYPED.split(), _first_name)
    | {"class_declaration": _type_name, "deinit_declaration": lambda _: "deinit"},
    headed="switch_statement switch_entry",
    bodies="source_file function_body class_body enum_class_body protocol_body statements",
    transparent="statements",
    ignored="shebang_line",
    header=r"(@\w+ )?import ",
    has_braces=True,
)
