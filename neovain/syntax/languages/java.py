"""Java."""

from neovain.syntax.language import Language, paths, words


class Java(Language):
    suffixes = ["java"]
    functions = paths("""method_declaration constructor_declaration compact_constructor_declaration
        annotation_type_element_declaration lambda_expression""")
    types = paths("""class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration""")
    values = paths("""field_declaration:declarator/name constant_declaration:declarator/name
        enum_constant""")
    bodies = words("""program block class_body interface_body constructor_body annotation_type_body
        enum_body_declarations switch_block""")
    lists = words("enum_body")
    headed = words("switch_block_statement_group")
    arms = words("enum_body_declarations")
    has_enum_members = True
    header = r"package |import "
    opening = r"package [\w.]+;?$"
    has_braces = True
    keywords = words("""abstract assert boolean break byte case catch char class const continue
        default do double else enum extends false final finally float for goto if implements import
        instanceof int interface long native new null package private protected public return short
        static super switch synchronized this throw throws transient true try void volatile
        while""")
    letter = r"[\w$]"
    member_lists = words("class_body enum_body enum_body_declarations interface_body")
    member_paths = paths("method_invocation")
    labelled = words("element_value_pair")
    grammar_gaps = {
        r"\b(?:\w+\.)+(?=[A-Z]\w*\()": "",  # a record pattern with a qualified name
        r"(?<=case )final |(?<=import )module |\w+ _, (?=[\w.]+ _\b)|@\w+ (?=\.\.\.)": "",
        r"\b(?:super|this)(?=\()": "x",  # after other statements
    }
