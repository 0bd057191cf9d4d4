"""C."""

from neovain.syntax.checkers.c import CChecker
from neovain.syntax.language import Language, paths, words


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
    header = r"#\s*(include|pragma once)"
    has_braces = True
    keywords = words("""auto break case char const continue default do double else enum extern float
        for goto if inline int long register restrict return short signed sizeof static struct
        switch typedef union unsigned void volatile while""")
    member_lists = words("declaration_list field_declaration_list")
    signatures = words("function_declarator")

    def checker(self) -> CChecker:
        return CChecker(self)
