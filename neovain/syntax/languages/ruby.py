"""Ruby."""

from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of
from neovain.syntax.scope_traits import KeyRole

_ONLY_KEYWORDS = rb",?\Z|,(?:\w+:(?!:)|\*\*|&|:\w+=>)"  # the grammar lets anything follow


class Ruby(Language):
    suffixes = ["rb", "rake", "gemspec"]
    interpreters = ["ruby"]
    functions = paths("method singleton_method lambda")
    types = paths("class module singleton_class:none")
    values = paths("assignment:left")
    bodies = words("program body_statement block_body then else do ensure")
    headed = words("begin")
    arms = words("rescue else ensure")
    ignored = words("heredoc_body empty_statement")
    header = r"require(_relative)?\b"
    closing_lines = {r".*\bdo( \|.*\|)?$|(if|unless|while|until|begin|class|module|def)\b": "end"}
    visibility = r"(public|protected|private)\s*(?:#|$)"
    keywords = words("""alias and begin break case class def do else elsif end ensure false for if
        in module next nil not or redo rescue retry return self super then true undef unless until
        when while yield""")
    name_ending = "[?!]?"
    texts = words("character regex uninterpreted")
    not_strings = words("chained_string")
    scopes = "block do_block class module"
    closed_scopes = "method singleton_method class module"
    member_lists = "class|module/body_statement"
    nested = """left_assignment_list|destructured_left_assignment|rest_assignment
        destructured_parameter|array_pattern|find_pattern|hash_pattern|as_pattern
        splat_parameter|hash_splat_parameter|block_parameter|optional_parameter.name
        keyword_parameter.name keyword_pattern.value"""
    parameters = "*/method_parameters|block_parameters|lambda_parameters/**"
    hoisted = """class|module|method|singleton_method|alias.name method/setter
        assignment.left/=constant"""
    implicit = """assignment|operator_assignment.left/**/=identifier exception_variable
        for.pattern/** in_clause.pattern/**/=identifier
        in_clause.pattern/**/keyword_pattern>:/=hash_key_symbol"""
    globals = "=global_variable"
    fields = "=instance_variable|class_variable class|module/scope_resolution.name"
    literal_keys = "=simple_symbol"
    named_arguments = "pair|keyword_pattern.key/=hash_key_symbol"
    dots = ". &. ::"
    spaces = {
        "field": "=instance_variable|class_variable",
        "global": "=global_variable",
        "type": "=constant",
        "method field": "=simple_symbol",
        "method": "call.method method|singleton_method.name alias|setter",
    }
    self_names = "self"
    has_local_top = has_names_in_strings = has_bare_calls = True
    has_implicit_self = has_open_types = True
    is_nominal = False
    heritage = "superclass"
    constructors = "initialize"
    templates = "erb haml slim jbuilder"
    private_mark = ""
    well_known = """call coerce each eql? extended hash included inherited initialize inspect
        method_missing respond_to_missing? to_a to_h to_json to_proc to_s to_str"""
    special_arguments = {"splat_argument": b"", "block_argument": rb",?\Z"}
    special_arguments |= {"hash_splat_argument": _ONLY_KEYWORDS, "pair": _ONLY_KEYWORDS}
    grammar_gaps = {r"&(?=\n\s*\))": "&x"}

    def definition_in(self, statement: Node) -> Node | None:
        return follow(statement, "arguments/method")  # `private def name`

    def is_arm(self, body: Node) -> bool:
        """`rescue` has a node for its statements."""
        return super().is_arm(body.parent or body if body.type == "then" else body)

    def key_role(self, name: Node) -> KeyRole | None:
        outer = name.parent or name
        if name.type == "simple_symbol":
            call = follow(outer.parent or outer, "method")
            return "field" if text_of(call).startswith("attr_") else None
        is_alone = name.type == "hash_key_symbol" and not outer.child_by_field_name("value")
        return "shorthand" if is_alone else None
