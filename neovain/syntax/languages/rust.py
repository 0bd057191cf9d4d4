"""Rust. The grammar leaves a macro's arguments as bare tokens."""

import re

from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of
from neovain.syntax.scope_traits import KeyRole

_BOUND = "**/~[a-z_]/=identifier|shorthand_field_identifier"  # `None` binds nothing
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
    scopes = "block if_expression while_expression match_arm"
    scope_closers = "else_clause"
    member_lists = "impl_item|trait_item/declaration_list enum_variant_list|field_declaration_list"
    nested = """tuple_pattern|slice_pattern|struct_pattern|or_pattern|ref_pattern|mut_pattern
        reference_pattern|captured_pattern|field_pattern tuple_struct_pattern<(
        tuple_struct_pattern<,"""
    parameters = "*/type_parameters/type_parameter|const_parameter.name"
    loop_variables = f"for_expression.pattern/{_BOUND}"
    hoisted = """function_item|function_signature_item|macro_definition|const_item|static_item.name
        struct_item|enum_item|union_item|trait_item|mod_item|type_item|associated_type.name
        field_declaration|enum_variant.name use_as_clause.alias"""
    initialized = f"let_declaration|let_condition|parameter.pattern/{_BOUND}"
    declared = f"match_pattern^/{_BOUND} closure_parameters/{_BOUND}"
    aliased = "use_as_clause.path use_as_clause.path/scoped_identifier.name"
    imports = "use_list use_declaration|use_list/scoped_identifier.name"
    literal_keys = "field_initializer.field field_pattern[pattern].name"
    shorthands = "shorthand_field_initializer =shorthand_field_identifier"
    unrelated = "label|lifetime|attribute =metavariable"
    dots = ". ::"
    spaces = {
        "macro": "macro_invocation.macro macro_definition.name token_tree>!",
        "method": "call_expression|generic_function.function/field_expression.field",
        "method field": "token_tree<.",
        "field": "=field_identifier",
        "method value": "function_item|function_signature_item.name",
        "type": "=type_identifier *.path mod_item.name",
        "value type": "use_as_clause.alias",
    }
    self_names = "self Self"
    redeclares = always_marks_overrides = has_file_scope = True
    heritage = "trait bounds"
    extensions = "impl_item.type impl_item.type/generic_type.type"
    type_aliases = "type_item"
    constructions = paths("struct_expression:name struct_pattern:type")
    override_mark = r"^(unsafe )?impl\b.* for "
    private_mark = ""
    well_known = "main"
    exposed = r'\bmod NAME;|\bextern "C" fn NAME\b'
    namespaces = "mod_item"
    own_roots = "crate self super"
    library_roots = "std core alloc"
    index_files = "mod"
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

    def key_role(self, name: Node) -> KeyRole | None:
        """Among a macro's tokens, a struct shows by its CamelCase name."""
        outer = name.parent or name
        if outer.type != "token_tree":
            return None
        before, after = text_of(self.shorthand_start(name).prev_sibling), text_of(name.next_sibling)
        is_struct = re.fullmatch(r"[A-Z](\w*[a-z]\w*)?", text_of(outer.prev_sibling))
        if is_struct and text_of(outer.child(0)) == "{" and before in ("{", ","):
            return "shorthand" if after in (",", "}") else "key" if after == ":" else None
        return None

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
