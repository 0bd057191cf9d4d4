"""PHP."""

from neovain.syntax.language import IdentifierRole, Language, paths, words
from neovain.syntax.nodes import Node, text_of


class Php(Language):
    suffixes = interpreters = ["php"]
    grammar = "tree_sitter_php.language_php"
    functions = paths("function_definition method_declaration anonymous_function arrow_function")
    types = paths("class_declaration interface_declaration trait_declaration enum_declaration")
    values = paths("""const_declaration:const_element/name enum_case
        property_declaration:property_element/name/name""")
    bodies = words("program compound_statement declaration_list enum_declaration_list switch_block")
    lists = words("array_creation_expression")
    headed = words("case_statement default_statement")
    ignored = words("php_tag text text_interpolation empty_statement")
    header = r"use |namespace .*;|declare\(|(require|include)(_once)?\b"
    opening = r"<\?php$"
    opening_names_folder = False
    trailing_comma = True
    has_braces = True
    keywords = words("""abstract and array as break case catch class clone const continue default do
        echo else elseif empty extends false final finally fn for foreach function global if
        implements include instanceof interface isset list match namespace new null or print private
        protected public require return static switch this throw trait true try unset use var while
        xor yield""")
    member_lists = words("declaration_list enum_declaration_list")
    declaring = Language.declaring | words("const_declaration const_element property_declaration")
    field_markers = words("property_promotion_parameter")
    special_arguments = {"variadic_unpacking": b""}
    grammar_gaps = {r"\bclone\(": "f(", r"\(void\)": ""}
    code_opening = "<?php "

    def identifier_role(self, name: Node, outer: Node) -> IdentifierRole:
        """Its dot joins strings, and only `"${size}"` is a variable without a sigil of its own."""
        is_bare = name.type == "name" and outer.type != "dynamic_variable_name"
        return "key" if is_bare or text_of(name.prev_sibling) == "::" else "plain"
