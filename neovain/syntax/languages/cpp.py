"""C++."""

from neovain.syntax.language import paths, words
from neovain.syntax.languages.c import C


class Cpp(C):
    # A .h may be either, and C++ is nearly a superset.
    suffixes = ["cpp", "cc", "cxx", "c++", "h", "hh", "hpp", "hxx"]
    functions = C.functions | paths("lambda_expression:none")
    types = C.types | paths("class_specifier namespace_definition")
    values = C.values | paths("alias_declaration concept_definition")
    wrappers = words("template_declaration linkage_specification")
    ignored = words("access_specifier")
    has_overloads = True
    visibility = r"(public|protected|private)\b[\w ]*:"
    private_types = r"(?:template\s*<.*>\s*)?class\b"
    keywords = C.keywords - {"restrict"} | words("""and bool catch class constexpr decltype delete
        explicit false friend mutable namespace new noexcept not nullptr operator or private
        protected public template this throw true try typename using virtual xor""")
    well_known = "begin end main"
    generics = words("template_function template_method")
    grammar_gaps = {r"= \{\}(?=[,)])": "= x"}
