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
    member_lists = words("class_body enum_body interface_body")
    field_markers = words("accessibility_modifier readonly")
    self_names = words()
    signatures = words("method_signature")
    strict = "in edits"
    grammar_gaps = Javascript.grammar_gaps | {
        r"\bexport default function ?(?=[(<])": "function x",
        r"(?m)((?:^|[<,])\s*)(?:(?:in|out) +)+(?=\w)": r"\1",
        r"\bexport type \*": "export *",
        r"""\bimport\(["'][^()\n]*\)""": "x",
        r"\b(?:abstract|unique|keyof|in|instanceof)(?= ?[.:=,;)?])": "x",
        r"(?<=keyof )readonly |\bstatic (?=\[\w+:)": "",
        r"(?<!=)>`": ">()`",  # a tagged template with type arguments
        # A generic call signature, after a member that has no semicolon.
        r"(?<=[\w>\])}])(?<!=>)(?=(?:\s|//.*|/\*(?s:.*?)\*/)++(?<=\s\s)<(?:\n|[^\n/]*>\())": ";",
    }
    dialect = r"\A<\?xml"  # Qt's translations end in .ts too
