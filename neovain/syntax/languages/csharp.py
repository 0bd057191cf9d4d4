"""C#."""

from neovain.syntax.language import IdentifierRole, Language, paths, words
from neovain.syntax.nodes import Node, text_of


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
    keywords = words("""abstract as base bool break byte case catch char checked class const
        continue decimal default delegate do double else enum event explicit extern false finally
        fixed float for foreach goto if implicit in int interface internal is lock long namespace
        new null object operator out override params private protected public readonly ref return
        sbyte sealed short sizeof static string struct switch this throw true try typeof uint ulong
        unchecked unsafe ushort using virtual void volatile while""")
    member_lists = words("declaration_list enum_member_declaration_list")
    declaring = Language.declaring | words("property_declaration")
    labelled = words("argument subpattern with_initializer")
    key_separator = " = "
    special_arguments = {"spread_element": b""}
    grammar_gaps = {r"(?m)^[ \t]*#(if|elif|else|endif)\b.*": ""}

    def identifier_role(self, name: Node, outer: Node) -> IdentifierRole | None:
        is_set, around = text_of(name.next_sibling) == "=", outer.parent or outer
        if outer.type == "anonymous_object_creation_expression" and not is_set:
            return "plain" if text_of(name.prev_sibling) == "=" else "shorthand"
        if outer.type == "assignment_expression" and around.type == "initializer_expression":
            outer = around.parent or around
        is_member = outer.type == "generic_name" and text_of(outer.prev_sibling) in (".", "::")
        is_label = is_set and outer.type.endswith("object_creation_expression")
        return "key" if is_member or is_label else None
