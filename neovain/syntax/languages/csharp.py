"""C#."""

from neovain.syntax.language import Language, paths, words

_CLASSES = "class_declaration|struct_declaration|interface_declaration|record_declaration"


class Csharp(Language):
    suffixes = filetypes = ["cs"]
    grammar = "tree_sitter_c_sharp.language"
    functions = paths("""method_declaration constructor_declaration destructor_declaration
        local_function_statement lambda_expression accessor_declaration""")
    types = paths("""class_declaration struct_declaration interface_declaration enum_declaration
        record_declaration namespace_declaration""")
    values = paths("""field_declaration:variable_declaration/variable_declarator/name
        event_field_declaration:variable_declaration/variable_declarator/name event_declaration
        property_declaration delegate_declaration enum_member_declaration""")
    wrappers = words("global_statement")
    bodies = words("compilation_unit block declaration_list accessor_list switch_body")
    lists = words("enum_member_declaration_list")
    headed = words("preproc_if preproc_else preproc_elif switch_section")
    transparent = words("file_scoped_namespace_declaration")
    prefixes = words("namespace")  # its keyword, which is then a sibling of its name
    arms = words("preproc_else preproc_elif")
    header = r"(global )?using [^(]*;|namespace .*;"
    has_braces = True
    has_overloads = True
    keywords = words("""abstract as base bool break byte case catch char checked class const
        continue decimal default delegate do double else enum event explicit extern false finally
        fixed float for foreach goto if implicit in int interface internal is lock long namespace
        new null object operator out override params private protected public readonly ref return
        sbyte sealed short sizeof static string struct switch this throw true try typeof uint ulong
        unchecked unsafe ushort using virtual void volatile while""")
    scopes = """block for_statement using_statement fixed_statement catch_clause switch_body
        switch_expression_arm query_expression anonymous_method_expression"""
    member_lists = f"{_CLASSES}/declaration_list enum_member_declaration_list"
    nested = "qualified_name|parenthesized_variable_designation|declaration_expression"
    parameters = """*/type_parameter_list/type_parameter.name lambda_expression.parameters
        */parameter_list|bracketed_parameter_list/parameter.name */parameter_list.name
        switch_section/declaration_pattern|recursive_pattern.name"""
    loop_variables = "foreach_statement.left foreach_statement.left/**/*.name"
    hoisted = f"""{_CLASSES}.name
        enum_declaration|delegate_declaration|enum_member_declaration|using_directive.name
        method_declaration|local_function_statement|property_declaration|event_declaration.name
        field_declaration|event_field_declaration/*/variable_declarator.name
        variable_declarator.name"""
    declared = """declaration_expression|parenthesized_variable_designation|tuple_pattern.name
        declaration_pattern|recursive_pattern|var_pattern|catch_declaration.name
        from_clause|let_clause|join_clause|join_into_clause.name query_expression.name"""
    fields = "record_declaration/parameter_list/parameter.name"
    literal_keys = """*.initializer/initializer_expression/assignment_expression.left subpattern>:
        with_initializer>= anonymous_object_creation_expression>= attribute_argument.name
        tuple_expression/argument.name"""
    shorthands = "anonymous_object_creation_expression<{ anonymous_object_creation_expression<,"
    named_arguments = "argument.name"
    unrelated = """labeled_statement|goto_statement^
        namespace_declaration|file_scoped_namespace_declaration.name/**"""
    name_wrappers = "generic_name"
    spaces = {
        "type": f"""*.type *.returns *.type/generic_name type_argument_list|base_list|type_parameter
            {_CLASSES}.name enum_declaration|delegate_declaration|attribute|using_directive.name
            constructor_declaration|destructor_declaration.name qualified_name"""
    }
    key_separator = " = "
    self_names = "this base"
    forbids_shadowing = has_implicit_self = has_exact_types = has_open_types = True
    heritage = "base_list"
    constructions = paths("object_creation_expression:type cast_expression:type")
    well_known = "Deconstruct Dispose GetAwaiter GetEnumerator Main MoveNext"
    exposed = r"\bextern\b.* NAME\("
    package = r"namespace ([\w.]+);"
    library_roots = "System"
    templates = "cshtml razor xaml"
    namespaces = "namespace_declaration"
    special_arguments = {"spread_element": b""}
    grammar_gaps = {r"(?m)^[ \t]*#(if|elif|else|endif)\b.*": ""}

    def other_spellings(self, name: str) -> list[str]:
        return [name.removesuffix("Attribute")] if name.endswith("Attribute") else []
