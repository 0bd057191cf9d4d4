"""C."""

from neovain.syntax.checkers.c import CChecker
from neovain.syntax.language import Language, paths, words

_PARAMETER = "*.declarator/**"


class C(Language):
    suffixes = ["c"]
    family = ["c", "cpp"]
    functions = paths("function_definition:declarator preproc_function_def")
    types = paths("struct_specifier union_specifier enum_specifier type_definition:declarator")
    values = paths("declaration:declarator field_declaration:declarator preproc_def enumerator")
    bodies = words("translation_unit compound_statement field_declaration_list declaration_list")
    lists = words("enumerator_list initializer_list")
    headed = words("""preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef
        case_statement""")
    arms = words("preproc_else preproc_elif preproc_elifdef")
    envelopes = words("preproc_ifdef")
    has_macros = True
    has_labels = True
    header = r"#\s*(include|pragma once)"
    has_braces = True
    keywords = words("""auto break case char const continue default do double else enum extern float
        for goto if inline int long register restrict return short signed sizeof static struct
        switch typedef union unsigned void volatile while""")
    scopes = "compound_statement for_statement if_statement while_statement switch_statement"
    member_lists = "field_declaration_list enum_specifier[class|struct]/enumerator_list"
    nested = """pointer_declarator|array_declarator|function_declarator|init_declarator.declarator
        reference_declarator|parenthesized_declarator|structured_binding_declarator
        attributed_declarator|variadic_declarator"""
    parameters = f"""preproc_function_def/preproc_params
        function_definition.declarator/**/function_declarator/parameter_list/{_PARAMETER}
        lambda_expression/abstract_function_declarator/parameter_list/{_PARAMETER}
        catch_clause|template_declaration.parameters/*/{_PARAMETER} parameter_list/{_PARAMETER}
        template_declaration/template_parameter_list/type_parameter_declaration
        lambda_expression/*/lambda_capture_initializer.left"""
    loop_variables = "for_range_loop.declarator/**"
    hoisted = """function_definition[type].declarator/** alias_declaration|concept_definition.name
        struct_specifier|union_specifier|enum_specifier|class_specifier[body].name
        namespace_definition.name"""
    declared = "declaration|field_declaration|type_definition[type].declarator/** enumerator.name"
    captured = """friend_declaration/declaration.declarator/**
        compound_statement/declaration[~extern].declarator/**"""
    globals = "preproc_def|preproc_function_def.name"
    misreadings = "function_definition[identifier]"  # `class EXPORT Box {`
    unrelated = "=statement_identifier"
    dots = ". -> ::"
    name_wrappers = "template_function|template_method|template_type|destructor_name"
    spaces = {
        # The grammar takes `Box box(size);` for a prototype, and `sizeof(size)` may be a type's.
        "value type": """type_descriptor.type preproc_def|preproc_function_def.name
            compound_statement/declaration/*/parameter_list/parameter_declaration.type""",
        "field type": "field_initializer^",
        "value field": "=field_identifier",
        "type": "=type_identifier|namespace_identifier",
    }
    has_dynamic_scope = has_implicit_self = True
    heritage = "base_class_clause"
    type_aliases = "type_definition alias_declaration"
    constructions = paths("new_expression:type cast_expression:type")
    private_mark = r"\A\s*static\b"
    well_known = "main"
    library_roots = "std"
    namespaces = "namespace_definition"
    signatures = words("function_declarator")

    def checker(self) -> CChecker:
        return CChecker(self)
