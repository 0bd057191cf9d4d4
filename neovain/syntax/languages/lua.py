"""Lua."""

from neovain.syntax.language import Language, paths, words


class Lua(Language):
    suffixes = interpreters = ["lua"]
    functions = paths("function_declaration function_definition")
    values = paths("assignment_statement:variable_list/name")
    keys = paths("field")
    wrappers = words("variable_declaration")
    bodies = words("chunk block")
    lists = words("table_constructor")
    ignored = words("hash_bang_line empty_statement")
    header = r"(local .*= )?require\b"
    closing_lines = {r".*\b(do|then)$|.*\bfunction\b[^(]*\([^()]*\)$": "end"}
    method = r"function \w"
    trailing_comma = True
    keywords = words("""and break do else elseif end false for function goto if in local nil not or
        repeat return then true until while""")
    scopes = "block"
    one_with_body = "repeat_statement"
    loop_variables = "for_statement/for_numeric_clause.name for_statement/*/variable_list.name"
    initialized = """variable_declaration/variable_list.name
        variable_declaration/assignment_statement/variable_list.name"""
    declared = "function_declaration[local].name"
    globals = "function_declaration|variable_list.name"
    fields = """function_declaration|variable_list.name/dot_index_expression.field
        function_declaration.name/method_index_expression.method"""
    literal_keys = "field.name>="
    unrelated = "goto_statement|label_statement|attribute"
    dots = ". :"
    self_names = "self"
    redeclares = has_local_top = has_names_in_strings = True
    is_nominal = False
    literals = "table_constructor"
    well_known = r"__\w+"
    library_roots = "coroutine debug io math os string table utf8 vim"
    modules = "files"
    index_files = "init"
    module_value = "return_statement/expression_list"
    accessors = words("method_index_expression")
