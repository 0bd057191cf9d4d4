"""PHP."""

from neovain.syntax.language import Language, paths, words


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
    closed_scopes = "function_definition method_declaration anonymous_function"
    member_lists = "declaration_list|enum_declaration_list"
    nested = "by_ref|qualified_name"
    parameters = "*/formal_parameters/*.name/**/variable_name"
    hoisted = f"""{"|".join(types)}.name function_definition|method_declaration|enum_case.name
        const_element^ property_element.name/variable_name namespace_use_clause.alias"""
    captured = "anonymous_function_use_clause|global_declaration/**/variable_name"
    implicit = "variable_name|dynamic_variable_name"
    aliased = "namespace_use_clause[alias]^/**"
    imports = "namespace_use_clause^/**"
    fields = "property_promotion_parameter.name/**/variable_name"
    named_arguments = "argument.name"
    unrelated = "namespace_name|named_label_statement|goto_statement"
    dots = "-> ?-> :: \\"
    name_wrappers = "scoped_property_access_expression.name/variable_name"
    spaces = {
        "field": """member_access_expression|nullsafe_member_access_expression.name
            scoped_property_access_expression|property_element.name/variable_name""",
        "variable field": fields,
        "variable": "variable_name|dynamic_variable_name argument.name",
        "method": """function_definition|method_declaration|scoped_call_expression.name
            member_call_expression|nullsafe_member_call_expression.name
            function_call_expression.function/**""",
        "type": f"{'|'.join(types)}.name",
    }
    self_names = "$this self static parent"
    has_names_in_strings = file_names_class = True
    is_nominal = False
    templates = "phtml twig"
    heritage = "base_clause class_interface_clause"
    constructions = paths("object_creation_expression:.")
    constructors = "__construct"
    override_mark = r"#\[\\?Override\b"
    well_known = r"__\w+"
    package = r"namespace ([\w\\]+);"
    namespaces = "namespace_definition"
    special_arguments = {"variadic_unpacking": b""}
    grammar_gaps = {r"\bclone\(": "f(", r"\(void\)": ""}
    code_opening = "<?php "
