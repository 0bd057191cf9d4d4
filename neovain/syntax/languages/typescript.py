"""TypeScript."""

from neovain.syntax.language import paths, words
from neovain.syntax.languages.javascript import Javascript


class Typescript(Javascript):
    suffixes = ["ts", "mts", "cts"]
    interpreters = filetypes = []
    grammar = "tree_sitter_typescript.language_{name}"
    functions = Javascript.functions | paths("""function_signature method_signature
        abstract_method_signature""")
    types = Javascript.types | paths("""abstract_class_declaration interface_declaration
        enum_declaration type_alias_declaration internal_module module""")
    values = Javascript.values | paths("""public_field_definition property_signature enum_assignment
        property_identifier:.""")
    wrappers = Javascript.wrappers | words("ambient_declaration")
    bodies = Javascript.bodies | words("interface_body object_type")
    lists = Javascript.lists | words("enum_body")
    scopes = f"{Javascript.scopes} conditional_type"
    member_scopes = "enum_body internal_module|module/statement_block"
    member_lists = f"{member_scopes} class_body|interface_body|object_type"
    parameters = f"""{Javascript.parameters} */type_parameters/type_parameter.name
        index_signature.name index_signature/mapped_type_clause.name"""
    hoisted = f"""{Javascript.hoisted} import_require_clause enum_body.name enum_assignment.name
        abstract_class_declaration|interface_declaration|enum_declaration|internal_module.name
        type_alias_declaration|function_signature|public_field_definition.name
        property_signature|method_signature|abstract_method_signature.name"""
    declared = "infer_type^"
    fields = f"""{Javascript.fields}
        required_parameter|optional_parameter[accessibility_modifier|readonly].pattern"""
    spaces = {
        "value type": """enum_declaration|internal_module|import_specifier
            import_clause|namespace_import|import_require_clause""",
        "type": "=type_identifier nested_type_identifier.module",
    }
    has_open_types = True
    heritage = "class_heritage extends_type_clause"
    shapes = "interface_body object_type"
    exposed = r"\bdeclare \w+ NAME\b"
    type_aliases = "type_alias_declaration"
    signatures = words("method_signature")
    strict = "in edits"
    grammar_gaps = Javascript.grammar_gaps | {
        r"\bexport default function ?(?=[(<])": "function x",
        r"""\bimport\(["'][^()\n]*\)""": "x",
        r"\b(?:abstract|unique|keyof|in|instanceof)(?= ?[.:=,;)?])": "x",
        r"(?<=keyof )readonly |\bstatic (?=\[\w+:)": "",
        r"(?<!=)>`": ">()`",  # a tagged template with type arguments
    }
    stand_ins = {
        rb"(?m)(?:^|[<,])\s*((?:(?:in|out) +)+)(?=\w)": b" ",
        rb"\bexport (type)(?= \*)": b" ",
        # A generic call signature, after a member that has no semicolon, reads as a method.
        rb"(?<=[\w>\])}])(?<!=>)(?>\s|//.*|/\*(?s:.*?)\*/)*?\n[ \t]*([ \t])"
        rb"(?=<(?:\r?\n|[^\n/]*>\())": b"$",
    }
    dialect = r"\A<\?xml"  # Qt's translations end in .ts too
