"""Rust. The grammar leaves a macro's arguments as bare tokens."""

import re

from neovain.syntax.language import IdentifierRole, Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of

_QUOTING = ("cfg", "stringify")  # their arguments look like expressions but are never evaluated


def _impl_name(node: Node) -> str | None:
    """Members go by the last word: `impl Display for Point` holds `Point.fmt`."""
    kind, trait = (text_of(follow(node, field)).partition("<")[0] for field in ("type", "trait"))
    return f"impl {trait} for {kind}" if trait else f"impl {kind}"


class Rust(Language):
    suffixes = ["rs"]
    functions = paths("function_item function_signature_item closure_expression macro_definition")
    types = paths("struct_item enum_item union_item trait_item mod_item impl_item")
    values = paths(
        "const_item static_item type_item associated_type field_declaration enum_variant"
    )
    namers = {"impl_item": _impl_name}
    prefixes = words("attribute_item")
    bodies = words("source_file block declaration_list match_block")
    lists = words("field_declaration_list enum_variant_list field_initializer_list")
    ignored = words("empty_statement shebang label")
    extension = "impl"
    header = r"(pub(\(\w+\))? )?(use |extern crate |mod \w+;)|#!\["
    method = r"(pub\S* )?((const|async|unsafe) )*fn\b"
    trailing_comma = True
    has_braces = True
    keywords = words("""Self as async await break const continue crate do dyn else enum extern false
        fn for if impl in let loop match mod move mut pub ref return self static struct super trait
        true type unsafe use where while""")
    member_lists = words("declaration_list enum_variant_list field_declaration_list")
    macro_mark = b"!"
    grammar_gaps = {
        r"\b(un)?safe (?=fn|static|extern)|#\[cfg\([^\[\]\n]*\)\]|, \.\.(?= \} = )": "",
        r"(\bstruct \w+<[^;{(\n]*\swhere\s[^;{]*);": r"\1{}",
    }

    def separator_after(self, member: str, body: Node) -> str:
        return "," if body.type == "match_block" and not member.endswith(("}", ",")) else ""

    def is_interpolated(self, text: Node, start: int, end: int, source: bytes) -> bool:
        macro = text.parent and text.parent.parent
        is_opened = source.endswith(b"{", 0, start) and not source.endswith(b"{{", 0, start)
        return bool(is_opened and macro and macro.type == "token_tree" and source[end] in b":}")

    def identifier_role(self, name: Node, outer: Node) -> IdentifierRole | None:
        """Among a macro's tokens, a struct shows by its CamelCase name."""
        if outer.type != "token_tree":
            return "plain" if outer.parent and outer.parent.type == "use_declaration" else None
        before, after = text_of(self.shorthand_start(name).prev_sibling), text_of(name.next_sibling)
        is_struct = re.fullmatch(r"[A-Z](\w*[a-z]\w*)?", text_of(outer.prev_sibling))
        if is_struct and text_of(outer.child(0)) == "{" and before in ("{", ","):
            return "shorthand" if after in (",", "}") else "key" if after == ":" else "plain"
        return "key" if before in (".", "::") else "plain"

    def shorthand_start(self, name: Node) -> Node:
        while (before := name.prev_sibling) and text_of(before) in ("ref", "mut"):
            name = before
        return name

    def tree_to_match(self, source: bytes, root: Node) -> Node:
        """Read a macro whose arguments are expressions as a call of the same length."""
        while True:
            masked = bytearray(source)
            for hit in re.finditer(rb"!(?=\s*[(\[])", source):
                macro = (root.descendant_for_byte_range(*hit.span()) or root).parent
                call = macro and _as_call(macro)
                if macro and call and not self.parse(b"fn f(){%b}" % call).root_node.has_error:
                    masked[macro.start_byte : macro.end_byte] = call
            if masked == source:
                return root
            source = bytes(masked)
            deeper = self.parse(source).root_node
            if deeper.has_error and not root.has_error:
                return root
            root = deeper

    def is_unparsed_call(self, name: Node) -> bool:
        is_token = bool(name.parent and name.parent.type == "token_tree")
        is_defined = text_of(name.prev_sibling) in ("fn", "struct")
        return is_token and text_of(name.next_sibling).startswith("(") and not is_defined


def _as_call(macro: Node) -> bytes | None:
    if macro.type != "macro_invocation" or text_of(macro.child(0)) in _QUOTING:
        return None
    outer = macro.parent or macro
    if outer.type in ("declaration_list", "type_arguments") or macro in (
        *outer.children_by_field_name("type"),
        *outer.children_by_field_name("return_type"),
    ):
        return None
    call = bytearray(macro.text or b"")
    tokens = macro.children[-1].children
    spelling = {"[": b"(", "]": b")", ";": b","}
    for token in tokens:
        if token.type in spelling:
            call[token.start_byte - macro.start_byte] = spelling[token.type][0]
    return bytes(call.replace(b"!", b" ", 1))
