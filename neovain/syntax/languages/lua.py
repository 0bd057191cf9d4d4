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
    member_paths = paths("method_index_expression:method")
    labelled = words("field")
    accessors = words("method_index_expression")
