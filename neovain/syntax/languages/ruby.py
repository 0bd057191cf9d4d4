"""Ruby."""

from neovain.syntax.language import IdentifierRole, Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of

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
    keywords = words("""alias and begin break case class def do else elsif end ensure false for if
        in module next nil not or redo rescue retry return self super then true undef unless until
        when while yield""")
    name_ending = "[?!]?"
    texts = words("character regex uninterpreted")
    not_strings = words("chained_string")
    member_lists = frozenset(f"{kind}/body_statement" for kind in types)
    member_names = words("simple_symbol instance_variable class_variable")
    member_paths = paths("call:method")
    labelled = words("keyword_pattern")
    special_arguments = {"splat_argument": b"", "block_argument": rb",?\Z"}
    special_arguments |= {"hash_splat_argument": _ONLY_KEYWORDS, "pair": _ONLY_KEYWORDS}
    grammar_gaps = {r"&(?=\n\s*\))": "&x"}

    def definition_in(self, statement: Node) -> Node | None:
        return follow(statement, "arguments/method")  # `private def name`

    def is_arm(self, body: Node) -> bool:
        """`rescue` has a node for its statements."""
        return super().is_arm(body.parent or body if body.type == "then" else body)

    def assigns_member(self, name: Node, outer: Node) -> bool:
        call = outer.parent and follow(outer.parent, "method")
        return name.type == "instance_variable" or text_of(call).startswith("attr_")

    def identifier_role(self, name: Node, outer: Node) -> IdentifierRole | None:
        if name.type == "hash_key_symbol":
            return "key" if outer.child_by_field_name("value") else "shorthand"
        return None
