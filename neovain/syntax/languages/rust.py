from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of


def _impl_name(node: Node) -> str | None:
    """Members go by the last word: `impl Display for Point` holds `Point.fmt`."""
    kind, trait = (text_of(follow(node, field)).partition("<")[0] for field in ("type", "trait"))
    return f"impl {trait} for {kind}" if trait else f"impl {kind}"


LANGUAGE = Language(
    "rust",
    functions="function_item function_signature_item closure_expression macro_definition",
    types="struct_item enum_item union_item trait_item mod_item impl_item",
    values="const_item static_item type_item associated_type field_declaration enum_variant",
    namers={"impl_item": _impl_name},
    prefixes="attribute_item",
    bodies="source_file block declaration_list match_block",
    lists="field_declaration_list enum_variant_list field_initializer_list",
    ignored="empty_statement shebang label",
    header=r"(pub(\(\w+\))? )?(use |extern crate |mod \w+;)|#!\[",
    method=r"(pub\S* )?((const|async|unsafe) )*fn\b",
    trailing_comma=True,
    has_braces=True,
)
